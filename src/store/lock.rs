//! Locks between processes, on one host or on several.
//!
//! The system's own lock ends with its holder, so a killed run can be started again at once. But
//! Lustre has none unless it is mounted with `flock`, and with `localflock` each node has its own.
//! So a lock is a [`Lease`] as well.

use super::{
    lease::{Lease, LeaseToken, Owner},
    publish::folder_of,
};
use crate::{
    control::Control,
    error::{IoContext, Result},
    system::SystemLock,
};
use same_file::Handle;
use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

/// Whether `path` still names an open file. It is an error if nothing is there.
pub(crate) fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    // Comparing opens what is there, and opening a FIFO that has taken a file's name would wait.
    if path.metadata()?.is_file() != file.metadata()?.is_file() {
        return Ok(false);
    }
    Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?)
}

type Flock = fn(&File) -> Result<(), TryLockError>;

/// An exclusive lock on a file that exists only to be locked. Dropping it removes the file, if
/// taking it made the file.
pub(crate) struct Lock {
    lease: Lease,
    file: LockFile,
}

struct LockFile {
    _file: File,
    path: PathBuf,
    is_locked: bool,
    removes_file: bool,
}

impl Lock {
    /// Takes the lock, or returns `None` if someone holds it.
    pub fn try_take(path: &Path, control: &Control) -> Result<Option<Lock>> {
        Lock::try_take_as(path, &Owner::this_process(), File::try_lock, control)
    }

    fn try_take_as(
        path: &Path,
        owner: &Owner,
        flock: Flock,
        control: &Control,
    ) -> Result<Option<Lock>> {
        let Some(mut file) = LockFile::try_take(path, flock).doing("write in", folder_of(path))?
        else {
            return Ok(None);
        };
        let holder = path.with_added_extension("holder");
        let Some(lease) = Lease::try_take(&holder, owner, file.is_locked, control)? else {
            // Processes on the holder's host need the file to stay the one that it has locked.
            file.removes_file = false;
            return Ok(None);
        };
        Ok(Some(Lock { lease, file }))
    }

    /// The same lock, which removes even a file that a killed holder left.
    pub fn leaving_no_file(mut self) -> Lock {
        self.file.removes_file = true;
        self
    }

    pub fn token(&self) -> &LeaseToken {
        &self.lease.token
    }
}

impl LockFile {
    fn try_take(path: &Path, flock: Flock) -> io::Result<Option<LockFile>> {
        loop {
            let is_new = !path.exists();
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?;
            let system_lock = SystemLock::from_reply(flock(&file))?;
            if system_lock == SystemLock::HeldByAnother {
                return Ok(None);
            }
            // The last holder may have removed the file between our opening and locking it.
            let is_current = match is_named(&file, path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => false,
                named => named?,
            };
            if is_current {
                return Ok(Some(LockFile {
                    _file: file,
                    path: path.into(),
                    is_locked: system_lock == SystemLock::Taken,
                    removes_file: is_new,
                }));
            }
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        if self.removes_file {
            fs::remove_file(&self.path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Directory, Folder};
    use rustix::io::Errno;
    use std::time::Duration;

    const NO_FLOCK: Flock = |_| Err(TryLockError::Error(Errno::NOSYS.into()));
    const CRAY_FLOCK: Flock = |_| Err(TryLockError::Error(io::Error::from_raw_os_error(524)));
    /// Each node's lock is its own, so it is always free.
    const LOCAL_FLOCK: Flock = |_| Ok(());

    const SHORT_BEAT: Duration = Duration::from_millis(5);
    const NEVER: Duration = Duration::from_secs(1_000_000);

    fn take(path: &Path, host: &str, flock: Flock, beat_every: Duration) -> Option<Lock> {
        let host = host.into();
        let owner = Owner { host, beat_every };
        Lock::try_take_as(path, &owner, flock, &Control::new()).unwrap()
    }

    #[test]
    fn one_holds_the_lock_whatever_the_file_system_does() {
        let long_beat = Duration::from_secs(1);
        for (flock, second_host) in [
            (NO_FLOCK, "one"),
            (NO_FLOCK, "other"),
            (CRAY_FLOCK, "other"),
            (LOCAL_FLOCK, "one"),
            (LOCAL_FLOCK, "other"),
            (File::try_lock, "one"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("lock");
            let first = take(&path, "one", flock, SHORT_BEAT).unwrap();
            assert!(take(&path, second_host, flock, long_beat).is_none());
            assert!(first.token().check().is_ok());
            drop(first);
            drop(take(&path, second_host, flock, long_beat).unwrap());
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn a_lock_file_that_is_a_link_to_a_device_can_be_taken() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        std::os::unix::fs::symlink("/dev/null", &path).unwrap();
        assert!(take(&path, "one", LOCAL_FLOCK, NEVER).is_some());
    }

    #[test]
    fn a_holder_that_has_died_on_this_host_is_replaced_without_a_wait() {
        let mut dead = std::process::Command::new("true").spawn().unwrap();
        dead.wait().unwrap();
        for flock in [NO_FLOCK, File::try_lock] {
            let folder = tempfile::tempdir().unwrap();
            let left = format!("one {} 7\n12\n", dead.id());
            fs::write(folder.path().join("lock.holder"), left).unwrap();
            assert!(take(&folder.path().join("lock"), "one", flock, NEVER).is_some());
        }
    }

    #[test]
    fn a_holder_that_falls_silent_is_replaced_and_writes_no_more() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let silent = take(&path, "one", LOCAL_FLOCK, NEVER).unwrap();
        let directory = Folder::new(folder.path()).unwrap().under(&silent);
        directory.create("before").unwrap();

        let successor = take(&path, "other", LOCAL_FLOCK, SHORT_BEAT).unwrap();
        let refusal = directory.create("after").err().unwrap();
        assert!(refusal.to_string().contains("in use"), "{refusal}");
        assert!(directory.remove("before").is_err());
        drop(silent);
        assert!(successor.token().check().is_ok());
    }
}
