//! Linux and macOS.

use super::limits::ProcessLimits;
use rustix::{
    fs::{OFlags, fcntl_setfl},
    io::Errno,
    process::{Pid, Resource, getrlimit, test_kill_process},
};
use std::{
    fs::{File, Metadata, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

pub(crate) use std::os::unix::fs::FileExt;

/// Whether another program can cut short a file that is mapped.
pub(crate) const CAN_TRUNCATE_MAPPED_FILE: bool = true;
/// Whether a file may be renamed onto one that is open.
pub(crate) const CAN_REPLACE_OPEN_FILE: bool = true;

/// Linux's own `ENOTSUPP`, which is not meant to leave the kernel. Cray DVS gives it for a lock.
const KERNEL_NOT_SUPPORTED: Errno = Errno::from_raw_os_error(524);
/// The replies of file systems that have no locks, or no sync. `fsync` gives `EINVAL` for a file
/// that "does not support synchronization", and NFS gives `ENOLCK` without its lock daemon.
const UNSUPPORTED: [Errno; 6] = [
    Errno::INVAL,
    Errno::NOLCK,
    Errno::NOSYS,
    Errno::NOTSUP,
    Errno::OPNOTSUPP,
    KERNEL_NOT_SUPPORTED,
];
/// Reading and writing for all, less the umask.
const ORDINARY_MODE: u32 = 0o666;

pub(crate) fn process_limits() -> ProcessLimits {
    ProcessLimits {
        address_space: getrlimit(Resource::As).current,
        data_segment: getrlimit(Resource::Data).current,
    }
}

/// Whether it is certain that no process of this host has the number.
pub(crate) fn has_ended(process: u32) -> bool {
    let process = process.try_into().ok().and_then(Pid::from_raw);
    process.is_some_and(|process| test_kill_process(process) == Err(Errno::SRCH))
}

/// Whether a lock or a sync has failed because the file system does not have that operation.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    Errno::from_io_error(error).is_some_and(|code| UNSUPPORTED.contains(&code))
}

/// Opens a folder so that it can be synced, on a system that needs that.
pub(super) fn open_folder(path: &Path) -> io::Result<Option<File>> {
    File::open(path).map(Some)
}

/// Gives a temporary file the permissions of any new file. By default it is for its owner alone.
pub(crate) fn make_ordinary(file: &mut tempfile::Builder) {
    file.permissions(Permissions::from_mode(ORDINARY_MODE));
}

/// Readies a file that is open for writing for [`append`].
pub(crate) fn start_appending(file: &File) -> io::Result<()> {
    Ok(fcntl_setfl(file, OFlags::APPEND)?)
}

pub(crate) fn append(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)
}

/// The state of a file's inode, by which changes are noticed.
pub(crate) struct FileState {
    /// The file's length, and when it was last written.
    contents: (u64, i64, i64),
    /// The file's links and owners. Its mode is left out, since a write to a read-only table starts
    /// with a change of that.
    status: (u64, u32, u32),
    /// When the inode last changed.
    changed: (i64, i64),
}

impl FileState {
    pub fn of(inode: &Metadata) -> FileState {
        FileState {
            contents: (inode.len(), inode.mtime(), inode.mtime_nsec()),
            status: (inode.nlink(), inode.uid(), inode.gid()),
            changed: (inode.ctime(), inode.ctime_nsec()),
        }
    }

    /// Whether the file may have been written to. A write sets its times before it sets any byte.
    pub fn shows_write_since(&self, first: &FileState) -> bool {
        // A writer can set the time of writing back, as `cp -p` does, but not that of the change.
        // That one also moves when the file is merely removed or given away.
        let is_unexplained = self.changed != first.changed && self.status == first.status;
        self.contents != first.contents || is_unexplained
    }
}
