//! The memory, disk and time of a dense count, and how a rank divides its memory.
//!
//! The sizes before packing follow from the geometry. The packed sizes are modelled on the boards
//! that have been counted: early layers are nearly empty and late ones nearly full, and both pack
//! into almost nothing. In between, a layer's packed size follows a bell curve, and so does the
//! work of making it.

use super::{layout::geometry::Geometry, storage::rank_state::Allocation};
use crate::{
    distances::options::DistanceOptions,
    machine::Resources,
    puzzle::{Metric, Size},
};
use std::time::Duration;

/// The memory of the process with one worker, apart from the layers.
pub(crate) const BASE_MEMORY: u64 = 12 << 20;
/// The memory of each further worker: a batch, two frames, and zstd's context.
const WORKER_MEMORY: u64 = 3 << 20;
/// The workers take at most this part of the memory that is left, and the shards under way this.
const WORKERS_PART: u64 = 4;
const STAGING_PART: u64 = 2;
/// Every rank has one shard under way and the next being read, and one more for so many workers.
const MIN_SHARDS_AT_ONCE: usize = 2;
const WORKERS_PER_SHARD: usize = 16;
/// The base memory includes so much for chunks, which holds the layers of the smallest boards.
const MIN_ARENA: u64 = 1 << 20;
/// A list of several depths keeps three layers, and a fourth is room for their tags and for gaps.
const MAX_LAYERS_HELD: u64 = 4;

/// Checkpoints take at most about a tenth of the run.
pub(crate) const CHECKPOINT_RATIO: f64 = 10.0;
/// So about one layer in this many is saved, of those that memory holds.
const LAYERS_PER_CHECKPOINT: f64 = 20.0;
/// While one layer gives way to the next, the two take the room of the larger, and this share of it
/// for the frames that cross between shards, and the room of so many shards that are under way.
const CROSSING_SHARE: f64 = 0.03;
const SHARDS_HELD_TWICE: f64 = 3.0;
/// The speeds that a time is worked out for, in bytes a second: a thread's, on a layer before it is
/// packed, a disk's, and that of a rank's network link.
const THREAD_SPEED: f64 = 1.5e9;
const DISK_SPEED: f64 = 300e6;
const NETWORK_SPEED: f64 = 1e9;

/// The depth of the layer that packs worst, as a share of the radius, in each metric.
const SINGLE_TILE_WIDEST: f64 = 0.59;
const MULTI_TILE_WIDEST: f64 = 0.65;
/// The standard deviation of the packed sizes' curve, as a share of the radius.
const SIZE_SPREAD: f64 = 0.09;
/// The standard deviation of the work's curve.
const WORK_SPREAD: f64 = 0.13;
/// The share of the packed size that zstd leaves.
const ZSTD_SHARE: f64 = 0.6;
/// A partial goal's radius is about this times the square root of its tiles, times the longer side
/// and half the shorter. That is within 15% for the published counts.
const PARTIAL_RADIUS_FACTOR: f64 = 4.8;
/// The share of its size that a partial goal's widest layer packs into.
const PARTIAL_PACKING: f64 = 0.6;

/// A board whose count takes long enough to plan.
#[derive(Clone, Copy, Debug)]
struct KnownBoard {
    /// The shorter side, and the longer.
    sides: [usize; 2],
    /// The published radius from a corner.
    radius: usize,
    /// The share of its size that the widest layer packs into.
    packing: f64,
}

impl KnownBoard {
    /// For a goal that has so many `tiles` outside its background.
    fn for_partial_goal(size: Size, tiles: usize) -> KnownBoard {
        let longer = size.longer_side();
        let shorter = size.cells() / longer;
        let span = longer as f64 + shorter as f64 / 2.0;
        KnownBoard {
            sides: [shorter, longer],
            radius: (PARTIAL_RADIUS_FACTOR * (tiles.max(1) as f64).sqrt() * span) as usize,
            packing: PARTIAL_PACKING,
        }
    }

