//! A solver's open tables, which are opened from a folder or built, once each.

use super::{
    builder::{Build, BuildNeeds},
    folder::TableFolder,
    header, partial,
    pattern::{Pattern, TableKind},
    plan::TablePlan,
    table::Table,
    track_builder, weighted,
};
use crate::{
    control::{Control, Warning},
    error::{Detail, Error, ErrorKind, Result, WantedTables},
    machine::{Kernel, Pool, Resources, lock, read, write},
    store::{Copying, Directory, Draft, Existing, Folder, Lock, MANIFEST, free_space},
    units,
};
use std::{
    collections::{BTreeSet, HashMap},
    fmt, fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, RwLock, TryLockError, Weak},
};

/// Larger tables are built only on request.
const AUTOMATIC_BYTES: u64 = 1_000_000_000;
/// Smaller tables take so little time that building them gets no notice.
const NOTICE_BYTES: u64 = 4_000_000;
/// More tables than this share one notice.
const MAX_NOTICES: usize = 2;
/// Copies of tables may take one part in this many of the memory, which is what the search's
/// fringes and its pruner leave.
const COPY_MEMORY_PARTS: u64 = 8;
/// A build may need this many times the disk of its table.
const BUILD_DISK_FACTOR: u64 = 2;
/// Checkpoints take at most about a sixth of a build.
const CHECKPOINT_RATIO: f64 = 5.0;

/// Which missing tables may be built. An error names the tables that were wanted.
#[derive(Clone, Copy)]
pub(crate) enum Building<'a> {
    Never(&'a WantedTables),
    /// Tables of moderate size.
    Automatic(&'a WantedTables),
    All,
}

impl Building<'_> {
    /// The tables that were wanted, if the table may not be built.
    fn refusal(self, pattern: Pattern) -> Option<WantedTables> {
        match self {
            Building::All => None,
            Building::Automatic(_) if header::file_bytes(pattern) <= AUTOMATIC_BYTES => None,
            Building::Automatic(wanted) | Building::Never(wanted) => Some(wanted.clone()),
        }
    }

    fn permit(self, pattern: Pattern) -> Result<()> {
        let Some(wanted) = self.refusal(pattern) else {
            return Ok(());
        };
        Err(Error::from(Detail::TableMissing {
            table: pattern.file_name(),
            file_bytes: header::file_bytes(pattern),
            wanted,
        }))
    }
}

/// Whether the user has been told of the tables that are built.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Notices {
    Given,
    ForEachTable,
}

/// The state of a pattern's files in a folder.
enum Stored {
    Sound(Table),
    Absent,
    /// No file is sound, and this is the first one's fault.
    Damaged(Error),
}

pub(crate) struct TableCache {
    /// Without a folder, tables live in memory only.
    folder: Option<TableFolder>,
    resources: Resources,
    open: RwLock<HashMap<Pattern, Arc<Table>>>,
    /// The tables that other solvers have open, and these.
    shared: SharedTables,
    /// Held while tables are opened or built, since that takes every thread and all the memory.
    busy: Mutex<()>,
}

impl TableCache {
    pub fn new(folder: Option<TableFolder>, resources: Resources) -> TableCache {
        TableCache {
            folder,
            resources,
            open: RwLock::default(),
            shared: SharedTables::default(),
            busy: Mutex::default(),
        }
    }

    pub fn sharing(self, shared: SharedTables) -> TableCache {
        TableCache { shared, ..self }
    }

    fn folder_path(&self) -> Option<&Path> {
        self.folder.as_ref().map(TableFolder::path)
    }

    /// The table, if this solver or one that shares with it has it open.
    fn open_table(&self, pattern: Pattern) -> Option<Arc<Table>> {
        if let Some(table) = read(&self.open).get(&pattern) {
            return Some(table.clone());
        }
        let table = self.shared.get(self.folder_path(), pattern)?;
        write(&self.open).insert(pattern, table.clone());
        Some(table)
    }

