//! Files that appear whole or not at all.

use crate::error::{Detail, Error, IoContext, Result};
use rustix::io::Errno;
use std::{
    fs::{File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

/// Reading and writing for all, less the umask, as for any new file. A temporary file's default is
/// for its owner alone.
const ORDINARY_MODE: u32 = 0o666;

/// What to do if a file that is to be written is there already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fail, and leave it as it is.
    #[default]
    Refuse,
    /// Put the new file in its place.
    Replace,
}

/// A file being written, which takes its name only when it is complete. Dropping it removes it.
///
/// Start it before long work, so that a name which is taken is refused at once.
///
/// ```
/// use slidetile::{Existing, results::Draft};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("summary.txt");
/// let draft = Draft::new(&path, Existing::Refuse)?;
/// assert!(!path.exists());
/// draft.publish_bytes("31 moves\n")?;
/// assert!(Draft::new(&path, Existing::Refuse).is_err());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    existing: Existing,
}

impl Draft {
    /// Starts a file for `path`. What is there is judged now, and again on publishing.
    pub fn new(path: &Path, existing: Existing) -> Result<Draft> {
        Draft::within(folder_of(path), path, existing)
    }

    /// As [`new`](Self::new), with the unfinished file in `folder`, on the same file system.
    pub(crate) fn within(folder: &Path, path: &Path, existing: Existing) -> Result<Draft> {
        if let Ok(found) = path.symlink_metadata() {
            if existing == Existing::Refuse {
                return Err(Detail::FileExists { path: path.into() }.into());
            }
            if !found.is_file() && !found.is_symlink() {
                let fault = format!("{} is not an ordinary file", path.display());
                return Err(Error::input(fault));
            }
        }
        let file = tempfile::Builder::new()
            .prefix(".slidetile-")
            .permissions(Permissions::from_mode(ORDINARY_MODE))
            .tempfile_in(folder)
            .doing("write", path)?;
        Ok(Draft {
            file,
            path: path.into(),
            existing,
        })
    }

    /// Writes the file's contents, syncs them, and gives the file its name.
    pub fn publish_bytes(self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.append(contents.as_ref())?;
        self.publish()
    }

    /// The unfinished file.
    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Adds to the file's contents, with no buffer in between.
    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).doing("write", &self.path)
    }

    /// Syncs the file, names it, and syncs its folder.
    pub(crate) fn publish(self) -> Result<()> {
        let Draft {
            file,
            path,
            existing,
        } = self;
        file.as_file().sync_all().doing("write", &path)?;
        let named = match existing {
            Existing::Replace => file.persist(&path),
            Existing::Refuse => file.persist_noclobber(&path),
        };
        named.map_err(io::Error::from).doing("write", &path)?;
        sync_folder(folder_of(&path)).doing("write", &path)
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Makes a folder's names survive a power cut, on a file system that needs and allows that.
pub(super) fn sync_folder(path: &Path) -> io::Result<()> {
    unless_unsupported(File::open(path)?.sync_all())
}

/// `fsync` gives EINVAL for what "does not support synchronization", and macOS's gives ENOTSUP.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    let unsupported = [Errno::INVAL, Errno::NOTSUP, Errno::NOSYS];
    synced.or_else(|error| match Errno::from_io_error(&error) {
        Some(code) if unsupported.contains(&code) => Ok(()),
        _ => Err(error),
    })
}

/// The bytes that may still be written at `path`, which need not exist yet.
pub(crate) fn free_space(path: &Path) -> u64 {
    let mut candidates = path.ancestors().chain([Path::new(".")]);
    let system = candidates.find_map(|path| rustix::fs::statvfs(path).ok());
    believed_free(system.map(|system| system.f_bavail.saturating_mul(system.f_frsize)))
}

/// A file system that does not know its free space reports none, as FUSE does by default. That is
/// taken as no limit. If a disk really is that full, the first write says so.
fn believed_free(reported: Option<u64>) -> u64 {
    reported.filter(|&bytes| bytes > 0).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_synced_is_no_failure_but_a_failed_sync_is() {
        assert!(unless_unsupported(Err(Errno::INVAL.into())).is_ok());
        assert!(unless_unsupported(Err(Errno::IO.into())).is_err());
    }

    #[test]
    fn no_free_space_at_all_means_that_it_is_unknown() {
        let believed = [None, Some(0), Some(4096)].map(believed_free);
        assert_eq!(believed, [u64::MAX, u64::MAX, 4096]);
    }
}