    fn of(size: Size, metric: Metric) -> Option<KnownBoard> {
        let longer = size.longer_side();
        let sides = [size.cells() / longer, longer];
        let known_boards = match metric {
            Metric::SingleTile => SINGLE_TILE_BOARDS,
            Metric::MultiTile => MULTI_TILE_BOARDS,
        };
        known_boards.into_iter().find(|known| known.sides == sides)
    }
}

/// The greatest distance from a goal whose blank is in a corner, for the sizes of 12 to 16 cells.
pub(crate) fn corner_radius(size: Size, metric: Metric) -> Option<usize> {
    KnownBoard::of(size, metric).map(|known| known.radius)
}

/// The packing is measured, but for sixteen cells, where it carries on the others' trend.
#[rustfmt::skip]
const SINGLE_TILE_BOARDS: [KnownBoard; 6] = [
    KnownBoard { sides: [2, 6], radius: 80, packing: 0.60 },
    KnownBoard { sides: [3, 4], radius: 53, packing: 0.87 },
    KnownBoard { sides: [2, 7], radius: 108, packing: 0.46 },
    KnownBoard { sides: [3, 5], radius: 84, packing: 0.64 },
    KnownBoard { sides: [2, 8], radius: 140, packing: 0.37 },
    KnownBoard { sides: [4, 4], radius: 80, packing: 0.72 },
];

/// The packing is measured up to fourteen cells, and the 2x6's radius. The rest of the packing, and
/// the 2x8's radius, carry on the trend.
#[rustfmt::skip]
const MULTI_TILE_BOARDS: [KnownBoard; 6] = [
    KnownBoard { sides: [2, 6], radius: 41, packing: 1.01 },
    KnownBoard { sides: [3, 4], radius: 33, packing: 1.01 },
    KnownBoard { sides: [2, 7], radius: 52, packing: 0.97 },
    KnownBoard { sides: [3, 5], radius: 44, packing: 0.98 },
    KnownBoard { sides: [2, 8], radius: 64, packing: 0.93 },
    KnownBoard { sides: [4, 4], radius: 43, packing: 0.98 },
];

/// The likely needs of a count, going by the boards that have been counted. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expectation {
    /// The most memory used by a rank.
    pub memory: u64,
    /// The most disk used by all ranks together.
    pub peak_disk: u64,
    /// The bytes that all ranks write.
    pub written: u64,
    /// The time from the start, on recent cores. Each rank is taken to have a disk that writes
    /// 300 MB a second, and a network that brings 1 GB. On another machine the time may be out by a
    /// factor of two or more.
    pub time: Duration,
    /// The part of that time that goes into receiving from other ranks.
    pub network_time: Duration,
}

/// All that a dense count's cost depends on. Sizes are in bytes before packing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DenseCost {
    /// The threads and memory of each rank.
    resources: Resources,
    ranks: usize,
    pub has_folder: bool,
    pub shards: usize,
    /// The size of a bit for every state.
    pub array: u64,
    /// The size of two layers in a row.
    two_layers: u64,
    /// The busiest rank's part of the larger layer.
    rank_layer: u64,
    /// The size of the rank's part while layers are being listed.
    listed_layer: u64,
    /// The memory that is needed in any case.
    fixed: u64,
    /// The frames that come from other ranks into the largest shard.
    received: u64,
    /// All the frames that the largest shard is made from.
    shard_inputs: u64,
    /// The bytes that a rank receives in one layer.
    pub traffic: u64,
    radius: usize,
    /// The share of its size that the widest layer packs into.
    packing: f64,
    /// The depth of the widest layer, as a share of the radius.
    widest_depth: f64,
    last_depth: usize,
}

