//! A search's progress in a folder.

use super::options::{Algorithm, Options};
use crate::{
    control::{Control, Warning},
    error::{Detail, Error, IoContext, Result},
    puzzle::{Board, GoalSet, Metric},
    search::ida::Progress,
    store::{self, Folder, MANIFEST, MANIFEST_DRAFT, ManifestKind},
    units,
};
use serde::{Deserialize, Serialize};
use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

const SINGLE_TILE: ManifestKind = ManifestKind {
    name: "search",
    version: 2,
};
const MULTI_TILE: ManifestKind = ManifestKind {
    name: "search-mtm",
    version: 1,
};

/// The problem that a checkpoint is for. Tables, threads and limits are no part of it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Problem {
    board: String,
    goal: String,
    all: bool,
}

#[derive(Serialize, Deserialize)]
struct SearchManifest {
    question: Problem,
    progress: Progress,
}

/// The folder for one board's search. It is made when there is something to save.
pub(crate) struct SearchCheckpoint<'a> {
    pub folder: PathBuf,
    pub board: &'a Board,
    pub goal: &'a GoalSet,
    pub options: &'a Options,
}

impl SearchCheckpoint<'_> {
    /// The last checkpoint, if any. The folder must exist.
    pub fn load(&self) -> Result<Option<Progress>> {
        let directory = Folder::new(&self.folder)?;
        let Some(SearchManifest { question, progress }) = store::load(&directory, self.kind())?
        else {
            return Ok(None);
        };
        if question != self.question() {
            return Err(Error::from(Detail::ForeignSearch {
                folder: self.folder.clone(),
                board: question.board,
                goal: question.goal,
                all: question.all,
            }));
        }
        if !progress.suits(self.board, self.goal, self.options.metric) {
            let flaw = "damaged: its bound or its solutions are not those of its board";
            return Err(Error::damaged(&self.folder.join(MANIFEST), flaw));
        }
        Ok(Some(progress))
    }

    /// [`load`](Self::load), with a notice of what it finds.
    pub fn resume(&self, control: &Control) -> Result<Option<Progress>> {
        let progress = self.load()?;
        if let Some(Progress { bound, spent, .. }) = &progress {
            let folder = self.folder.display();
            let nodes = units::counted(spent.generated, "node");
            control.notice(format!(
                "going on from {folder}: bound {bound}, after {nodes}"
            ));
        }
        Ok(progress)
    }

    pub fn save(&self, progress: &Progress) -> Result<()> {
        let manifest = SearchManifest {
            question: self.question(),
            progress: progress.clone(),
        };
        store::commit(&Folder::durable(&self.folder)?, self.kind(), &manifest)
    }

    fn kind(&self) -> ManifestKind {
        match self.options.metric {
            Metric::SingleTile => SINGLE_TILE,
            Metric::MultiTile => MULTI_TILE,
        }
    }

    fn question(&self) -> Problem {
        Problem {
            board: self.board.to_string(),
            goal: self.goal.to_string(),
            all: self.options.all,
        }
    }
}

/// A checkpoint under [`Options::checkpoints`], named by its problem. Nobody asked for it by name,
/// so a fault in it is a warning and stops nothing.
pub(crate) struct CachedCheckpoint<'a>(SearchCheckpoint<'a>);

impl<'a> CachedCheckpoint<'a> {
    /// The checkpoint of a board, if the options keep one for it.
    pub fn of(options: &'a Options, board: &'a Board, goal: &'a GoalSet) -> Option<Self> {
        let parent = options.checkpoints.as_ref()?;
        let is_large = board.size().cells() > Algorithm::AUTO_OPTIMAL_CELLS;
        if !is_large || options.check_is_table_search(goal).is_err() {
            return None;
        }
        let problem = format!("{board}\n{goal}\n{}", options.all);
        let name = format!("{:016x}", store::checksum(problem.as_bytes()));
        Some(CachedCheckpoint(SearchCheckpoint {
            folder: parent.join(name),
            board,
            goal,
            options,
        }))
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    pub fn resume(&self, control: &Control) -> Option<Progress> {
        if !self.folder().is_dir() {
            return None;
        }
        let warn = |error| control.warn(Warning::SearchNotResumed(error));
        self.0.resume(control).map_err(warn).ok()?
    }

    pub fn save(&self, progress: &Progress, control: &Control) {
        static HAS_WARNED: AtomicBool = AtomicBool::new(false);
        if let Err(error) = self.0.save(progress)
            && !HAS_WARNED.swap(true, Relaxed)
        {
            control.warn(Warning::SearchNotSaved(error));
        }
    }
}

/// Removes a checkpoint's own files, and then its folder unless something else is in it.
pub(crate) fn remove_checkpoint(folder: &Path) -> Result<()> {
    for name in [MANIFEST_DRAFT, MANIFEST] {
        let path = folder.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            removed => removed.doing("remove", &path)?,
        }
    }
    fs::remove_dir(folder).ok();
    Ok(())
}
