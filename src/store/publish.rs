//! Files that appear whole or not at all.

use crate::error::{Error, IoContext, Result};
use std::{
    fs::{File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

/// A file being written, which takes its name only when it is complete. Dropping it removes it.
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    replace: bool,
}

impl Draft {
    /// Starts a file for `path`. Unless `replace` is set, an existing file there is an error, now and on publishing.
    pub fn new(path: &Path, replace: bool) -> Result<Draft> {
        Draft::within(folder_of(path), path, replace)
    }

    /// As [`new`](Self::new), with the unfinished file in `folder`, which must be on the same file system.
    pub(crate) fn within(folder: &Path, path: &Path, replace: bool) -> Result<Draft> {
        match path.symlink_metadata() {
            Ok(_) if !replace => {
                return Err(Error::input(format!(
                    "{} exists; choose another name, or add --force",
                    path.display()
                )));
            }
            Ok(found) if !found.is_file() && !found.is_symlink() => {
                return Err(Error::input(format!(
                    "{} is not an ordinary file",
                    path.display()
                )));
            }
            _ => {}
        }
        let mut builder = tempfile::Builder::new();
        let file = builder
            .prefix(".slidetile-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder);
        Ok(Draft {
            file: file.doing("write", path)?,
            path: path.into(),
            replace,
        })
    }

    /// The unfinished file.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Writes `text` and publishes the file.
    pub fn publish_text(self, text: &str) -> Result<()> {
        self.file()
            .write_all(text.as_bytes())
            .doing("write", &self.path)?;
        self.publish()
    }

    /// Syncs the file, names it, and syncs its folder.
    pub fn publish(self) -> Result<()> {
        let Draft {
            file,
            path,
            replace,
        } = self;
        file.as_file().sync_all().doing("write", &path)?;
        let named = if replace {
            file.persist(&path)
        } else {
            file.persist_noclobber(&path)
        };
        named.map_err(io::Error::from).doing("write", &path)?;
        File::open(folder_of(&path))
            .and_then(|folder| folder.sync_all())
            .doing("write", &path)
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The bytes that may still be written at `path`, which need not exist yet.
pub(crate) fn free_space(path: &Path) -> u64 {
    let found = path
        .ancestors()
        .chain([Path::new(".")])
        .find_map(|path| rustix::fs::statvfs(path).ok());
    found.map_or(u64::MAX, |system| {
        system.f_bavail.saturating_mul(system.f_frsize)
    })
}