impl DenseCost {
    pub fn new(
        geometry: &Geometry,
        options: &DistanceOptions,
        resources: Resources,
        ranks: usize,
    ) -> DenseCost {
        let size = geometry.size;
        let widest_depth = match options.metric {
            Metric::SingleTile => SINGLE_TILE_WIDEST,
            Metric::MultiTile => MULTI_TILE_WIDEST,
        };
        let known = match &geometry.partial {
            Some(_) => Some(KnownBoard::for_partial_goal(size, geometry.tiles)),
            None => KnownBoard::of(size, options.metric),
        };
        let radius = known.map_or(size.cells() * size.longer_side(), |known| known.radius);

        let bytes = |words: usize, slots: usize| (words * slots * geometry.word_bytes()) as u64;
        let crossing = geometry.crossing_sources();
        let rank_words = geometry.most_words_of_a_rank(ranks);
        let shard_words = geometry.most_words_of_a_shard();
        let other_ranks = ranks as u64 - 1;
        DenseCost {
            resources,
            ranks,
            has_folder: options.dir.is_some(),
            shards: geometry.shards.len(),
            array: bytes(geometry.words(), geometry.cells()),
            two_layers: bytes(geometry.words(), geometry.working_slots_of_two()),
            rank_layer: bytes(rank_words, geometry.working_slots()),
            listed_layer: bytes(rank_words, geometry.most_slots()),
            fixed: BASE_MEMORY + geometry.bookkeeping_bytes() as u64,
            received: bytes(shard_words, crossing) * other_ranks.min(1),
            shard_inputs: bytes(shard_words, geometry.working_slots() + crossing),
            traffic: bytes(rank_words, crossing) / ranks as u64 * other_ranks,
            radius,
            packing: known.map_or(1.0, |known| known.packing),
            widest_depth,
            last_depth: options.max_depth.map_or(radius, |depth| depth.min(radius)),
        }
    }

    /// For each layer, the height of a bell curve that is 1 at the widest.
    fn bell_curve(self, spread: f64) -> impl Iterator<Item = f64> {
        (0..=self.last_depth).map(move |depth| {
            let deviations = (depth as f64 / self.radius as f64 - self.widest_depth) / spread;
            (-deviations.powi(2) / 2.0).exp()
        })
    }

    /// Each layer's packed size, as a share of its size before packing.
    fn packed_sizes(self) -> impl Iterator<Item = f64> {
        self.bell_curve(SIZE_SPREAD)
            .map(move |height| height * self.packing)
    }

    /// The share of all states that are at a `depth`, if they follow the packed sizes' curve.
    pub fn share_at(self, depth: usize) -> f64 {
        let whole = DenseCost {
            last_depth: self.radius,
            ..self
        };
        let curve = || whole.bell_curve(SIZE_SPREAD);
        curve().nth(depth).unwrap_or(0.0) / curve().sum::<f64>()
    }

    fn widest(self) -> f64 {
        self.packed_sizes().fold(0.0, f64::max)
    }

    /// The memory for the copies of frames that a shard under way may need.
    fn staging(self) -> u64 {
        if self.has_folder {
            self.shard_inputs
        } else {
            self.received
        }
    }

    /// Divides a rank's memory among its threads and shards. The chunks get whatever is left.
    pub fn allocation(self) -> Allocation {
        let memory = self.resources.memory();
        let room = memory.saturating_sub(self.fixed + self.staging());
        let more_workers = room / WORKERS_PART / WORKER_MEMORY;
        let workers = self.resources.threads().min(1 + more_workers as usize);
        let more_shards = (room / STAGING_PART).checked_div(self.staging());
        let most_shards = more_shards.map_or(usize::MAX, |more| 1 + more as usize);
        let mut allocation = Allocation {
            memory,
            arena: 0,
            workers,
            shards_at_once: most_shards.min(MIN_SHARDS_AT_ONCE + workers / WORKERS_PER_SHARD),
            is_disk_short: false,
        };
        let left = memory.saturating_sub(self.overhead(allocation));
        allocation.arena = MIN_ARENA + left.min(MAX_LAYERS_HELD * self.listed_layer);
        allocation
    }

    /// The memory that an allotment takes apart from its chunks.
    fn overhead(self, allocation: Allocation) -> u64 {
        let workers = (allocation.workers as u64 - 1) * WORKER_MEMORY;
        let staging = allocation.shards_at_once as u64 * self.staging();
        self.fixed + workers + staging
    }

