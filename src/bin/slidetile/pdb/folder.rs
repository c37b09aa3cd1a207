//! Where the tables are, and how their paths are shown.

use crate::{
    exit::{Failure, Result},
    flags::FolderFlag,
};
use slidetile::{pdb::TableFolder, results::printable};
use std::path::Path;

/// A search can do without a folder, but these commands cannot.
pub fn required(flag: &FolderFlag) -> Result<TableFolder> {
    flag.folder().ok_or_else(|| {
        Failure::usage("there is no cache folder here: give --tables DIR, or set SLIDETILE_CACHE")
    })
}

/// A path that cannot act on a terminal.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}
