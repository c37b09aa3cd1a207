//! Puts all of a layer into files. What has been spilled is there already.

use super::{
    fill::Fill,
    indexed_file::Seal,
    layer::Layer,
    shard_file::{Encoder, ShardWriter},
    team::Team,
};
use crate::{distances::exchange::Exchange, error::Result, store::Syncer};
use rayon::prelude::*;

/// Making and syncing a file costs about as much as writing so many bytes.
const BYTES_PER_FILE: u64 = 1 << 20;

/// The fill that stands for a shard's file, if it needs none.
fn uniform_fill(team: &Team, layer: &Layer, shard: usize) -> Option<Fill> {
    Fill::uniform(&layer.fills[team.geometry.frames(shard, layer.depth)])
}

/// What it would cost this rank to [`save`] a layer, as so many bytes to write.
pub(super) fn cost(team: &Team, layer: &Layer) -> u64 {
    let of_shard = |&shard: &usize| {
        let held = &layer.shards[shard];
        match held.bytes_in_memory() {
            0 if held.seal.is_some() || uniform_fill(team, layer, shard).is_some() => 0,
            bytes => bytes + BYTES_PER_FILE,
        }
    };
    team.timetable.own().iter().map(of_shard).sum()
}

/// Returns every shard's seal, once this rank's files are synced. Memory keeps its slabs.
pub(super) fn save(team: &Team, exchange: &dyn Exchange, layer: &mut Layer) -> Result<Vec<Seal>> {
    let own = team.timetable.own();
    let written: Vec<Option<Seal>> = team.writing(|syncer| {
        let write = |&shard: &usize| write_shard(team, layer, shard, syncer);
        let one_by_one = own.par_iter().with_max_len(1);
        team.workers.run(|| one_by_one.map(write).collect())
    })?;
    team.files().volume.sync()?;

    let mut seals = vec![0; layer.shards.len()];
    for (&shard, seal) in own.iter().zip(written) {
        layer.shards[shard].seal = seal;
        let uniform = || uniform_fill(team, layer, shard).map(|fill| fill as Seal);
        seals[shard] = seal.or_else(uniform).unwrap_or_default();
    }
    layer.is_vouched = true;
    exchange.sum(&mut seals);
    Ok(seals)
}

/// Returns the seal of the shard's file, if it needs one.
fn write_shard(team: &Team, layer: &Layer, shard: usize, syncer: &Syncer) -> Result<Option<Seal>> {
    let held = &layer.shards[shard];
    let is_all_spilled = held.seal.is_some() && held.bytes_in_memory() == 0;
    if is_all_spilled || uniform_fill(team, layer, shard).is_some() {
        return Ok(held.seal);
    }
    let mut writer = match team.open(layer, shard)? {
        Some(spilled) => ShardWriter::extend(spilled)?,
        None => ShardWriter::create(team.files(), team.geometry, layer.name(shard))?,
    };
    let slots = team.geometry.slots(layer.depth);
    let mut encoder = Encoder::default();
    for (slot, slabs) in held.slabs.iter().enumerate() {
        for slab in slabs {
            let numbered = |(group, units)| (group * slots + slot, units);
            encoder.encode(slab.frames().map(numbered), true)?;
            writer.append(&encoder)?;
        }
    }
    let fills = &layer.fills[team.geometry.frames(shard, layer.depth)];
    writer.finish(fills, syncer).map(Some)
}
