//! Collects the batches of one shard: in memory while that has room, and else in the shard's file.

use super::{
    chunk::{Batch, Chunk},
    files::ShardName,
    fill::Fill,
    layer::{HeldShard, Layer},
    rank_state::RankState,
    shard_file::{Encoder, ShardWriter},
};
use crate::{
    error::{Detail, Result},
    machine::{into_inner, lock},
    store::Syncer,
};
use std::sync::{Arc, Mutex};

/// A layer of this size, before packing, may stay in the cache until the next one reads it.
const CACHED_BYTES: u64 = 16 << 20;

/// One rank's shard of a layer, whole.
pub(crate) struct BuiltShard<'a> {
    shard: usize,
    fills: Vec<Fill>,
    states: u64,
    held: HeldShard<'a>,
}

impl<'a> BuiltShard<'a> {
    /// Becomes part of its layer, and returns the states in it.
    pub fn join(self, shared: &RankState, layer: &mut Layer<'a>) -> u64 {
        let frames = shared.geometry.frames(self.shard, layer.depth);
        layer.fills_mut()[frames].copy_from_slice(&self.fills);
        layer.shards[self.shard] = self.held;
        self.states
    }
}

/// Builds one shard. Any thread may add a batch, in any order.
pub(crate) struct ShardBuilder<'a, 's> {
    shared: &'a RankState<'a>,
    syncer: &'s Syncer,
    name: ShardName,
    made: Mutex<BuiltShard<'a>>,
    /// The shard's file, from the first spill on.
    writer: Mutex<Option<ShardWriter<'a>>>,
}

impl<'a, 's> ShardBuilder<'a, 's> {
    pub fn new(shared: &'a RankState, syncer: &'s Syncer, name: ShardName) -> Self {
        let frames = shared.geometry.frames(name.shard, name.depth);
        let made = BuiltShard {
            shard: name.shard,
            fills: vec![Fill::Empty; frames.len()],
            states: 0,
            held: HeldShard::default(),
        };
        ShardBuilder {
            shared,
            syncer,
            name,
            made: Mutex::new(made),
            writer: Mutex::new(None),
        }
    }

    pub fn add(&self, batch: &Batch, encoder: &mut Encoder) -> Result<()> {
        let geometry = self.shared.geometry;
        let is_cached = geometry.states(self.name.depth) / u64::from(u8::BITS) <= CACHED_BYTES;
        let mut kept = Vec::new();
        for (slot, open) in batch.chunks.iter().enumerate() {
            if open.is_empty() {
                continue;
            }
            match Chunk::keep(&self.shared.arena, batch.groups.clone(), open, is_cached) {
                Some(chunk) => kept.push((slot, Arc::new(chunk))),
                None => self.spill(batch, slot, encoder)?,
            }
        }

        let first_frame = geometry.frames(self.name.shard, self.name.depth).start;
        let frames = batch.frames();
        let made = &mut *lock(&self.made);
        made.fills[frames.start - first_frame..][..frames.len()].copy_from_slice(&batch.fills);
        made.states += batch.states;
        for (slot, chunk) in kept {
            made.held.chunks.resize_with(batch.chunks.len(), Vec::new);
            made.held.chunks[slot].push(chunk);
        }
        Ok(())
    }

    fn spill(&self, batch: &Batch, slot: usize, encoder: &mut Encoder) -> Result<()> {
        let shared = self.shared;
        let Some(files) = &shared.files else {
            return Err(From::from(Detail::LayerNeedsMemory {
                depth: self.name.depth,
                allowed: shared.allocation.memory,
                could_spill: true,
            }));
        };
        // A thread's time is better spent on zstd than on waiting for the disk.
        let compresses = shared.allocation.is_disk_short || self.syncer.is_behind();
        let frames = batch.chunks[slot].frames(batch.groups.clone());
        let numbered = frames.map(|(group, units)| (group * batch.chunks.len() + slot, units));
        encoder.encode(numbered, compresses)?;
        let writer = &mut *lock(&self.writer);
        let writer = match writer {
            Some(writer) => writer,
            none => none.insert(ShardWriter::create(files, shared.geometry, self.name)?),
        };
        writer.append(encoder)
    }

    /// Completes the shard, once every batch has been added.
    pub fn finish(self) -> Result<BuiltShard<'a>> {
        let mut made = into_inner(self.made);
        for chunks in &mut made.held.chunks {
            chunks.sort_unstable_by_key(|chunk| chunk.groups.start);
        }
        if let Some(writer) = into_inner(self.writer) {
            made.held.checksum = Some(writer.finish(&made.fills, self.syncer)?);
        }
        Ok(made)
    }
}
