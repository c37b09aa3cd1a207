//! The memory and disk that building a table takes.

use super::{builder::BuildNeeds, header, pattern::Pattern};
use crate::puzzle::Tile;

/// The copies of its blocks that a build may have on disk: the last checkpoint, and the next one or
/// else the table. Through files, the layers in use are a third.
const COPIES_IN_MEMORY: u64 = 2;
const COPIES_THROUGH_FILES: u64 = 3;

/// The needs of building one table, in bytes. [`Solver::plan_tables`](crate::Solver::plan_tables)
/// makes them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TablePlan {
    /// The table's pattern.
    pub pattern: Pattern,
    /// The size of its file.
    pub file_bytes: u64,
    /// The most memory used.
    pub memory: u64,
    /// The most disk used in a folder of tables, with checkpoints and the file itself.
    pub peak_disk: u64,
    /// Whether memory is so short that the build must work through files.
    pub through_files: bool,
    /// Whether the solver or its folder has the table already.
    pub present: bool,
    /// Each group of the goal's tiles that is looked up in it. There is none if it serves only
    /// searches from the goal back to a start.
    pub serves: Vec<Vec<Tile>>,
}

impl TablePlan {
    /// The plan for a table that is not present, and a build that may use `memory`.
    pub(super) fn new(pattern: Pattern, memory: u64) -> TablePlan {
        let needs = BuildNeeds::of(pattern);
        let file_bytes = header::file_bytes(pattern);
        let through_files = needs.blocks > 0 && memory < needs.in_memory();
        let copies = if through_files {
            COPIES_THROUGH_FILES
        } else {
            COPIES_IN_MEMORY
        };
        TablePlan {
            pattern,
            file_bytes,
            memory: memory.clamp(needs.through_files(), needs.in_memory()),
            peak_disk: file_bytes.max(copies * needs.blocks),
            through_files,
            present: false,
            serves: Vec::new(),
        }
    }
}
