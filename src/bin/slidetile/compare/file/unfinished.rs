//! The finished runs of an unfinished comparison, from which the same command goes on.

use crate::{
    compare::series::Trial,
    exit::{Failure, Result, cannot},
};
use serde::{Deserialize, Serialize};
use slidetile::{Existing, results::Draft};
use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

const FILE_NAME: &str = "unfinished.jsonl";
const VERSION: u32 = 1;

/// All that decides the result of a run.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunKey {
    /// The method's full name, and the patterns of its tables.
    #[serde(rename = "partition")]
    pub method: String,
    pub patterns: Vec<String>,
    pub prune_duplicates: bool,
    pub mirror: bool,
    pub node_limit: Option<u64>,
    pub time_limit_milliseconds: Option<u64>,
    pub position: u64,
    pub board: String,
    pub goal: String,
}

/// A line of the file.
#[derive(Serialize, Deserialize)]
struct SavedRun {
    version: u32,
    key: RunKey,
    trial: Trial,
}

pub struct UnfinishedRuns {
    path: PathBuf,
    file: File,
    earlier: HashMap<RunKey, Trial>,
}

impl UnfinishedRuns {
    /// Opens the file in a `folder`. A run in it that is damaged, or not `wanted`, is refused or
    /// dropped as `existing` says.
    pub fn open(
        folder: &Path,
        is_wanted: impl Fn(&RunKey) -> bool,
        existing: Existing,
    ) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let stored = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(cannot("read", &path))?,
        };
        let mut kept = Vec::new();
        let mut earlier = HashMap::new();
        // A last line without its end was torn by a kill.
        for line in stored
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|line| line.ends_with(b"\n"))
        {
            match serde_json::from_slice::<SavedRun>(line) {
                Ok(run) if run.version == VERSION && is_wanted(&run.key) => {
                    kept.extend(line);
                    earlier.insert(run.key, run.trial);
                }
                _ if existing == Existing::Replace => {}
                _ => {
                    return Err(Failure::usage(format!(
                        "{} has runs of another comparison; choose another --out, or add --force to drop them",
                        path.display()
                    )));
                }
            }
        }
        Draft::new(&path, Existing::Replace)?.publish_bytes(kept)?;
        let file = File::options().append(true).open(&path);
        Ok(UnfinishedRuns {
            file: file.map_err(cannot("write", &path))?,
            path,
            earlier,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of earlier runs that have not been taken yet.
    pub fn earlier(&self) -> usize {
        self.earlier.len()
    }

    /// The earlier run for a `key`, or else a new one, which is saved.
    pub fn take_or_run(
        &mut self,
        key: RunKey,
        run: impl FnOnce() -> Result<Trial>,
    ) -> Result<Trial> {
        if let Some(trial) = self.earlier.remove(&key) {
            return Ok(trial);
        }
        let saved = SavedRun {
            version: VERSION,
            key,
            trial: run()?,
        };
        let line = serde_json::to_string(&saved).map_err(io::Error::from);
        let written = line.and_then(|line| self.file.write_all((line + "\n").as_bytes()));
        written.map_err(cannot("write", &self.path))?;
        Ok(saved.trial)
    }

    /// Removes the file, once the report has every run.
    pub fn remove(self) -> Result<()> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(cannot("remove", &self.path))
    }
}
