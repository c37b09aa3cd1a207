//! Collects the bundles of one shard: in memory while that has room, and else in the shard's file.

use super::{
    bundle::Bundle,
    files::ShardName,
    fill::Fill,
    layer::{HeldShard, Layer},
    shard_file::{Encoder, ShardWriter},
    slab::Slab,
    team::Team,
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
pub(super) struct MadeShard<'a> {
    shard: usize,
    fills: Vec<Fill>,
    states: u64,
    held: HeldShard<'a>,
}

impl<'a> MadeShard<'a> {
    /// Becomes part of its layer, and returns the states in it.
    pub fn join(self, team: &Team, layer: &mut Layer<'a>) -> u64 {
        let frames = team.geometry.frames(self.shard, layer.depth);
        layer.fills_mut()[frames].copy_from_slice(&self.fills);
        layer.shards[self.shard] = self.held;
        self.states
    }
}

/// Any thread may add a bundle, in any order.
pub(super) struct ShardMaker<'a, 's> {
    team: &'a Team<'a>,
    syncer: &'s Syncer,
    name: ShardName,
    made: Mutex<MadeShard<'a>>,
    /// From the first spill on.
    writer: Mutex<Option<ShardWriter<'a>>>,
}

impl<'a, 's> ShardMaker<'a, 's> {
    pub fn new(team: &'a Team, syncer: &'s Syncer, name: ShardName) -> Self {
        let frames = team.geometry.frames(name.shard, name.depth);
        let made = MadeShard {
            shard: name.shard,
            fills: vec![Fill::Empty; frames.len()],
            states: 0,
            held: HeldShard::default(),
        };
        ShardMaker {
            team,
            syncer,
            name,
            made: Mutex::new(made),
            writer: Mutex::new(None),
        }
    }

    pub fn add(&self, bundle: &Bundle, encoder: &mut Encoder) -> Result<()> {
        let geometry = self.team.geometry;
        let is_cached = geometry.states(self.name.depth) / u64::from(u8::BITS) <= CACHED_BYTES;
        let mut kept = Vec::new();
        for (slot, open) in bundle.slabs.iter().enumerate() {
            if open.is_empty() {
                continue;
            }
            match Slab::keep(&self.team.arena, bundle.groups.clone(), open, is_cached) {
                Some(slab) => kept.push((slot, Arc::new(slab))),
                None => self.spill(bundle, slot, encoder)?,
            }
        }

        let first_frame = geometry.frames(self.name.shard, self.name.depth).start;
        let frames = bundle.frames();
        let made = &mut *lock(&self.made);
        made.fills[frames.start - first_frame..][..frames.len()].copy_from_slice(&bundle.fills);
        made.states += bundle.states;
        for (slot, slab) in kept {
            made.held.slabs.resize_with(bundle.slabs.len(), Vec::new);
            made.held.slabs[slot].push(slab);
        }
        Ok(())
    }

    fn spill(&self, bundle: &Bundle, slot: usize, encoder: &mut Encoder) -> Result<()> {
        let team = self.team;
        let Some(files) = &team.files else {
            return Err(From::from(Detail::LayerNeedsMemory {
                depth: self.name.depth,
                allowed: team.allotment.memory,
                could_spill: true,
            }));
        };
        // A thread's time is better spent on zstd than on waiting for the disk.
        let compresses = team.allotment.is_disk_short || self.syncer.is_behind();
        let frames = bundle.slabs[slot].frames(bundle.groups.clone());
        let numbered = frames.map(|(group, units)| (group * bundle.slabs.len() + slot, units));
        encoder.encode(numbered, compresses)?;
        let writer = &mut *lock(&self.writer);
        let writer = match writer {
            Some(writer) => writer,
            none => none.insert(ShardWriter::create(files, team.geometry, self.name)?),
        };
        writer.append(encoder)
    }

    /// Once every bundle has been added.
    pub fn finish(self) -> Result<MadeShard<'a>> {
        let mut made = into_inner(self.made);
        for slabs in &mut made.held.slabs {
            slabs.sort_unstable_by_key(|slab| slab.groups.start);
        }
        if let Some(writer) = into_inner(self.writer) {
            made.held.seal = Some(writer.finish(&made.fills, self.syncer)?);
        }
        Ok(made)
    }
}
