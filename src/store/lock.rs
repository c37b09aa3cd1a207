//! Locks between processes. The system drops one when its holder dies.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

/// An exclusive lock on a file that exists only to be locked.
pub(crate) struct Lock {
    _file: File,
    path: PathBuf,
    remove: bool,
}

impl Lock {
    /// Takes the lock, or returns `None` if someone holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Lock>> {
        loop {
            let remove = !path.exists();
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
                    remove,
                }));
            }
        }
    }

    /// Releases the lock and removes its file, even one that a killed holder left.
    pub fn discard(mut self) {
        self.remove = true;
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.remove {
            fs::remove_file(&self.path).ok();
        }
    }
}
