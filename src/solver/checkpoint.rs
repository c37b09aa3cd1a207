//! A search's progress in a folder.

use super::options::Options;
use crate::{
    control::Control,
    error::{Detail, Error, Result},
    puzzle::{Board, Metric},
    search::ida::Progress,
    store::{self, Folder, MANIFEST},
    units,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const VERSION: u32 = 1;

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
    pub goal: &'a Board,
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

    fn kind(&self) -> store::ManifestKind {
        let name = match self.options.metric {
            Metric::SingleTile => "search",
            Metric::MultiTile => "search-mtm",
        };
        store::ManifestKind {
            name,
            version: VERSION,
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