    /// Whether the table can be had without building it.
    pub fn has(&self, pattern: Pattern) -> bool {
        let has_file = |folder: &TableFolder| folder.files_of(pattern).next().is_some();
        self.open_table(pattern).is_some() || self.folder.as_ref().is_some_and(has_file)
    }

    /// The bytes that the folder has room for. There is no limit without a folder.
    pub fn free_disk(&self) -> u64 {
        self.folder_path().map_or(u64::MAX, free_space)
    }

    /// Whether so many `bytes` of tables may be built unasked, and would be kept for later runs.
    pub fn can_keep(&self, bytes: u64) -> bool {
        let is_writable = |folder| tempfile::tempfile_in(folder).is_ok();
        bytes
            <= AUTOMATIC_BYTES
                .min(self.resources.memory())
                .min(self.free_disk() / BUILD_DISK_FACTOR)
            && self.folder_path().is_some_and(is_writable)
    }

    pub fn open_patterns(&self) -> BTreeSet<Pattern> {
        read(&self.open).keys().copied().collect()
    }

    pub fn plan(&self, pattern: Pattern) -> TablePlan {
        TablePlan {
            present: self.has(pattern),
            ..TablePlan::new(pattern, self.resources.memory())
        }
    }

    /// The tables of `patterns`, in order.
    pub fn get(
        &self,
        patterns: &[Pattern],
        building: Building,
        control: &Control,
    ) -> Result<Vec<Arc<Table>>> {
        let open_table = |&pattern: &Pattern| self.open_table(pattern);
        if let Some(tables) = patterns.iter().map(open_table).collect() {
            return Ok(tables);
        }
        self.exclusively(control, || {
            // A refusal comes before any work.
            let missing = self.missing(patterns);
            for &pattern in &missing {
                building.permit(pattern)?;
            }
            let notices = self.announce(&missing, control);
            let table = |&pattern: &Pattern| {
                if let Some(table) = open_table(&pattern) {
                    return Ok(table);
                }
                let table = Arc::new(self.fetch(pattern, building, notices, control)?);
                write(&self.open).insert(pattern, table.clone());
                self.shared.insert(self.folder_path(), &table);
                Ok(table)
            };
            patterns.iter().map(table).collect()
        })
    }

    fn missing(&self, patterns: &[Pattern]) -> BTreeSet<Pattern> {
        let mut missing: BTreeSet<Pattern> = patterns.iter().copied().collect();
        missing.retain(|&pattern| !self.has(pattern));
        missing
    }

    /// Gives one notice for all the `missing` tables if they are many, and says which are still due.
    fn announce(&self, missing: &BTreeSet<Pattern>, control: &Control) -> Notices {
        let bytes = missing.iter().copied().map(header::file_bytes).sum();
        let is_many = missing.len() > MAX_NOTICES && bytes >= NOTICE_BYTES;
        let Some(folder) = self.folder_path().filter(|_| is_many) else {
            return Notices::ForEachTable;
        };
        control.notice(format!(
            "building {} tables ({}), to be kept in {}",
            missing.len(),
            units::bytes(bytes),
            folder.display()
        ));
        Notices::Given
    }

    /// Puts a piece of one open table on huge pages, unless all are done. Tables that `copying`
    /// allows to be copied still are not, if they are too large for the memory.
    pub fn enlarge_pages(&self, copying: Copying) {
        let open: Vec<Arc<Table>> = read(&self.open).values().cloned().collect();
        let bytes: u64 = open.iter().map(|table| table.payload().len() as u64).sum();
        let fits = bytes <= self.resources.memory() / COPY_MEMORY_PARTS;
        let copying = if fits { copying } else { Copying::Forbidden };
        for table in open {
            if table.enlarge_pages(copying) {
                return;
            }
        }
    }

    /// Whether the file of an open table may have been written to.
    pub fn has_changed(&self) -> bool {
        read(&self.open).values().any(|table| table.has_changed())
    }

