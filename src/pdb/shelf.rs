//! The tables that a solver has at hand: opened from a folder or built, once each.

use super::{
    Header, Pattern, Table,
    builder::{Job, Needs},
    pack,
};
use crate::{
    control::{Control, lock, machine, units},
    error::{Error, ErrorKind, IoContext, Result},
    machine::Kernel,
    store::{Draft, Folder, Lock, Volume, free_space},
};
use std::{
    collections::HashMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

/// Larger tables are built only on request.
const AUTOMATIC_BYTES: u64 = 1_000_000_000;
/// Smaller tables take so little time that building them is no news.
const NOTICE_BYTES: u64 = 4_000_000;
/// Checkpoints take at most about a sixth of a build.
const CHECKPOINT_RATIO: f64 = 5.0;

/// Whether missing tables may be built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Building {
    Never,
    /// Those of moderate size; in memory, if the folder cannot take them.
    Automatic,
    /// All, and into the folder if there is one.
    Requested,
}

/// What building one table takes.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The table's pattern.
    pub pattern: Pattern,
    /// The size of its file.
    pub file_bytes: u64,
    /// The most memory used.
    pub memory: u64,
    /// The most disk used, with checkpoints and the file itself.
    pub peak_disk: u64,
    /// Whether the search must work through files.
    pub through_files: bool,
    /// Whether the folder has it already.
    pub present: bool,
}

pub(crate) struct Shelf {
    folder: Option<PathBuf>,
    threads: usize,
    memory: u64,
    open: Mutex<HashMap<Pattern, Arc<Table>>>,
    /// Held while tables are opened or built, since that takes every thread and all the memory.
    busy: Mutex<()>,
}

/// `$SLIDETILE_CACHE`, or else a folder in the platform's cache.
pub fn default_folder() -> Option<PathBuf> {
    let named = std::env::var_os("SLIDETILE_CACHE").filter(|path| !path.is_empty());
    named
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("slidetile")))
}

/// The table files of a folder, each with its header or the fault in that. Payloads are not checked.
pub fn list(folder: &Path) -> Result<Vec<(PathBuf, Result<Header>)>> {
    let mut names = if folder.exists() {
        Folder::new(folder)?.list()?
    } else {
        Vec::new()
    };
    names.retain(|name| name.ends_with(".pdb") || name.ends_with(".pdb.zst"));
    names.sort();
    let header = |path: &Path| {
        let (file, mut bytes) = (File::open(path).doing("read", path)?, Vec::new());
        if pack::is_packed(&file) {
            return Ok(pack::Packed::open(&file, path)?.header);
        }
        file.take(1 << 20)
            .read_to_end(&mut bytes)
            .doing("read", path)?;
        Header::parse(&bytes).map_err(|cause| Error::damaged(path, cause))
    };
    Ok(names
        .iter()
        .map(|name| (folder.join(name), header(&folder.join(name))))
        .collect())
}

impl Shelf {
    /// Without a folder, tables live in memory only.
    pub fn new(folder: Option<PathBuf>, threads: usize, memory: u64) -> Shelf {
        Shelf {
            folder,
            threads,
            memory,
            open: Mutex::default(),
            busy: Mutex::default(),
        }
    }

    fn files(&self, pattern: Pattern) -> impl Iterator<Item = PathBuf> {
        let names = [pattern.file_name(), pattern.file_name() + ".zst"];
        names
            .into_iter()
            .filter_map(|name| Some(self.folder.as_ref()?.join(name)))
            .filter(|path| path.exists())
    }

    /// Whether the table can be had without building it.
    pub fn has(&self, pattern: Pattern) -> bool {
        lock(&self.open).contains_key(&pattern) || self.files(pattern).next().is_some()
    }

    pub fn plan(&self, pattern: Pattern) -> Plan {
        let (needs, file_bytes) = (Needs::of(pattern), Header::file_bytes(pattern));
        let through_files = self.memory < needs.in_memory();
        // Through files: a checkpoint, the two sets in use, and the one being written or else the table.
        let peak_disk = if through_files {
            3 * needs.blocks
        } else {
            2 * needs.blocks
        }
        .max(file_bytes);
        let memory = self.memory.clamp(needs.least(), needs.in_memory());
        Plan {
            pattern,
            file_bytes,
            memory,
            peak_disk,
            through_files,
            present: self.has(pattern),
        }
    }

    /// The tables of `patterns`, in order. `command` is what builds them, for messages.
    pub fn get(
        &self,
        patterns: &[Pattern],
        building: Building,
        command: &str,
        control: &Control,
    ) -> Result<Vec<Arc<Table>>> {
        let _busy = lock(&self.busy);
        let known = |pattern: Pattern| lock(&self.open).get(&pattern).cloned();
        let missing: Vec<Pattern> = patterns
            .iter()
            .copied()
            .filter(|&pattern| !self.has(pattern))
            .collect();
        missing
            .iter()
            .try_for_each(|&pattern| permit(pattern, building, command))?;
        machine::pool(self.threads)?.install(|| {
            let table = |&pattern: &Pattern| {
                if let Some(table) = known(pattern) {
                    return Ok(table);
                }
                let table = Arc::new(self.fetch(pattern, building, command, control)?);
                lock(&self.open).insert(pattern, table.clone());
                Ok(table)
            };
            patterns.iter().map(table).collect()
        })
    }

