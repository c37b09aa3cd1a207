//! Files that appear whole or not at all.

use crate::{
    error::{Detail, Error, IoContext, Result},
    system::{self, make_ordinary, rename_without_replacing, sync_file, sync_folder},
};
use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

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
        let mut builder = tempfile::Builder::new();
        make_ordinary(builder.prefix(".slidetile-"));
        let file = builder.tempfile_in(folder).doing("write", path)?;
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
        sync_file(file.as_file()).doing("write", &path)?;
        let named = match existing {
            Existing::Replace => file.persist(&path).map(drop).map_err(io::Error::from),
            Existing::Refuse => rename_without_replacing(file, &path),
        };
        named.doing("write", &path)?;
        sync_folder(folder_of(&path)).doing("write", &path)
    }

    /// As [`publish`](Self::publish), for a file that will be mapped. It is made read-only, so that
    /// `cp` cannot cut it short under a program that is using it.
    pub(crate) fn publish_for_mapping(self) -> Result<()> {
        if system::CAN_TRUNCATE_MAPPED_FILE {
            let metadata = self.file().metadata().doing("write", &self.path)?;
            let mut permissions = metadata.permissions();
            permissions.set_readonly(true);
            system::try_set_permissions(self.file(), permissions);
        }
        self.publish()
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The bytes that may still be written at `path`, which need not exist yet.
pub(crate) fn free_space(path: &Path) -> u64 {
    let mut candidates = path.ancestors().chain([Path::new(".")]);
    reported_free(candidates.find_map(|path| fs4::available_space(path).ok()))
}

/// A file system that does not know its free space reports none, as FUSE does by default. That is
/// taken as no limit. If a disk really is that full, the first write says so.
fn reported_free(reported: Option<u64>) -> u64 {
    reported.filter(|&bytes| bytes > 0).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_free_space_at_all_means_that_it_is_unknown() {
        let believed = [None, Some(0), Some(4096)].map(reported_free);
        assert_eq!(believed, [u64::MAX, u64::MAX, 4096]);
    }
}