    /// Forgets the open tables whose files have been written to, and says whether there were any.
    pub fn forget_changed(&self, control: &Control) -> bool {
        let mut open = write(&self.open);
        let changed = open.extract_if(|_, table| table.has_changed());
        let changed: Vec<Pattern> = changed.map(|(pattern, _)| pattern).collect();
        drop(open);
        for pattern in &changed {
            let name = pattern.file_name();
            let fault = Error::damaged(Path::new(&name), "changed while it was in use");
            control.warn(Warning::TableChanged(fault));
        }
        !changed.is_empty()
    }

    /// Builds the missing tables without keeping files mapped, since mapped pages count as
    /// resident.
    pub fn build(&self, patterns: &[Pattern], control: &Control) -> Result<()> {
        let Some(folder) = &self.folder else {
            return self.get(patterns, Building::All, control).map(drop);
        };
        self.exclusively(control, || {
            let notices = self.announce(&self.missing(patterns), control);
            for &pattern in patterns {
                self.ensure_file(folder, pattern, notices, control)?;
            }
            Ok(())
        })
    }

    /// Runs `work` on all the threads, once no other call is opening or building tables.
    fn exclusively<T: Send>(
        &self,
        control: &Control,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let _busy = control.wait_for(|| match self.busy.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        })?;
        Pool::new(self.resources.threads())?.run(work)
    }

    fn ensure_file(
        &self,
        folder: &TableFolder,
        pattern: Pattern,
        notices: Notices,
        control: &Control,
    ) -> Result<()> {
        // A folder that has the table need not be writable, so look before locking.
        if let Ok(Stored::Sound(_)) = look_in(folder, pattern) {
            return Ok(());
        }
        let lock = wait_for_lock(folder, pattern, control)?;
        match look_in(folder, pattern)? {
            Stored::Sound(_) => return Ok(()),
            Stored::Absent => {}
            Stored::Damaged(error) => control.warn(Warning::TableDamaged(error)),
        }
        self.build_file(folder, pattern, &lock, notices, control)
    }

    /// Opens a table, or else builds it: into the folder if that can take it, and else in memory.
    fn fetch(
        &self,
        pattern: Pattern,
        building: Building,
        notices: Notices,
        control: &Control,
    ) -> Result<Table> {
        let build_in_memory = || self.build_in_memory(pattern, control);
        let Some(folder) = &self.folder else {
            return build_in_memory();
        };
        match look_in(folder, pattern)? {
            Stored::Sound(table) => return Ok(table),
            Stored::Absent => building.permit(pattern)?,
            Stored::Damaged(error) => {
                if let Some(wanted) = building.refusal(pattern) {
                    let damage = Box::new(error.detail().clone());
                    return Err(Detail::TableUnusable { damage, wanted }.into());
                }
                control.warn(Warning::TableDamaged(error));
            }
        }
        let fits_memory = BuildNeeds::of(pattern).in_memory() <= self.resources.memory();
        match self.build_and_open(folder, pattern, notices, control) {
            Err(error) if error.kind() != ErrorKind::Cancelled && fits_memory => {
                control.warn(Warning::TableNotStored(error));
                build_in_memory()
            }
            other => other,
        }
    }

    fn build_and_open(
        &self,
        folder: &TableFolder,
        pattern: Pattern,
        notices: Notices,
        control: &Control,
    ) -> Result<Table> {
        let lock = wait_for_lock(folder, pattern, control)?;
        // Another process may have built it while we waited.
        if let Ok(Stored::Sound(table)) = look_in(folder, pattern) {
            return Ok(table);
        }
        self.build_file(folder, pattern, &lock, notices, control)?;
        Table::load(&folder.path_of(pattern))
    }

    fn build_in_memory(&self, pattern: Pattern, control: &Control) -> Result<Table> {
        match pattern.kind {
            TableKind::Additive => self.build_of(pattern, None, control).run()?.into_table(),
            TableKind::Weighted(weights) => {
                weighted::build(pattern, weights, self.resources.memory(), control)
            }
            TableKind::Partial(labels) => partial::build(pattern, labels, self.resources, control),
            TableKind::MultiTile(labelling) => {
                track_builder::build(pattern, labelling, self.resources.memory(), control)
            }
        }
    }

    fn build_of<'a>(
        &self,
        pattern: Pattern,
        scratch: Option<&'a dyn Directory>,
        control: &'a Control,
    ) -> Build<'a> {
        Build {
            pattern,
            kernel: Kernel::best(),
            memory: self.resources.memory(),
            scratch,
            checkpoint_ratio: CHECKPOINT_RATIO,
            control,
        }
    }

    /// Builds under the table's lock. Everything unfinished stays in a working folder that the next
    /// build resumes from.
    fn build_file(
        &self,
        folder: &TableFolder,
        pattern: Pattern,
        lock: &Lock,
        notices: Notices,
        control: &Control,
    ) -> Result<()> {
        let plan = self.plan(pattern);
        let path = folder.path_of(pattern);
        let working = folder.working_folder_of(pattern);
        let free = free_space(folder.path());
        if free < plan.peak_disk && !working.exists() {
            let fault = format!(
                "building {} needs {} of disk, and {} has {} free",
                pattern.file_name(),
                units::bytes(plan.peak_disk),
                folder.path().display(),
                units::bytes(free)
            );
            return Err(Error::new(ErrorKind::Limit, fault));
        }
        if notices == Notices::ForEachTable && plan.file_bytes >= NOTICE_BYTES {
            control.notice(format!(
                "building a table of {} tiles ({}), to be kept as {}",
                pattern.tiles(),
                units::bytes(plan.file_bytes),
                path.display()
            ));
        }
        let directory = Folder::new(&working)?.under(lock);
        let draft = || {
            lock.token().check()?;
            Draft::within(&working, &path, Existing::Replace)
        };
        let built = match pattern.kind {
            TableKind::Additive => {
                let reached = self.build_of(pattern, Some(&directory), control).run();
                reached.and_then(|reached| reached.write(draft()?, &path))
            }
            // Any other build takes seconds, and so has no checkpoints.
            _ => {
                let table = self.build_in_memory(pattern, control);
                table.and_then(|table| table.write(draft()?, &path))
            }
        };
        let can_resume = built.is_err() && directory.path(MANIFEST).exists();
        if !can_resume && lock.token().check().is_ok() {
            fs::remove_dir_all(&working).ok();
        }
        built
    }
}

