//! The checkpoints of a batch's long boards, in a folder beside its result file.
//!
//! ```text
//! results.csv
//! results.csv.checkpoints/board-7/manifest
//! ```

use crate::{
    control::Control,
    error::{IoContext, Result},
    puzzle::{Board, GoalSet},
    search::ida::Progress,
    solver::{CachedCheckpoint, Options, SearchCheckpoint, remove_checkpoint},
};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Comes before a board's position in the name of its folder.
const PREFIX: &str = "board-";

/// One board of a batch.
#[derive(Clone, Copy)]
pub(crate) struct BatchBoard<'a> {
    pub position: u64,
    pub board: &'a Board,
    pub goal: &'a GoalSet,
    pub options: &'a Options,
}

impl<'a> BatchBoard<'a> {
    /// The board's checkpoint in a batch that has no result file.
    pub(super) fn cached_checkpoint(self) -> Option<CachedCheckpoint<'a>> {
        CachedCheckpoint::of(self.options, self.board, self.goal)
    }
}

#[derive(Clone)]
pub(super) struct BoardCheckpoints {
    pub folder: PathBuf,
    /// The positions that had a checkpoint when the run began.
    inherited: BTreeSet<u64>,
}

impl BoardCheckpoints {
    /// The checkpoints of the result file at `path`. Nothing is written until a search saves.
    pub fn beside(path: &Path) -> Result<BoardCheckpoints> {
        let folder = path.with_added_extension("checkpoints");
        Ok(BoardCheckpoints {
            inherited: positions_in(&folder)?,
            folder,
        })
    }

    pub fn has_inherited(&self) -> bool {
        !self.inherited.is_empty()
    }

    /// The checkpoint that an earlier run has saved for a board.
    pub fn resume(&self, batch_board: BatchBoard, control: &Control) -> Result<Option<Progress>> {
        if !self.inherited.contains(&batch_board.position) {
            return Ok(None);
        }
        self.of(batch_board).resume(control)
    }

    pub fn save(&self, batch_board: BatchBoard, progress: &Progress) -> Result<()> {
        self.of(batch_board).save(progress)
    }

    /// The positions of the boards that have a checkpoint now.
    pub fn positions(&self) -> Result<BTreeSet<u64>> {
        positions_in(&self.folder)
    }

    /// Removes the checkpoints of some `positions`, and the folder if that leaves it empty.
    pub fn remove(&mut self, positions: &BTreeSet<u64>) -> Result<()> {
        for position in positions {
            remove_checkpoint(&self.folder_of(*position))?;
            self.inherited.remove(position);
        }
        if !positions.is_empty() {
            fs::remove_dir(&self.folder).ok();
        }
        Ok(())
    }

    fn folder_of(&self, position: u64) -> PathBuf {
        self.folder.join(format!("{PREFIX}{position}"))
    }

    fn of<'a>(&self, batch_board: BatchBoard<'a>) -> SearchCheckpoint<'a> {
        SearchCheckpoint {
            folder: self.folder_of(batch_board.position),
            board: batch_board.board,
            goal: batch_board.goal,
            options: batch_board.options,
        }
    }
}

fn positions_in(folder: &Path) -> Result<BTreeSet<u64>> {
    let mut positions = BTreeSet::new();
    if !folder.is_dir() {
        return Ok(positions);
    }
    for entry in fs::read_dir(folder).doing("list", folder)? {
        let name = entry.doing("list", folder)?.file_name();
        let number = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        positions.extend(number.and_then(|number| number.parse::<u64>().ok()));
    }
    Ok(positions)
}
