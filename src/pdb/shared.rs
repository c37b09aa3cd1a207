//! Open tables that several solvers share.

use super::{pattern::Pattern, table::Table};
use crate::machine::lock;
use std::{
    collections::HashMap,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
};

/// A table's folder, unless it lives in memory only, and its pattern.
type Key = (Option<PathBuf>, Pattern);

/// Lets solvers with different options share the tables that any of them has open. Clones are one
/// set. A table is closed when the last solver that uses it is dropped.
///
/// ```
/// use slidetile::{Algorithm, Options, Solver, pdb::SharedTables};
///
/// let mut options = Options::default();
/// options.shared_tables = Some(SharedTables::default());
/// let first = Solver::new(options.clone())?;
/// options.algorithm = Algorithm::AStar;
/// let second = Solver::new(options)?;
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct SharedTables(Arc<Mutex<HashMap<Key, Weak<Table>>>>);

impl SharedTables {
    /// The open table of a pattern, unless its file has been written to.
    pub(super) fn get(&self, folder: Option<&Path>, pattern: Pattern) -> Option<Arc<Table>> {
        let key = (folder.map(PathBuf::from), pattern);
        let table = lock(&self.0).get(&key)?.upgrade()?;
        (!table.has_changed()).then_some(table)
    }

    pub(super) fn insert(&self, folder: Option<&Path>, table: &Arc<Table>) {
        let mut tables = lock(&self.0);
        tables.retain(|_, table| table.strong_count() > 0);
        let key = (folder.map(PathBuf::from), table.pattern());
        tables.insert(key, Arc::downgrade(table));
    }
}

impl fmt::Debug for SharedTables {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SharedTables").finish_non_exhaustive()
    }
}