    /// Makes sure of the tables without keeping files mapped, since mapped pages count as resident.
    pub fn build(&self, patterns: &[Pattern], control: &Control) -> Result<()> {
        let Some(folder) = &self.folder else {
            return self
                .get(patterns, Building::Requested, "", control)
                .map(drop);
        };
        let _busy = lock(&self.busy);
        machine::pool(self.threads)?.install(|| {
            patterns.iter().try_for_each(|&pattern| {
                // A folder that has the table need not be writable.
                if matches!(self.open_file(pattern), Ok(Some(_))) {
                    return Ok(());
                }
                let _lock = wait_for(folder, pattern, control)?;
                match self.open_file(pattern) {
                    Ok(Some(_)) => return Ok(()),
                    Ok(None) => {}
                    Err(error) if error.kind() == ErrorKind::Damaged => {
                        control.notice(format!("{error}; rebuilding it"))
                    }
                    Err(error) => return Err(error),
                }
                self.build_file(folder, pattern, control)
            })
        })
    }

    /// The first sound file of the pattern; else the first file's fault, if there is a file.
    fn open_file(&self, pattern: Pattern) -> Result<Option<Table>> {
        let mut fault = None;
        for path in self.files(pattern) {
            match Table::open(&path) {
                Ok(table) if table.pattern() == pattern => return Ok(Some(table)),
                Ok(_) => {
                    fault = fault.or(Some(Error::damaged(
                        &path,
                        "holds another pattern than its name says",
                    )))
                }
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        fault.map_or(Ok(None), Err)
    }

    fn fetch(
        &self,
        pattern: Pattern,
        building: Building,
        command: &str,
        control: &Control,
    ) -> Result<Table> {
        match self.open_file(pattern) {
            Ok(Some(table)) => return Ok(table),
            Ok(None) => permit(pattern, building, command)?,
            Err(error) if error.kind() != ErrorKind::Damaged => return Err(error),
            Err(error) if permit(pattern, building, command).is_err() => {
                return Err(Error::new(
                    ErrorKind::Damaged,
                    format!("{error}; rebuild it with: {command}"),
                ));
            }
            Err(error) => control.notice(format!("{error}; rebuilding it")),
        }
        let Some(folder) = &self.folder else {
            return Table::keep(&self.job(pattern, None, control).run()?);
        };
        let stored = wait_for(folder, pattern, control).and_then(|_lock| {
            // Another process may have built it while we waited.
            if let Ok(Some(table)) = self.open_file(pattern) {
                return Ok(table);
            }
            self.build_file(folder, pattern, control)?;
            Table::open(&folder.join(pattern.file_name()))
        });
        match stored {
            Err(error)
                if error.kind() != ErrorKind::Cancelled
                    && self.memory >= Needs::of(pattern).in_memory() =>
            {
                control.notice(format!(
                    "{error}; this table is kept in memory only (--tables DIR names a folder that can keep it)"
                ));
                Table::keep(&self.job(pattern, None, control).run()?)
            }
            other => other,
        }
    }

    fn job<'a>(
        &self,
        pattern: Pattern,
        scratch: Option<&'a dyn Volume>,
        control: &'a Control,
    ) -> Job<'a> {
        Job {
            pattern,
            kernel: Kernel::best(),
            memory: self.memory,
            scratch,
            checkpoint_ratio: CHECKPOINT_RATIO,
            control,
        }
    }

    /// Builds under the table's lock. Everything unfinished stays in a working folder that the next build takes up.
    fn build_file(&self, folder: &Path, pattern: Pattern, control: &Control) -> Result<()> {
        let (name, plan) = (pattern.file_name(), self.plan(pattern));
        let (path, working) = (folder.join(&name), folder.join(format!("{name}.build")));
        let (needed, free) = (plan.peak_disk, free_space(folder));
        if free < needed && !working.exists() {
            let (needed, free, folder) =
                (units::bytes(needed), units::bytes(free), folder.display());
            return Err(Error::limit(format!(
                "building {name} needs {needed} of disk, and {folder} has {free} free"
            )));
        }
        if plan.file_bytes >= NOTICE_BYTES {
            let (tiles, bytes) = (pattern.tiles(), units::bytes(plan.file_bytes));
            control.notice(format!(
                "building a table of {tiles} tiles ({bytes}), to be kept as {}",
                path.display()
            ));
        }
        let volume = Folder::new(&working)?;
        let built = self.job(pattern, Some(&volume), control).run();
        let built = built.and_then(|searched| {
            Table::write(
                &searched,
                Draft::within(&working, &path, crate::Existing::Replace)?,
                &path,
            )
        });
        if built.is_ok() || !volume.path(crate::store::MANIFEST).exists() {
            fs::remove_dir_all(&working).ok();
        }
        built
    }
}

fn permit(pattern: Pattern, building: Building, command: &str) -> Result<()> {
    let (name, bytes) = (pattern.file_name(), Header::file_bytes(pattern));
    if building == Building::Never || building == Building::Automatic && bytes > AUTOMATIC_BYTES {
        return Err(Error::limit(format!(
            "table {name} ({}) is missing; build it with: {command}",
            units::bytes(bytes)
        )));
    }
    Ok(())
}

/// A table's lock, which leaves no file behind.
struct TableLock(Option<Lock>);

impl Drop for TableLock {
    fn drop(&mut self) {
        self.0
            .take()
            .into_iter()
            .for_each(|lock| drop(lock.leaving_no_file()));
    }
}

fn wait_for(folder: &Path, pattern: Pattern, control: &Control) -> Result<TableLock> {
    let path = Folder::new(folder)?.path(&format!("{}.lock", pattern.file_name()));
    let mut told = false;
    loop {
        if let Some(lock) = Lock::try_take(&path).doing("write in", folder)? {
            return Ok(TableLock(Some(lock)));
        }
        if !std::mem::replace(&mut told, true) {
            control.notice(format!(
                "waiting for another process that is building {}",
                pattern.file_name()
            ));
        }
        control.check()?;
        std::thread::sleep(Duration::from_millis(20));
    }
}
