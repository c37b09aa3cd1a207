//! A rank's shards in files, streamed through memory a few at a time.

use super::{
    fill::Fill,
    halo::{self, Halo},
    layers::{Layer, Layers, Team},
    mover::Sources,
    shard_file::{Files, Seal, ShardWriter},
};
use crate::{error::Result, machine::lock, rank::Word, store::BitArray};
use rayon::prelude::*;
use std::sync::Mutex;

/// The groups between two looks at the cancellation flag.
const GROUPS_AT_ONCE: usize = 16;

pub(super) struct OnDisk<'a> {
    team: &'a Team<'a>,
    files: &'a Files<'a>,
    /// For each shard that streams at once: room for it, and for the frames that cross into it.
    streams: Vec<(BitArray, Halo)>,
}

impl<'a> OnDisk<'a> {
    pub fn new(team: &'a Team, files: &'a Files, streams: usize) -> Result<Self> {
        let geometry = team.geometry;
        let largest = geometry.most_words_of_a_shard();
        let bytes = largest * geometry.slots(0).max(geometry.slots(1)) * geometry.word_bytes();
        let streams = (0..streams)
            .map(|_| Ok((BitArray::zeroed(bytes)?, Halo::default())))
            .collect::<Result<_>>()?;
        Ok(OnDisk {
            team,
            files,
            streams,
        })
    }
}

/// Reads what one shard of the next layer is made from, makes it and writes it.
fn stream_shard<W: Word>(
    (team, files): (&Team, &Files),
    (held, halo): &mut (BitArray, Halo),
    source: &Layer,
    shard: usize,
) -> Result<(u64, Vec<Fill>, Seal)> {
    let (geometry, depth) = (team.geometry, source.depth);
    team.read_shard(files, source, shard, held.words_mut::<W>())?;
    let crossing = halo::needed(geometry, &[shard], depth, &source.fills);
    let mut room: &mut [W] = halo.reset(geometry, depth, crossing.iter().copied())?;
    let shard_of = |frame: usize| geometry.locate(frame, depth).0;
    for frames in crossing.chunk_by(|&one, &other| shard_of(one) == shard_of(other)) {
        let mut reader = team.open(files, source, shard_of(frames[0]))?;
        for &frame in frames {
            let into = room
                .split_off_mut(..geometry.locate(frame, depth).1.len())
                .unwrap_or_default();
            reader.read(frame, bytemuck::cast_slice_mut(into))?;
        }
    }
    let (held, halo) = (held.words::<W>(), &*halo);
    let words = |frame| match geometry.locate(frame, depth) {
        (owner, words) if owner == shard => &held[words],
        (_, words) => halo.get(frame, words.len()),
    };
    let (sources, frames) = (
        Sources {
            depth,
            fills: &source.fills,
            words,
        },
        geometry.frames(shard, depth + 1),
    );
    let (mut fills, slots) = (vec![Fill::Empty; frames.len()], geometry.slots(depth + 1));
    let (mut writer, mut reached) = (ShardWriter::new(files, depth + 1, shard, frames)?, 0);
    let firsts = geometry.shards[shard]
        .groups
        .clone()
        .step_by(GROUPS_AT_ONCE);
    for (first, fills) in firsts.zip(fills.chunks_mut(GROUPS_AT_ONCE * slots)) {
        team.control.check()?;
        let keep = |frame, words: &[W]| writer.add(frame, bytemuck::cast_slice(words));
        reached += team
            .mover
            .advance(first..first + fills.len() / slots, &sources, fills, keep)?;
    }
    let seal = writer.finish(&fills)?;
    Ok((reached, fills, seal))
}

impl<W: Word> Layers<W> for OnDisk<'_> {
    fn start(&mut self, layer: &mut Layer) -> Result<()> {
        let (geometry, frame) = (self.team.geometry, self.team.geometry.goal_frame());
        if self.team.own.contains(&0) {
            let mut words = vec![W::ZERO; geometry.locate(frame, 0).1.len()];
            words[0] = W::truncate(1);
            let mut writer = ShardWriter::new(self.files, 0, 0, geometry.frames(0, 0))?;
            writer.add(frame, bytemuck::cast_slice(&words))?;
            layer.seals[0] = writer.finish(&layer.fills[geometry.frames(0, 0)])?;
        }
        Ok(())
    }

    fn load(&mut self, _: &Files, _: &Layer) -> Result<()> {
        Ok(())
    }

    fn advance(&mut self, source: &Layer, target: &mut Layer) -> Result<u64> {
        let (team, files, shards, target) = (
            self.team,
            self.files,
            Mutex::new(self.team.own.iter()),
            Mutex::new(target),
        );
        let work = |stream: &mut (BitArray, Halo)| {
            let mut total = 0;
            loop {
                let Some(&shard) = lock(&shards).next() else {
                    return Ok(total);
                };
                let made = stream_shard::<W>((team, files), stream, source, shard);
                let (reached, fills, seal) = made.inspect_err(|_| *lock(&shards) = [].iter())?;
                let mut target = lock(&target);
                target.fills[team.geometry.frames(shard, source.depth + 1)].copy_from_slice(&fills);
                target.seals[shard] = seal;
                total += reached;
            }
        };
        team.pool
            .run(|| self.streams.par_iter_mut().with_max_len(1).map(work).sum())
    }

    fn save(&self, _: &Files, _: &mut Layer) -> Result<()> {
        Ok(())
    }

    fn read(&self, layer: &Layer, frame: usize) -> Result<Vec<W>> {
        let (shard, words) = self.team.geometry.locate(frame, layer.depth);
        let mut words = vec![W::ZERO; words.len()];
        self.team
            .open(self.files, layer, shard)?
            .read(frame, bytemuck::cast_slice_mut(&mut words))?;
        Ok(words)
    }
}
