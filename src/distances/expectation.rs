//! The memory, disk and time that a dense count is likely to take.

use super::{
    dense::Allotment,
    needs::DenseNeeds,
    outlook::{Outlook, ZSTD_SHARE},
};
use crate::machine::Resources;
use std::time::Duration;

/// Checkpoints take at most about a tenth of the run.
pub(super) const CHECKPOINT_RATIO: f64 = 10.0;
/// So about one layer in this many is saved, of those that memory holds.
const LAYERS_PER_CHECKPOINT: f64 = 20.0;
/// While one layer gives way to the next, the two take the room of the larger, and this share of it
/// for the frames that cross between shards, and the room of so many shards that are under way.
const CROSSING_SHARE: f64 = 0.03;
const SHARDS_HELD_TWICE: f64 = 3.0;
/// The speeds that a time is worked out for, in bytes a second: a thread's, on a layer before it is
/// packed, and a disk's.
const THREAD_SPEED: f64 = 1.5e9;
const DISK_SPEED: f64 = 300e6;

/// What a count is likely to take, going by the boards that have been counted. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expectation {
    /// The most memory used by a rank.
    pub memory: u64,
    /// The most disk used by all ranks together.
    pub peak_disk: u64,
    /// All that they write.
    pub written: u64,
    /// From the start, on recent cores and a disk that writes 300 MB a second for each rank. On
    /// another machine it may be out by a factor of two or more.
    pub time: Duration,
}

/// The sizes of a count in which nothing packs.
pub(super) struct WorstCase {
    pub memory: u64,
    pub peak_disk: u64,
    pub written: u64,
}

/// All that a dense count's cost depends on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospect {
    pub needs: DenseNeeds,
    pub outlook: Outlook,
    /// Each rank's.
    pub resources: Resources,
    pub ranks: usize,
    pub has_folder: bool,
}

impl Prospect {
    pub fn allotment(self) -> Allotment {
        let resources = self.resources;
        self.needs
            .allot(resources.memory(), resources.threads(), self.has_folder)
    }

    /// The room that a rank needs for a layer that packs into some share.
    fn room_for(self, share: f64) -> u64 {
        let shards = self.needs.shards.div_ceil(self.ranks) as f64;
        let held_twice = (CROSSING_SHARE + SHARDS_HELD_TWICE / shards).min(1.0);
        ((1.0 + held_twice) * share * self.needs.rank_layer as f64) as u64
    }

    /// What a rank spills of such a layer.
    fn spilled(self, share: f64) -> u64 {
        self.room_for(share).saturating_sub(self.allotment().arena)
    }

    pub fn spills(self) -> bool {
        self.has_folder && self.spilled(self.outlook.widest()) > 0
    }

    /// The memory below which it cannot run, if its layers take a `share` of what is expected.
    pub fn least_memory(self, share: f64) -> u64 {
        let slabs = if self.has_folder {
            0
        } else {
            self.room_for(share * self.outlook.widest())
        };
        self.needs.least_memory(self.has_folder) + slabs
    }

    /// The widest layer, compressed, and what all ranks spill of it.
    fn widest_on_disk(self) -> (f64, f64) {
        let share = self.outlook.widest();
        let layer = share * self.needs.two_layers as f64 / 2.0;
        let spilled = self.spilled(share) as f64 * self.ranks as f64;
        (ZSTD_SHARE * layer, spilled.min(layer))
    }

    /// The disk for one checkpoint, and for the next layer's spills if they are compressed too.
    pub fn least_disk(self) -> u64 {
        let (checkpoint, spilled) = self.widest_on_disk();
        (checkpoint + ZSTD_SHARE * spilled) as u64
    }

    /// The most memory used, if the slabs would take so much.
    fn memory(self, slabs: u64) -> u64 {
        let overhead = self.needs.overhead(self.allotment(), self.has_folder);
        if self.has_folder {
            (overhead + slabs).min(overhead.max(self.resources.memory()))
        } else {
            overhead + slabs
        }
    }

    pub fn worst_case(self) -> WorstCase {
        let both_layers = 2 * self.needs.rank_layer;
        let mut worst = WorstCase {
            memory: self.memory(both_layers),
            peak_disk: 0,
            written: 0,
        };
        if self.has_folder {
            let layers = self.outlook.layers();
            let written_layers = match self.spilled(1.0) {
                0 => (layers as f64 / LAYERS_PER_CHECKPOINT).ceil() as u64,
                _ => layers,
            };
            worst.peak_disk = self.needs.two_layers;
            worst.written = written_layers * self.needs.two_layers / 2;
        }
        worst
    }

    pub fn expectation(self) -> Expectation {
        let speed = THREAD_SPEED * self.allotment().workers as f64;
        let working = self.outlook.work() * self.needs.rank_layer as f64 / speed;
        let mut expected = Expectation {
            memory: self.memory(self.room_for(self.outlook.widest())),
            peak_disk: 0,
            written: 0,
            time: Duration::from_secs_f64(working),
        };
        if !self.has_folder {
            return expected;
        }
        let sizes = || self.outlook.packed_sizes();
        let packed = sizes().sum::<f64>() * self.needs.rank_layer as f64;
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