    /// The room that a rank needs for a layer that packs into some share.
    fn room_for(self, share: f64) -> u64 {
        let shards = self.shards.div_ceil(self.ranks) as f64;
        let held_twice = (CROSSING_SHARE + SHARDS_HELD_TWICE / shards).min(1.0);
        ((1.0 + held_twice) * share * self.rank_layer as f64) as u64
    }

    /// The bytes that a rank spills of a layer that packs into some share.
    fn spilled(self, share: f64) -> u64 {
        self.room_for(share).saturating_sub(self.allocation().arena)
    }

    pub fn spills(self) -> bool {
        self.has_folder && self.spilled(self.widest()) > 0
    }

    /// The memory below which it cannot run, if its layers take a `share` of what is expected.
    pub fn least_memory(self, share: f64) -> u64 {
        let chunks = if self.has_folder {
            0
        } else {
            self.room_for(share * self.widest())
        };
        self.fixed + self.staging() + chunks
    }

    /// The widest layer, compressed, and what all ranks spill of it.
    fn widest_on_disk(self) -> (f64, f64) {
        let share = self.widest();
        let layer = share * self.two_layers as f64 / 2.0;
        let spilled = self.spilled(share) as f64 * self.ranks as f64;
        (ZSTD_SHARE * layer, spilled.min(layer))
    }

    /// The disk for one checkpoint, and for the next layer's spills if they are compressed too.
    pub fn least_disk(self) -> u64 {
        let (checkpoint, spilled) = self.widest_on_disk();
        (checkpoint + ZSTD_SHARE * spilled) as u64
    }

    /// The most memory used, if the chunks would take so much.
    fn memory(self, chunks: u64) -> u64 {
        let overhead = self.overhead(self.allocation());
        if self.has_folder {
            (overhead + chunks).min(overhead.max(self.resources.memory()))
        } else {
            overhead + chunks
        }
    }

    /// The most memory used if nothing packs.
    pub fn worst_memory(self) -> u64 {
        self.memory(2 * self.rank_layer)
    }

    /// The most disk used if nothing packs.
    pub fn worst_disk(self) -> u64 {
        if self.has_folder { self.two_layers } else { 0 }
    }

    /// The bytes written if nothing packs.
    pub fn worst_written(self) -> u64 {
        let written_layers = match self.spilled(1.0) {
            0 => (self.last_depth as f64 / LAYERS_PER_CHECKPOINT).ceil() as u64,
            _ => self.last_depth as u64,
        };
        written_layers * self.worst_disk() / 2
    }

    pub fn expectation(self) -> Expectation {
        let speed = THREAD_SPEED * self.allocation().workers as f64;
        let working = self.bell_curve(WORK_SPREAD).sum::<f64>() * self.rank_layer as f64 / speed;
        let received = self.packed_sizes().sum::<f64>() * self.traffic as f64;
        let network_time = Duration::from_secs_f64(received / NETWORK_SPEED);
        let mut expected = Expectation {
            memory: self.memory(self.room_for(self.widest())),
            peak_disk: 0,
            written: 0,
            time: Duration::from_secs_f64(working) + network_time,
            network_time,
        };
        if !self.has_folder {
            return expected;
        }
        let sizes = || self.packed_sizes();
        let packed = sizes().sum::<f64>() * self.rank_layer as f64;
        let spilled = packed.min(sizes().map(|share| self.spilled(share)).sum::<u64>() as f64);
        let saved = ZSTD_SHARE * (packed - spilled) / LAYERS_PER_CHECKPOINT;
        let written = spilled + saved;
        // One checkpoint stays until the next is whole, and each has its layer's spills as they
        // are.
        let (checkpoint, widest_spill) = self.widest_on_disk();
        expected.peak_disk = (2.0 * (checkpoint + (1.0 - ZSTD_SHARE) * widest_spill)) as u64;
        expected.written = written as u64 * self.ranks as u64;
        expected.time += Duration::from_secs_f64(written / DISK_SPEED);
        expected
    }
}
