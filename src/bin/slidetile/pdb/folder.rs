//! Where the tables are, which partitions use them, and how their paths are shown.

use crate::{
    exit::{Failure, Result},
    flags::FolderFlag,
};
use slidetile::{
    Partition, Size,
    pdb::{Pattern, TableFolder},
    results::printable,
};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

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

pub fn file_name(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}

/// The named partitions that use each table. Working those out takes a moment for each size.
#[derive(Default)]
pub struct TableUsers(BTreeMap<(Size, &'static str), BTreeSet<Pattern>>);

impl TableUsers {
    pub fn of(&mut self, pattern: Pattern) -> Vec<&'static str> {
        if pattern.is_partial() || pattern.weights().is_some() {
            return Vec::new();
        }
        let size = pattern.size();
        let uses = |&name: &&'static str| {
            let tables = || Partition::named(name).map(|partition| partition.tables(size));
            let known = self.0.entry((size, name));
            known
                .or_insert_with(|| tables().unwrap_or_default())
                .contains(&pattern)
        };
        Partition::names().filter(uses).collect()
    }
}
