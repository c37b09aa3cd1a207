//! A layer, as one rank holds it.

use super::{
    chunk::Chunk,
    files::{FileKind, ShardName},
    fill::Fill,
    indexed_file::ShardChecksum,
};
use crate::distances::{communicator::Communicator, dense::layout::geometry::Geometry};
use std::{iter::repeat_n, sync::Arc};

/// The fills that ranks share in one message.
const FILLS_AT_ONCE: usize = 1 << 20;

/// Where a shard's partial frames are: each is in one of the chunks, or else in the file.
#[derive(Default)]
pub(crate) struct HeldShard<'a> {
    /// The chunks of each slot, ascending. The shards that are being made share them.
    pub chunks: Vec<Vec<Arc<Chunk<'a>>>>,
    /// The checksum of the shard's file, if it has one.
    pub checksum: Option<ShardChecksum>,
}

impl<'a> HeldShard<'a> {
    /// The chunk that has a frame, if memory keeps it.
    pub fn chunk(&self, group: usize, slot: usize) -> Option<&Arc<Chunk<'a>>> {
        let chunks = self.chunks.get(slot)?;
        let index = chunks.partition_point(|chunk| chunk.groups.end <= group);
        chunks
            .get(index)
            .filter(|chunk| chunk.groups.start <= group)
    }

    pub fn bytes_in_memory(&self) -> u64 {
        let chunks = self.chunks.iter().flatten();
        chunks.map(|chunk| size_of_val(&*chunk.units) as u64).sum()
    }
}

pub(crate) struct Layer<'a> {
    pub depth: usize,
    /// The fill of each frame, on every rank. Padded, so that they can be sent as 64-bit numbers.
    pub fills: Arc<[Fill]>,
    /// The shards of other ranks hold nothing.
    pub shards: Vec<HeldShard<'a>>,
    pub kind: FileKind,
    /// Whether its files are a checkpoint, and so must stay when it has been used.
    pub is_checkpoint: bool,
}

impl Layer<'_> {
    /// A layer whose frames are all empty, or all full.
    pub fn uniform(geometry: &Geometry, depth: usize, kind: FileKind, fill: Fill) -> Self {
        let frames = geometry.group_count() * geometry.slots(depth);
        let shards = geometry.shards.iter().map(|_| HeldShard::default());
        Layer {
            depth,
            fills: repeat_n(fill, frames.next_multiple_of(size_of::<u64>())).collect(),
            shards: shards.collect(),
            kind,
            is_checkpoint: false,
        }
    }

    pub fn name(&self, shard: usize) -> ShardName {
        ShardName {
            kind: self.kind,
            depth: self.depth,
            shard,
        }
    }

    /// The workers share the fills only while the next layer is made.
    pub fn fills_mut(&mut self) -> &mut [Fill] {
        Arc::make_mut(&mut self.fills)
    }

    pub fn is_partial(&self, frame: usize) -> bool {
        self.fills[frame] == Fill::Partial
    }

    /// The `frames` that are stored.
    pub fn partial_among(&self, frames: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let frames = frames.into_iter();
        frames.filter(|&frame| self.is_partial(frame)).collect()
    }

    /// Tells every rank the fills that each has set for its own shards. The rest are zeros, so a
    /// sum joins them.
    pub fn share_fills(&mut self, exchange: &dyn Communicator) {
        if exchange.ranks() == 1 {
            return;
        }
        for fills in self.fills_mut().chunks_mut(FILLS_AT_ONCE) {
            let mut numbers: Vec<u64> = bytemuck::pod_collect_to_vec(fills);
            exchange.sum(&mut numbers);
            for (fill, &number) in fills.iter_mut().zip(bytemuck::cast_slice(&numbers)) {
                *fill = Fill::from_number(number);
            }
        }
    }
}
