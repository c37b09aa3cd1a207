//! The few file operations that a resumable search needs, behind a trait so that tests can fail and
//! lose them.

use super::{lease::LeaseToken, lock::Lock, publish::folder_of};
use crate::{
    control::Control,
    error::{Error, IoContext, Result},
    system::{FileExt, read_ahead, sync_file, sync_folder},
};
use std::{
    fs::{self, File},
    ops::Range,
    path::{Path, PathBuf},
};

/// A flat folder of files.
pub(crate) trait Directory: Sync {
    /// The folder's path, for messages.
    fn root(&self) -> &Path;
    /// An empty file, in place of any of that name.
    fn create(&self, name: &str) -> Result<Box<dyn StoredFile>>;
    fn open(&self, name: &str) -> Result<Box<dyn StoredFile>>;
    /// As [`open`](Self::open), to write as well.
    fn reopen(&self, name: &str) -> Result<Box<dyn StoredFile>>;
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
    fn list(&self) -> Result<Vec<String>>;
    /// Makes the folder's names survive a power cut.
    fn sync(&self) -> Result<()>;

    /// A file's path, for messages.
    fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Removes the files whose names are `stale`.
    fn remove_where(&self, stale: &dyn Fn(&str) -> bool) -> Result<()> {
        for name in self.list()? {
            if stale(&name) {
                self.remove(&name)?;
            }
        }
        Ok(())
    }
}

/// An open file.
pub(crate) trait StoredFile: Send + Sync {
    fn size(&self) -> Result<u64>;
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()>;
    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()>;
    /// Makes the file's contents survive a power cut.
    fn sync(&self) -> Result<()>;
    /// Hints that some bytes will soon be read.
    fn will_read(&self, _bytes: Range<u64>) {}
}

/// A real folder.
pub(crate) struct Folder {
    path: PathBuf,
    /// The token of the lock without which the folder may not be changed.
    token: Option<LeaseToken>,
}

impl Folder {
    /// Makes the folder if it is not there.
    pub fn new(path: impl Into<PathBuf>) -> Result<Folder> {
        let path = path.into();
        fs::create_dir_all(&path).doing("make the folder", &path)?;
        Ok(Folder { path, token: None })
    }

    /// As [`new`](Self::new), and the folders that it makes survive a power cut.
    pub fn durable(path: &Path) -> Result<Folder> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing: Vec<&Path> = path.ancestors().take_while(is_missing).collect();
        let folder = Folder::new(path)?;
        for parent in missing.into_iter().map(folder_of) {
            sync_folder(parent).doing("sync", parent)?;
        }
        Ok(folder)
    }

    /// Takes the lock that keeps other runs out of it.
    pub fn claim(&self, control: &Control) -> Result<Lock> {
        let lock = Lock::try_take(&self.path("lock"), control)?;
        lock.ok_or_else(|| Error::in_use(&self.path))
    }

    /// The same folder, which refuses every change once `lock` has been lost.
    pub fn under(self, lock: &Lock) -> Folder {
        let token = Some(lock.token().clone());
        Folder { token, ..self }
    }

    fn check_lock(&self) -> Result<()> {
        self.token.as_ref().map_or(Ok(()), LeaseToken::check)
    }
}

impl Directory for Folder {
    fn root(&self) -> &Path {
        &self.path
    }

    fn create(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        self.check_lock()?;
        let path = self.path(name);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true);
        let file = options.open(&path).doing("write", &path)?;
        Ok(Box::new(NamedFile { file, path }))
    }

    fn open(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        let path = self.path(name);
        let file = File::open(&path).doing("read", &path)?;
        Ok(Box::new(NamedFile { file, path }))
    }

    fn reopen(&self, name: &str) -> Result<Box<dyn StoredFile>> {
        self.check_lock()?;
        let path = self.path(name);
        let opened = File::options().read(true).write(true).open(&path);
        let file = opened.doing("write", &path)?;
        Ok(Box::new(NamedFile { file, path }))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.check_lock()?;
        let to = self.path(to);
        fs::rename(self.path(from), &to).doing("write", &to)
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.check_lock()?;
        let path = self.path(name);
        fs::remove_file(&path).doing("remove", &path)
    }

    fn list(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.path).doing("list", &self.path)? {
            let name = entry.doing("list", &self.path)?.file_name();
            names.push(name.to_string_lossy().into());
        }
        Ok(names)
    }

    fn sync(&self) -> Result<()> {
        sync_folder(&self.path).doing("sync", &self.path)
    }
}

/// A real file, with its path for messages.
struct NamedFile {
    file: File,
    path: PathBuf,
}

impl StoredFile for NamedFile {
    fn size(&self) -> Result<u64> {
        Ok(self.file.metadata().doing("read", &self.path)?.len())
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        self.file
            .read_exact_at(bytes, offset)
            .doing("read", &self.path)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all_at(bytes, offset)
            .doing("write", &self.path)
    }

    fn sync(&self) -> Result<()> {
        sync_file(&self.file).doing("write", &self.path)
    }

    fn will_read(&self, bytes: Range<u64>) {
        read_ahead(&self.file, bytes);
    }
}
