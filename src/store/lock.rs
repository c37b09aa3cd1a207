//! Locks between processes. The system drops one when its holder dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

/// An exclusive lock on a file that exists only to be locked. Dropping it removes the file, if
/// taking it made the file.
pub(crate) struct Lock {
    _file: File,
    path: PathBuf,
    removes_file: bool,
}

impl Lock {
    /// Takes the lock, or returns `None` if someone holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Lock>> {
        loop {
            let is_new = !path.exists();
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
            // The last holder may have removed the file between our opening and locking it.
            let locked = file.metadata()?.ino();
            if fs::metadata(path).is_ok_and(|named| named.ino() == locked) {
                return Ok(Some(Lock {
                    _file: file,
                    path: path.into(),
                    removes_file: is_new,
                }));
            }
        }
    }

    /// The same lock, which removes even a file that a killed holder left.
    pub fn leaving_no_file(mut self) -> Lock {
        self.removes_file = true;
        self
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.removes_file {
            fs::remove_file(&self.path).ok();
        }
    }
}
