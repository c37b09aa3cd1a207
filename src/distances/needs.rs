//! The memory of a dense count, and how a rank shares out what it may use.

use super::dense::{Allotment, Geometry};

/// What the process needs with one worker, apart from the layers.
pub(super) const BASE_MEMORY: u64 = 12 << 20;
/// What each further worker needs: a bundle, two frames, and zstd's context.
const WORKER_MEMORY: u64 = 3 << 20;
/// The workers take at most this part of the memory that is left, and the shards under way this.
const WORKERS_PART: u64 = 4;
const STAGING_PART: u64 = 2;
/// Every rank has one shard under way and the next being read, and one more for so many workers.
const FEWEST_SHARDS_AT_ONCE: usize = 2;
const WORKERS_PER_SHARD: usize = 16;
/// The base memory includes so much for slabs, which holds the layers of the smallest boards.
const LEAST_ARENA: u64 = 1 << 20;
/// A list of several depths keeps three layers, and a fourth is room for their tags and for gaps.
const MOST_LAYERS_HELD: u64 = 4;

/// What follows from a board's geometry, in bytes before packing.
#[derive(Clone, Copy, Debug)]
pub(super) struct DenseNeeds {
    pub shards: usize,
    /// A bit for every state.
    pub array: u64,
    /// Two layers in a row.
    pub two_layers: u64,
    /// The busiest rank's part of the larger of them.
    pub rank_layer: u64,
    /// The same, while layers are being listed.
    listed_layer: u64,
    /// The memory that is needed in any case.
    fixed: u64,
    /// The frames that cross into the largest shard, if they come from other ranks.
    traded: u64,
    /// All the frames that it is made from.
    shard_inputs: u64,
    /// What a rank receives in a layer.
    pub traffic: u64,
}

impl DenseNeeds {
    pub fn new(geometry: &Geometry, ranks: usize) -> DenseNeeds {
        // Of so many words, for so many slots.
        let bytes = |words: usize, slots: usize| (words * slots * geometry.word_bytes()) as u64;
        let crossing = geometry.crossing_sources();
        let rank_words = geometry.most_words_of_a_rank(ranks);
        let shard_words = geometry.most_words_of_a_shard();
        let other_ranks = ranks as u64 - 1;
        DenseNeeds {
            shards: geometry.shards.len(),
            array: bytes(geometry.supply.sequences(), geometry.cells()),
            two_layers: bytes(geometry.supply.sequences(), geometry.working_slots_of_two()),
            rank_layer: bytes(rank_words, geometry.working_slots()),
            listed_layer: bytes(rank_words, geometry.most_slots()),
            fixed: BASE_MEMORY + geometry.bookkeeping_bytes() as u64,
            traded: bytes(shard_words, crossing) * other_ranks.min(1),
            shard_inputs: bytes(shard_words, geometry.working_slots() + crossing),
            traffic: bytes(rank_words, crossing) / ranks as u64 * other_ranks,
        }
    }

    /// The copies that a shard under way may have to be given.
    fn staging(self, has_folder: bool) -> u64 {
        if has_folder {
            self.shard_inputs
        } else {
            self.traded
        }
    }

    /// The memory with one worker, one shard at a time, and nothing kept.
    pub fn least_memory(self, has_folder: bool) -> u64 {
        self.fixed + self.staging(has_folder)
    }

    /// Shares out `memory`, for up to so many `threads`. The slabs get whatever is left.
    pub fn allot(self, memory: u64, threads: usize, has_folder: bool) -> Allotment {
        let room = memory.saturating_sub(self.least_memory(has_folder));
        let more_workers = room / WORKERS_PART / WORKER_MEMORY;
        let workers = threads.min(1 + more_workers as usize);
        let more_shards = (room / STAGING_PART).checked_div(self.staging(has_folder));
        let most_shards = more_shards.map_or(usize::MAX, |more| 1 + more as usize);
        let mut allotment = Allotment {
            memory,
            arena: 0,
            workers,
            shards_at_once: most_shards.min(FEWEST_SHARDS_AT_ONCE + workers / WORKERS_PER_SHARD),
            is_disk_short: false,
        };
        let left = memory.saturating_sub(self.overhead(allotment, has_folder));
        allotment.arena = LEAST_ARENA + left.min(MOST_LAYERS_HELD * self.listed_layer);
        allotment
    }

    /// The memory that an allotment takes apart from its slabs.
    pub fn overhead(self, allotment: Allotment, has_folder: bool) -> u64 {
        let workers = (allotment.workers as u64 - 1) * WORKER_MEMORY;
        let staging = allotment.shards_at_once as u64 * self.staging(has_folder);
        self.fixed + workers + staging
    }
}
