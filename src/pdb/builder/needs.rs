//! The memory of a build.

use crate::{
    error::{Error, ErrorKind},
    pdb::{
        header::payload_bytes,
        pattern::{Pattern, TableKind},
    },
    rank::{Arrangements, Labelling, MAX_EDGES, Multiset, Orders, TrackIndex},
    units,
};

/// The memory of the process apart from the search: code, stacks, rank tables and write buffers.
const BASE_MEMORY: u64 = 24 << 20;
/// The memory of a class apart from its block: its cells, its summary and its entry in the rank
/// tables.
const CLASS_BYTES: u64 = 24;
/// The least memory for blocks that pass through from files.
const MIN_WINDOW: u64 = 2 << 20;
/// A class that is advanced through files needs its own block in memory, and its neighbours'
/// blocks.
pub(super) const BLOCKS_PER_CLASS: usize = 1 + MAX_EDGES;

#[derive(Clone, Copy)]
pub(in crate::pdb) struct BuildNeeds {
    /// The memory that is needed however the blocks are kept.
    pub fixed: u64,
    /// The bytes of all the blocks.
    pub blocks: u64,
    /// The least of those that must be in memory at once.
    window: u64,
}

impl BuildNeeds {
    pub fn of(pattern: Pattern) -> BuildNeeds {
        if let TableKind::Partial(labels) = pattern.kind {
            // The table, and two layers of its count.
            let layer = Arrangements::new(labels).map_or(0, |all| all.layer_bytes());
            return BuildNeeds {
                fixed: BASE_MEMORY + (payload_bytes(pattern) + 2 * layer) as u64,
                blocks: 0,
                window: 0,
            };
        }
        if let Some(labelling) = pattern.labelling() {
            // The table, and as many bits again for what has been reached.
            let bits = 2 * payload_bytes(pattern);
            let labellings =
                TrackIndex::stride_for(pattern.size, labelling) * size_of::<Labelling>();
            return BuildNeeds {
                fixed: BASE_MEMORY + (bits + labellings) as u64,
                blocks: 0,
                window: 0,
            };
        }
        let classes = pattern.classes().count() as u64;
        if let TableKind::Weighted(_) = pattern.kind {
            return BuildNeeds {
                fixed: BASE_MEMORY + classes * CLASS_BYTES + payload_bytes(pattern) as u64,
                blocks: 0,
                window: 0,
            };
        }
        let block = block_bytes(pattern) as u64;
        let orders = Orders::bytes(pattern.size, pattern.tiles());
        BuildNeeds {
            fixed: BASE_MEMORY + classes * CLASS_BYTES + orders,
            blocks: classes * block,
            window: MIN_WINDOW.max(BLOCKS_PER_CLASS as u64 * block),
        }
    }

    pub fn in_memory(self) -> u64 {
        self.fixed + self.blocks
    }

    /// The least memory that will do.
    pub fn through_files(self) -> u64 {
        self.fixed + self.blocks.min(self.window)
    }
}

/// The lanes of each of a pattern's words.
pub(super) fn lanes(pattern: Pattern) -> usize {
    1 << (pattern.tiles() / 2)
}

/// While searching, a word takes a byte at least.
pub(super) fn block_bytes(pattern: Pattern) -> usize {
    Multiset::of(pattern.tiles()).sequences() * lanes(pattern).div_ceil(8)
}

/// The error for a build that needs more memory than is allowed.
pub(crate) fn over_memory(pattern: Pattern, needed: u64, allowed: u64) -> Error {
    let fault = format!(
        "building {} needs {} of memory, and may use {}",
        pattern.file_name(),
        units::bytes(needed),
        units::bytes(allowed)
    );
    Error::new(ErrorKind::Limit, fault)
}
