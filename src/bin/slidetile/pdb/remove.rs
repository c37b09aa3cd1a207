//! `slidetile pdb remove`

use super::folder;
use crate::{console::Console, exit::Result, flags::FolderFlag, values};
use slidetile::{
    Partition,
    pdb::{ListedTable, TableFolder},
    units,
};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct RemoveArgs {
    /// Tables, by their paths or by their names in the folder
    #[arg(value_name = "TABLE", group = "which")]
    paths: Vec<PathBuf>,
    /// Remove every table that this partition uses
    #[arg(long, value_name = "NAME", value_parser = values::partition, group = "which")]
    partition: Option<Partition>,
    /// Remove every table, and the files of unfinished builds
    #[arg(long, group = "which")]
    all: bool,
    #[command(flatten)]
    folder: FolderFlag,
}

impl RemoveArgs {
    pub fn run(self, console: &Console) -> Result<()> {
        let folder = folder::required(&self.folder)?;
        let paths = self.chosen(&folder)?;
        let mut bytes = 0;
        for path in &paths {
            bytes += TableFolder::remove(path)?;
        }
        if self.all {
            bytes += folder.remove_unfinished(&console.control())?;
        }
        let tables = units::counted(paths.len() as u64, "table");
        console.print(&format!(
            "removed {tables}, and freed {}\n",
            units::bytes(bytes)
        ))
    }

    fn chosen(&self, folder: &TableFolder) -> Result<Vec<PathBuf>> {
        if !self.paths.is_empty() {
            let located = |path: &PathBuf| {
                let in_folder = folder.path().join(path);
                if path.exists() || !in_folder.exists() {
                    path.clone()
                } else {
                    in_folder
                }
            };
            return Ok(self.paths.iter().map(located).collect());
        }
        let mut tables = folder.list()?;
        if let Some(partition) = &self.partition {
            let mut by_size = BTreeMap::new();
            let is_used = |table: &ListedTable| {
                let Ok(pattern) = table.header.as_ref().map(|header| header.pattern()) else {
                    return false;
                };
                let used = by_size.entry(pattern.size());
                used.or_insert_with(|| partition.tables(pattern.size()))
                    .contains(&pattern)
            };
            tables.retain(is_used);
        }
        Ok(tables.into_iter().map(|table| table.path).collect())
    }
}
