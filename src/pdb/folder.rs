//! A folder of tables, and the names of its files.

use super::{
    header::Header,
    packed::{Packed, is_packed},
    pattern::Pattern,
};
use crate::{
    control::Control,
    error::{Error, IoContext, Result},
    store::{Directory, Folder, Lock},
};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

/// A folder that keeps tables. It need not exist yet.
///
/// ```
/// use slidetile::{Options, pdb::TableFolder};
///
/// // Share the tables of the `slidetile` command.
/// let mut options = Options::default();
/// options.tables = TableFolder::standard().map(|folder| folder.path().into());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableFolder(PathBuf);

/// A file that [`TableFolder::list`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedTable {
    /// The table's file.
    pub path: PathBuf,
    /// The file's header, or the fault in it.
    pub header: Result<Header>,
}

impl TableFolder {
    /// The folder at `path`.
    pub fn new(path: impl Into<PathBuf>) -> TableFolder {
        TableFolder(path.into())
    }

    /// The default folder of the `slidetile` command: `$SLIDETILE_CACHE`, or else `slidetile` in
    /// the platform's cache folder, if there is one.
    pub fn standard() -> Option<TableFolder> {
        match std::env::var_os("SLIDETILE_CACHE") {
            Some(named) if !named.is_empty() => Some(TableFolder::new(named)),
            _ => Some(TableFolder(dirs::cache_dir()?.join("slidetile"))),
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a pattern's table is, or would be.
    pub fn path_of(&self, pattern: Pattern) -> PathBuf {
        self.0.join(pattern.file_name())
    }

    /// The table files, packed or not, by name. Only their headers are read and checked.
    ///
    /// ```
    /// use slidetile::pdb::TableFolder;
    ///
    /// # let path = "tests/fixtures/v1/tables";
    /// for table in TableFolder::new(path).list()? {
    ///     println!("{}: {}", table.path.display(), table.header?.pattern());
    /// }
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn list(&self) -> Result<Vec<ListedTable>> {
        if !self.0.exists() {
            return Ok(Vec::new());
        }
        let mut names = Folder::new(&self.0)?.list()?;
        names.retain(|name| is_table_name(name));
        names.sort();
        let listed = |name: String| {
            let path = self.0.join(name);
            let header = read_header(&path);
            ListedTable { path, header }
        };
        Ok(names.into_iter().map(listed).collect())
    }

    /// Removes a table's file, packed or not, and gives its size in bytes. Any other file is refused.
    pub fn remove(path: &Path) -> Result<u64> {
        let bytes = path.symlink_metadata().doing("remove", path)?.len();
        if !is_table_name(&path.to_string_lossy()) && read_header(path).is_err() {
            return Err(Error::input(format!("{} is not a table", path.display())));
        }
        fs::remove_file(path).doing("remove", path)?;
        Ok(bytes)
    }

    /// Removes the files of unfinished builds, except those that are running, and gives their size.
    pub fn remove_unfinished(&self, control: &Control) -> Result<u64> {
        let mut bytes = 0;
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let working = entry.path();
            let is_build = working.to_string_lossy().ends_with(".pdb.build");
            if is_build
                && let Some(lock) = Lock::try_take(&working.with_extension("lock"), control)?
            {
                let _lock = lock.leaving_no_file();
                let files = fs::read_dir(&working).doing("read", &working)?.flatten();
                bytes += files
                    .filter_map(|file| file.metadata().ok())
                    .map(|file| file.len())
                    .sum::<u64>();
                fs::remove_dir_all(&working).doing("remove", &working)?;
            }
        }
        Ok(bytes)
    }

    /// The files that are there for a pattern, the unpacked one first.
    pub(super) fn files_of(&self, pattern: Pattern) -> impl Iterator<Item = PathBuf> {
        let paths = [self.path_of(pattern), self.beside(pattern, "zst")];
        paths.into_iter().filter(|path| path.exists())
    }

    /// The file that is locked while a pattern's table is built.
    pub(super) fn lock_of(&self, pattern: Pattern) -> PathBuf {
        self.beside(pattern, "lock")
    }

    /// The folder that holds an unfinished build.
    pub(super) fn working_folder_of(&self, pattern: Pattern) -> PathBuf {
        self.beside(pattern, "build")
    }

    fn beside(&self, pattern: Pattern, ending: &str) -> PathBuf {
        self.path_of(pattern).with_added_extension(ending)
    }
}

fn is_table_name(name: &str) -> bool {
    name.ends_with(".pdb") || name.ends_with(".pdb.zst")
}

fn read_header(path: &Path) -> Result<Header> {
    let mut file = File::open(path).doing("read", path)?;
    if is_packed(&file) {
        return Ok(Packed::open(&file, path)?.header);
    }
    Header::read(&mut file, path, |error| Error::io("read", path, error))
}
