//! Saves a layer as a checkpoint, and makes the layer that a count begins with: the goal's, or a
//! checkpoint's.

use crate::{
    distances::{
        communicator::Communicator,
        dense::{
            codec::{Scratch, lines_for},
            layout::geometry::first_members,
            storage::{
                chunk::Batch,
                files::{FileKind, ShardName},
                fill::Fill,
                indexed_file::{Decoder, OldShard, ShardChecksum, fill_of_checksum},
                layer::Layer,
                manifest::CountManifest,
                rank_state::RankState,
                shard_builder::{BuiltShard, ShardBuilder},
                shard_file::{Encoder, ShardReader, ShardWriter},
            },
        },
    },
    error::{ErrorKind, Result},
    store::Syncer,
};
use bitvec::{order::Lsb0, view::BitView};
use rayon::prelude::*;

/// Making and syncing a file costs about as much as writing so many bytes.
const BYTES_PER_FILE: u64 = 1 << 20;

/// The fill of a shard that is all empty or all full, and so needs no file.
fn uniform_fill(shared: &RankState, layer: &Layer, shard: usize) -> Option<Fill> {
    Fill::uniform(&layer.fills[shared.geometry.frames(shard, layer.depth)])
}

/// This rank's cost to [`save`] a layer, as so many bytes to write.
pub(crate) fn cost(shared: &RankState, layer: &Layer) -> u64 {
    let of_shard = |&shard: &usize| {
        let held = &layer.shards[shard];
        match held.bytes_in_memory() {
            0 if held.checksum.is_some() || uniform_fill(shared, layer, shard).is_some() => 0,
            bytes => bytes + BYTES_PER_FILE,
        }
    };
    shared.schedule.own().iter().map(of_shard).sum()
}

/// Returns every shard's checksum, once this rank's files are synced. Memory keeps its chunks.
pub(crate) fn save(
    shared: &RankState,
    exchange: &dyn Communicator,
    layer: &mut Layer,
) -> Result<Vec<ShardChecksum>> {
    let own = shared.schedule.own();
    let written: Vec<Option<ShardChecksum>> = shared.writing(|syncer| {
        let write = |&shard: &usize| write_shard(shared, layer, shard, syncer);
        let one_by_one = own.par_iter().with_max_len(1);
        shared.workers.run(|| one_by_one.map(write).collect())
    })?;
    shared.files().directory.sync()?;

    let mut checksums = vec![0; layer.shards.len()];
    for (&shard, checksum) in own.iter().zip(written) {
        layer.shards[shard].checksum = checksum;
        let uniform = || uniform_fill(shared, layer, shard).map(|fill| fill as ShardChecksum);
        checksums[shard] = checksum.or_else(uniform).unwrap_or_default();
    }
    layer.is_checkpoint = true;
    exchange.sum(&mut checksums);
    Ok(checksums)
}

/// Returns the checksum of the shard's file, if it needs one.
fn write_shard(
    shared: &RankState,
    layer: &Layer,
    shard: usize,
    syncer: &Syncer,
) -> Result<Option<ShardChecksum>> {
    let held = &layer.shards[shard];
    let is_all_spilled = held.checksum.is_some() && held.bytes_in_memory() == 0;
    if is_all_spilled || uniform_fill(shared, layer, shard).is_some() {
        return Ok(held.checksum);
    }
    let mut writer = match shared.open(layer, shard)? {
        Some(spilled) => ShardWriter::extend(spilled)?,
        None => ShardWriter::create(shared.files(), shared.geometry, layer.name(shard))?,
    };
    let slots = shared.geometry.slots(layer.depth);
    let mut encoder = Encoder::default();
    for (slot, chunks) in held.chunks.iter().enumerate() {
        for chunk in chunks {
            let numbered = |(group, units)| (group * slots + slot, units);
            encoder.encode(chunk.frames().map(numbered), true)?;
            writer.append(&encoder)?;
        }
    }
    let fills = &layer.fills[shared.geometry.frames(shard, layer.depth)];
    writer.finish(fills, syncer).map(Some)
}

/// Layer 0.
pub(crate) fn start<'a>(shared: &'a RankState, kind: FileKind) -> Result<Layer<'a>> {
    let mut layer = Layer::uniform(shared.geometry, 0, kind, Fill::Empty);
    let members = first_members(shared.geometry);
    for member in &members {
        layer.fills_mut()[member.frame] = Fill::Partial;
    }
    let set_bits = |frame, bytes: &mut [u8]| {
        for member in members.iter().filter(|member| member.frame == frame) {
            bytes.view_bits_mut::<Lsb0>().set(member.bit, true);
        }
        Ok(())
    };
    for &shard in shared.schedule.own() {
        let frames = shared.geometry.frames(shard, 0);
        if members.iter().any(|member| frames.contains(&member.frame)) {
            let made =
                shared.writing(|syncer| pack_shard(shared, syncer, &layer, shard, set_bits))?;
            made.join(shared, &mut layer);
        }
    }
    Ok(layer)
}

