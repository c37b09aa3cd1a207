//! The layer that a count begins with: the goal's, or that of a checkpoint.

use super::{
    bundle::Bundle,
    files::{FileKind, ShardName},
    fill::Fill,
    indexed_file::{Decoder, fill_of_seal},
    layer::Layer,
    manifest::CountManifest,
    origin::first_members,
    shard_file::{Encoder, ShardReader},
    shard_maker::{MadeShard, ShardMaker},
    tags::{Scratch, lines_for},
    team::Team,
    version_1::OldShard,
};
use crate::{
    distances::exchange::Exchange,
    error::{ErrorKind, Result},
    store::Syncer,
};
use bitvec::{order::Lsb0, view::BitView};
use rayon::prelude::*;

/// Layer 0.
pub(super) fn start<'a>(team: &'a Team, kind: FileKind) -> Result<Layer<'a>> {
    let mut layer = Layer::uniform(team.geometry, 0, kind, Fill::Empty);
    let members = first_members(team.geometry);
    for member in &members {
        layer.fills_mut()[member.frame] = Fill::Partial;
    }
    let set_bits = |frame, bytes: &mut [u8]| {
        for member in members.iter().filter(|member| member.frame == frame) {
            bytes.view_bits_mut::<Lsb0>().set(member.bit, true);
        }
        Ok(())
    };
    for &shard in team.timetable.own() {
        let frames = team.geometry.frames(shard, 0);
        if members.iter().any(|member| frames.contains(&member.frame)) {
            let made = team.writing(|syncer| pack_shard(team, syncer, &layer, shard, set_bits))?;
            made.join(team, &mut layer);
        }
    }
    Ok(layer)
}

/// Checks every frame of this rank's shards of the manifest's layer, which has the `depth`. Changes
/// nothing in the folder. Returns the layer, which is still to be [loaded](load).
pub(super) fn check<'a>(
    team: &'a Team,
    exchange: &dyn Exchange,
    manifest: &CountManifest,
    depth: usize,
) -> Result<Layer<'a>> {
    let geometry = team.geometry;
    let kind = manifest.file_kind();
    let fills_of = |&shard: &usize| {
        let seal = manifest.seals[shard];
        let frames = geometry.frames(shard, depth);
        if let Some(fill) = fill_of_seal(seal) {
            return Ok(vec![fill; frames.len()]);
        }
        team.control.check()?;
        let name = ShardName { kind, depth, shard };
        let checked = match kind {
            FileKind::Version1 => {
                OldShard::open(team.files(), name, frames, seal).and_then(|old| old.check())
            }
            _ => ShardReader::open(team.files(), geometry, name, seal)
                .and_then(|reader| reader.file.check()),
        };
        // That goes for a file that is missing, too.
        checked.map_err(|error| error.with_kind(ErrorKind::Damaged))
    };
    let own = team.timetable.own();
    let fills: Vec<Vec<Fill>> = team
        .workers
        .run(|| own.par_iter().map(fills_of).collect())?;

    let mut layer = Layer::uniform(geometry, depth, kind, Fill::Empty);
    layer.is_vouched = true;
    for (&shard, fills) in own.iter().zip(fills) {
        layer.fills_mut()[geometry.frames(shard, depth)].copy_from_slice(&fills);
        let seal = manifest.seals[shard];
        layer.shards[shard].seal = fill_of_seal(seal).is_none().then_some(seal);
    }
    layer.share_fills(exchange);
    exchange.barrier();
    Ok(layer)
}

/// Makes a checked layer fit for use. Today's files are read as they are needed, but those of
/// version 1 are packed first. They stay until the next checkpoint.
pub(super) fn load<'a>(team: &'a Team, saved: Layer<'a>) -> Result<Layer<'a>> {
    if saved.kind != FileKind::Version1 {
        return Ok(saved);
    }
    let mut layer = Layer::uniform(team.geometry, saved.depth, FileKind::Count, Fill::Empty);
    layer.fills = saved.fills.clone();
    let shards: Vec<MadeShard> = team.writing(|syncer| {
        let pack = |&shard: &usize| {
            team.control.check()?;
            let Some(seal) = saved.shards[shard].seal else {
                return Ok(None);
            };
            let frames = team.geometry.frames(shard, saved.depth);
            let old = OldShard::open(team.files(), saved.name(shard), frames, seal)?;
            let mut decoder = Decoder::default();
            let read = |frame, words: &mut [u8]| old.decompress(frame, words, &mut decoder);
            pack_shard(team, syncer, &layer, shard, read).map(Some)
        };
        let own = team.timetable.own().par_iter();
        team.workers
            .run(|| own.map(pack).filter_map(Result::transpose).collect())
    })?;
    for made in shards {
        made.join(team, &mut layer);
    }
    Ok(layer)
}

/// Makes a shard of a layer whose fills are known. `write` is given each partial frame as zeros.
fn pack_shard<'a>(
    team: &'a Team,
    syncer: &Syncer,
    layer: &Layer,
    shard: usize,
    mut write: impl FnMut(usize, &mut [u8]) -> Result<()>,
) -> Result<MadeShard<'a>> {
    let geometry = team.geometry;
    let slots = geometry.slots(layer.depth);
    let maker = ShardMaker::new(team, syncer, layer.name(shard));
    let mut bundle = Bundle::default();
    let mut scratch = Scratch::default();
    let mut encoder = Encoder::default();
    for groups in geometry.bundles(shard) {
        bundle.restart(groups, slots);
        for frame in bundle.frames() {
            let all = (geometry.frame_words(frame, layer.depth) as u64) << geometry.lane_bits;
            if !layer.is_partial(frame) {
                bundle.add_uniform(frame % slots, layer.fills[frame]);
                continue;
            }
            let bytes = geometry.frame_bytes(frame, layer.depth);
            let lines = scratch.lines(lines_for(bytes));
            bytemuck::fill_zeroes(lines);
            write(frame, &mut bytemuck::cast_slice_mut(lines)[..bytes])?;
            bundle.add(team.kernel, frame % slots, lines, all);
        }
        maker.add(&bundle, &mut encoder)?;
    }
    maker.finish()
}
