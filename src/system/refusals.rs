//! The operations that some file systems refuse, and what is done in their place.
//!
//! | Operation | Refused by | In its place |
//! |---|---|---|
//! | a lock | Lustre without `flock`, NFS without its daemon, Cray DVS | the holder file alone |
//! | a sync | SMB on macOS, some FUSE mounts | nothing |
//! | a rename that must not replace, and a hard link | gcsfuse, other FUSE mounts | a look, then a plain rename |
//! | `chmod` | CIFS or vfat mounted for another user | the file keeps its permissions |

use super::os::{is_unsupported, open_folder};
use std::{
    fs::{File, Permissions, TryLockError},
    io,
    path::Path,
};
use tempfile::NamedTempFile;

/// The result of asking the system for a lock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SystemLock {
    Taken,
    HeldByAnother,
    Unsupported,
}

impl SystemLock {
    /// Interprets the reply of [`File::try_lock`].
    pub fn from_reply(reply: Result<(), TryLockError>) -> io::Result<SystemLock> {
        match reply {
            Ok(()) => Ok(SystemLock::Taken),
            Err(TryLockError::WouldBlock) => Ok(SystemLock::HeldByAnother),
            Err(TryLockError::Error(error)) if is_unsupported(&error) => {
                Ok(SystemLock::Unsupported)
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// Makes a file's contents survive a power cut.
pub(crate) fn sync_file(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_data())
}

/// Makes a folder's names survive a power cut.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    match open_folder(path)? {
        Some(folder) => unless_unsupported(folder.sync_all()),
        None => Ok(()),
    }
}

fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    match synced {
        Err(error) if is_unsupported(&error) => Ok(()),
        other => other,
    }
}

/// Renames a temporary file to `path`. It fails if a file has that name.
pub(crate) fn rename_without_replacing(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let Err(refused) = file.persist_noclobber(path) else {
        return Ok(());
    };
    if path.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    refused.file.persist(path)?;
    Ok(())
}

pub(crate) fn try_set_permissions(file: &File, permissions: Permissions) {
    file.set_permissions(permissions).ok();
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use rustix::io::Errno;

    #[test]
    fn an_unsupported_sync_is_no_failure_but_a_failed_sync_is() {
        for code in [Errno::INVAL, Errno::OPNOTSUPP, Errno::NOSYS] {
            assert!(unless_unsupported(Err(code.into())).is_ok());
        }
        assert!(unless_unsupported(Err(Errno::IO.into())).is_err());
    }
}