/// Checks every frame of this rank's shards of the manifest's layer, which has the `depth`. Changes
/// nothing in the folder. Returns the layer, which is still to be [loaded](load).
pub(crate) fn check<'a>(
    shared: &'a RankState,
    exchange: &dyn Communicator,
    manifest: &CountManifest,
    depth: usize,
) -> Result<Layer<'a>> {
    let geometry = shared.geometry;
    let kind = manifest.file_kind();
    let fills_of = |&shard: &usize| {
        let checksum = manifest.checksums[shard];
        let frames = geometry.frames(shard, depth);
        if let Some(fill) = fill_of_checksum(checksum) {
            return Ok(vec![fill; frames.len()]);
        }
        shared.control.check()?;
        let name = ShardName { kind, depth, shard };
        let checked = match kind {
            FileKind::Version1 => {
                OldShard::open(shared.files(), name, frames, checksum).and_then(|old| old.check())
            }
            _ => ShardReader::open(shared.files(), geometry, name, checksum)
                .and_then(|reader| reader.file.check()),
        };
        // A missing file counts as damage too.
        checked.map_err(|error| error.with_kind(ErrorKind::Damaged))
    };
    let own = shared.schedule.own();
    let fills: Vec<Vec<Fill>> = shared
        .workers
        .run(|| own.par_iter().map(fills_of).collect())?;

    let mut layer = Layer::uniform(geometry, depth, kind, Fill::Empty);
    layer.is_checkpoint = true;
    for (&shard, fills) in own.iter().zip(fills) {
        layer.fills_mut()[geometry.frames(shard, depth)].copy_from_slice(&fills);
        let checksum = manifest.checksums[shard];
        layer.shards[shard].checksum = fill_of_checksum(checksum).is_none().then_some(checksum);
    }
    layer.share_fills(exchange);
    exchange.barrier();
    Ok(layer)
}

/// Makes a checked layer fit for use. Files of the current version are read as they are needed, but
/// those of version 1 are packed first. They stay until the next checkpoint.
pub(crate) fn load<'a>(shared: &'a RankState, saved: Layer<'a>) -> Result<Layer<'a>> {
    if saved.kind != FileKind::Version1 {
        return Ok(saved);
    }
    let mut layer = Layer::uniform(shared.geometry, saved.depth, FileKind::Count, Fill::Empty);
    layer.fills = saved.fills.clone();
    let shards: Vec<BuiltShard> = shared.writing(|syncer| {
        let pack = |&shard: &usize| {
            shared.control.check()?;
            let Some(checksum) = saved.shards[shard].checksum else {
                return Ok(None);
            };
            let frames = shared.geometry.frames(shard, saved.depth);
            let old = OldShard::open(shared.files(), saved.name(shard), frames, checksum)?;
            let mut decoder = Decoder::default();
            let read = |frame, words: &mut [u8]| old.decompress(frame, words, &mut decoder);
            pack_shard(shared, syncer, &layer, shard, read).map(Some)
        };
        let own = shared.schedule.own().par_iter();
        shared
            .workers
            .run(|| own.map(pack).filter_map(Result::transpose).collect())
    })?;
    for made in shards {
        made.join(shared, &mut layer);
    }
    Ok(layer)
}

/// Makes a shard of a layer whose fills are known. `write` is given each partial frame as zeros.
fn pack_shard<'a>(
    shared: &'a RankState,
    syncer: &Syncer,
    layer: &Layer,
    shard: usize,
    mut write: impl FnMut(usize, &mut [u8]) -> Result<()>,
) -> Result<BuiltShard<'a>> {
    let geometry = shared.geometry;
    let slots = geometry.slots(layer.depth);
    let builder = ShardBuilder::new(shared, syncer, layer.name(shard));
    let mut batch = Batch::default();
    let mut scratch = Scratch::default();
    let mut encoder = Encoder::default();
    for groups in geometry.batches(shard) {
        batch.restart(groups, slots);
        for frame in batch.frames() {
            let all = (geometry.frame_words(frame, layer.depth) as u64) << geometry.lane_bits;
            if !layer.is_partial(frame) {
                batch.end_frame(frame % slots, layer.fills[frame]);
                continue;
            }
            let bytes = geometry.frame_bytes(frame, layer.depth);
            let lines = scratch.lines(lines_for(bytes));
            bytemuck::fill_zeroes(lines);
            write(frame, &mut bytemuck::cast_slice_mut(lines)[..bytes])?;
            batch.add(shared.kernel, frame % slots, lines, all);
        }
        builder.add(&batch, &mut encoder)?;
    }
    builder.finish()
}
