//! The few file operations that a resumable search needs, behind a trait so that tests can fail and
//! lose them.

use crate::error::{IoContext, Result};
use std::{
    fs::{self, File},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
};

/// A flat folder of files.
pub(crate) trait Volume: Sync {
    /// What messages call the folder.
    fn root(&self) -> &Path;
    /// An empty file, in place of any of that name.
    fn create(&self, name: &str) -> Result<Box<dyn Blob>>;
    fn open(&self, name: &str) -> Result<Box<dyn Blob>>;
    fn rename(&self, from: &str, to: &str) -> Result<()>;
    fn remove(&self, name: &str) -> Result<()>;
    fn list(&self) -> Result<Vec<String>>;
    /// Makes the folder's names survive a power cut.
    fn sync(&self) -> Result<()>;

    /// What messages call a file.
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
    fn root(&self) -> &Path {
        &self.0
    }

    fn create(&self, name: &str) -> Result<Box<dyn Blob>> {
        let path = self.path(name);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true);
        let file = options.open(&path).doing("write", &path)?;
        Ok(Box::new(NamedFile { file, path }))
    }

    fn open(&self, name: &str) -> Result<Box<dyn Blob>> {
        let path = self.path(name);
        let file = File::open(&path).doing("read", &path)?;
        Ok(Box::new(NamedFile { file, path }))
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        let to = self.path(to);
        fs::rename(self.path(from), &to).doing("write", &to)
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        fs::remove_file(&path).doing("remove", &path)
    }

    fn list(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(&self.0).doing("list", &self.0)? {
            let name = entry.doing("list", &self.0)?.file_name();
            names.push(name.to_string_lossy().into());
        }
        Ok(names)
    }

    fn sync(&self) -> Result<()> {
        let folder = File::open(&self.0).doing("sync", &self.0)?;
        folder.sync_all().doing("sync", &self.0)
    }
}

/// A real file, with its path for messages.
struct NamedFile {
    file: File,
    path: PathBuf,
}

impl Blob for NamedFile {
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
        self.file.sync_data().doing("write", &self.path)
    }
}