/// Opens the first sound file of a pattern. A file that cannot be read at all is an error.
fn look_in(folder: &TableFolder, pattern: Pattern) -> Result<Stored> {
    let mut first_fault = None;
    for path in folder.files_of(pattern) {
        let fault = match Table::load(&path) {
            Ok(table) if table.pattern() == pattern => return Ok(Stored::Sound(table)),
            Ok(_) => Error::damaged(&path, "holds another pattern than its name says"),
            Err(error) => error,
        };
        first_fault.get_or_insert(fault);
    }
    match first_fault {
        None => Ok(Stored::Absent),
        Some(error) if error.kind() == ErrorKind::Damaged => Ok(Stored::Damaged(error)),
        Some(error) => Err(error),
    }
}

/// Takes the lock that lets one process at a time build a table.
fn wait_for_lock(folder: &TableFolder, pattern: Pattern, control: &Control) -> Result<Lock> {
    Folder::new(folder.path())?;
    let path = folder.lock_of(pattern);
    let attempt = || Lock::try_take(&path, control).transpose();
    let taken = match attempt() {
        Some(taken) => taken,
        None => {
            let name = pattern.file_name();
            control.notice(format!(
                "waiting for another process that is building {name}"
            ));
            control.wait_for(attempt)?
        }
    };
    Ok(taken?.leaving_no_file())
}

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
