//! Files that appear whole or not at all.

use crate::error::{Detail, Error, IoContext, Result};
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

    pub(crate) fn append(&self, bytes: &[u8]) -> Result<()> {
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
        let folder = File::open(folder_of(&path)).doing("write", &path)?;
        folder.sync_all().doing("write", &path)
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The bytes that may still be written at `path`, which need not exist yet. Where the system does
/// not say, there is taken to be no limit.
pub(crate) fn free_space(path: &Path) -> u64 {
    let mut candidates = path.ancestors().chain([Path::new(".")]);
    match candidates.find_map(|path| rustix::fs::statvfs(path).ok()) {
        Some(system) => system.f_bavail.saturating_mul(system.f_frsize),
        None => u64::MAX,
    }
}
