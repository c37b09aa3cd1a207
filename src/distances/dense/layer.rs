//! A layer, as one rank holds it.

use super::{
    files::{FileKind, ShardName},
    fill::Fill,
    geometry::Geometry,
    indexed_file::Seal,
    slab::Slab,
};
use crate::distances::exchange::Exchange;
use std::{iter::repeat_n, sync::Arc};

/// The fills that ranks share in one message.
const FILLS_AT_ONCE: usize = 1 << 20;

/// Where a shard's partial frames are: each is in one of the slabs, or else in the file.
#[derive(Default)]
pub(super) struct HeldShard<'a> {
    /// For each slot that has any, ascending. The shards that are being made share them.
    pub slabs: Vec<Vec<Arc<Slab<'a>>>>,
    /// That of its file, if it has one.
    pub seal: Option<Seal>,
}

impl<'a> HeldShard<'a> {
    /// The slab that has a frame, if memory keeps it.
    pub fn slab(&self, group: usize, slot: usize) -> Option<&Arc<Slab<'a>>> {
        let slabs = self.slabs.get(slot)?;
        let index = slabs.partition_point(|slab| slab.groups.end <= group);
        slabs.get(index).filter(|slab| slab.groups.start <= group)
    }

    pub fn bytes_in_memory(&self) -> u64 {
        let slabs = self.slabs.iter().flatten();
        slabs.map(|slab| size_of_val(&*slab.units) as u64).sum()
    }
}

pub(super) struct Layer<'a> {
    pub depth: usize,
    /// For each frame, of every rank. Padded, so that they can be sent as 64-bit numbers.
    pub fills: Arc<[Fill]>,
    /// For each shard. Those of other ranks hold nothing.
    pub shards: Vec<HeldShard<'a>>,
    pub kind: FileKind,
    /// Whether its files are a checkpoint, and so must stay when it has been used.
    pub is_vouched: bool,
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
            is_vouched: false,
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

    /// Those of some `frames` that are stored.
    pub fn partial_among(&self, frames: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let frames = frames.into_iter();
        frames.filter(|&frame| self.is_partial(frame)).collect()
    }

    /// Tells every rank the fills that each has set for its own shards. The rest are zeros, so a
    /// sum joins them.
    pub fn share_fills(&mut self, exchange: &dyn Exchange) {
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
