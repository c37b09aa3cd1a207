//! The state that the threads of one rank share.

use super::{files::Files, layer::Layer, shard_file::ShardReader};
use crate::{
    control::Control,
    distances::dense::layout::{geometry::Geometry, schedule::Schedule},
    error::Result,
    machine::{Kernel, Pool},
    store::{Arena, Syncer},
};

/// How a rank divides its memory and its threads.
#[derive(Clone, Copy, Debug)]
pub(in crate::distances) struct Allocation {
    /// All the bytes that it may use.
    pub memory: u64,
    /// The bytes of `memory` that packed chunks may take.
    pub arena: u64,
    /// The threads that make batches.
    pub workers: usize,
    /// The shards that are under way at once. With two, one is read while the other is made.
    pub shards_at_once: usize,
    /// Whether spills are compressed even while the disk keeps up.
    pub is_disk_short: bool,
}

pub(crate) struct RankState<'a> {
    pub geometry: &'a Geometry,
    pub schedule: Schedule,
    pub kernel: Kernel,
    pub allocation: Allocation,
    pub arena: Arena,
    pub files: Option<Files<'a>>,
    pub workers: &'a Pool,
    /// The threads that read frames ahead of the workers, if there are files.
    pub readers: Option<Pool>,
    pub control: &'a Control,
}

impl RankState<'_> {
    /// The folder, for work that only arises where there is one.
    pub fn files(&self) -> &Files<'_> {
        let files = self.files.as_ref();
        files.expect("without a folder nothing is spilled or saved")
    }

    /// A shard's file, if it has one.
    pub fn open(&self, layer: &Layer, shard: usize) -> Result<Option<ShardReader<'_>>> {
        let open =
            |checksum| ShardReader::open(self.files(), self.geometry, layer.name(shard), checksum);
        layer.shards[shard].checksum.map(open).transpose()
    }

    /// Does some work that may write files, and waits until they are synced.
    pub fn writing<T>(&self, work: impl FnOnce(&Syncer) -> Result<T>) -> Result<T> {
        let threads = match self.files {
            Some(_) => self.allocation.shards_at_once,
            None => 0,
        };
        Syncer::during(threads, work)
    }

    /// Removes the file of a shard that has been used up, unless a checkpoint needs it.
    pub fn remove_spill(&self, layer: &mut Layer, shard: usize) -> Result<()> {
        if layer.is_checkpoint || layer.shards[shard].checksum.take().is_none() {
            return Ok(());
        }
        self.files()
            .directory
            .remove(&layer.name(shard).to_string())
    }

    /// Frees whatever is left of a layer.
    pub fn discard(&self, mut layer: Layer) -> Result<()> {
        let mut own = self.schedule.own().iter();
        own.try_for_each(|&shard| self.remove_spill(&mut layer, shard))
    }
}
