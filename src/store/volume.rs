//! The few file operations that a resumable search needs, behind a trait so that tests can fail and lose them.

use crate::error::{IoContext, Result};
use std::{
    fs::{self, File},
    os::unix::fs::FileExt,
    path::PathBuf,
};

/// A flat folder of files.
pub(crate) trait Volume: Sync {
    /// What messages call a file, or the folder if `name` is empty.
    fn path(&self, name: &str) -> PathBuf;
    /// An empty file, in place of any of that name.
    fn create(&self, name: &str) -> Result<Box<dyn Blob>>;
    fn open(&self, name: &str) -> Result<Box<dyn Blob>>;
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
    fn list(&self) -> Result<Vec<String>>;
    /// Makes the folder's names survive a power cut.
    fn sync(&self) -> Result<()>;
}

/// An open file.
pub(crate) trait Blob: Send + Sync {
    fn size(&self) -> Result<u64>;
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()>;
    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()>;
    /// Makes the file's contents survive a power cut.
    fn sync(&self) -> Result<()>;
}

/// A real folder.
pub(crate) struct Folder(PathBuf);

impl Folder {
    /// Makes the folder if it is not there.
    pub fn new(path: impl Into<PathBuf>) -> Result<Folder> {
        let path = path.into();
        fs::create_dir_all(&path).doing("make the folder", &path)?;
        Ok(Folder(path))
    }
}

impl Volume for Folder {
    fn path(&self, name: &str) -> PathBuf {
        if name.is_empty() {
            self.0.clone()
        } else {
            self.0.join(name)
        }
    }

    fn create(&self, name: &str) -> Result<Box<dyn Blob>> {
        let path = self.path(name);
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(true)
            .open(&path);
        Ok(Box::new((file.doing("write", &path)?, path)))
    }

    fn open(&self, name: &str) -> Result<Box<dyn Blob>> {
        let path = self.path(name);
        Ok(Box::new((File::open(&path).doing("read", &path)?, path)))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        fs::rename(self.path(from), self.path(to)).doing("write", &self.path(to))
    }

    fn remove(&self, name: &str) -> Result<()> {
        fs::remove_file(self.path(name)).doing("remove", &self.path(name))
    }

    fn list(&self) -> Result<Vec<String>> {
        let names = |entries: fs::ReadDir| {
            entries
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into()))
                .collect()
        };
        fs::read_dir(&self.0).and_then(names).doing("list", &self.0)
    }

    fn sync(&self) -> Result<()> {
        File::open(&self.0)
            .and_then(|folder| folder.sync_all())
            .doing("sync", &self.0)
    }
}

impl Blob for (File, PathBuf) {
    fn size(&self) -> Result<u64> {
        Ok(self.0.metadata().doing("read", &self.1)?.len())
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        self.0.read_exact_at(bytes, offset).doing("read", &self.1)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.0.write_all_at(bytes, offset).doing("write", &self.1)
    }

    fn sync(&self) -> Result<()> {
        self.0.sync_data().doing("write", &self.1)
    }
}
