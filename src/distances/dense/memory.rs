//! A rank's shards in memory: one array for each colour.

use super::{
    halo::{self, Halo},
    layers::{Layer, Layers, Team},
    mover::{Fill, PARTIAL, Sources},
    shard_file::{Files, Seal, ShardWriter},
};
use crate::{
    cpu::copy_past_cache, distances::Exchange, error::Result, rank::Word, store::BitArray,
};
use rayon::prelude::*;
use std::{marker::PhantomData, ops::Range};

/// The bytes of one cell's words that a thread takes at a time, at most.
const TASK_BYTES: usize = 1 << 20;
/// A shard is cut into at least this many tasks.
const TASKS_PER_SHARD: usize = 16;
/// A colour of this size may stay in the cache until the next layer reads it.
const CACHED_BYTES: usize = 16 << 20;
/// Frames go to another rank in messages of about this size.
const MESSAGE_BYTES: usize = 1 << 20;

pub(super) struct InMemory<'a, W> {
    team: &'a Team<'a>,
    exchange: &'a dyn Exchange,
    /// For each of our shards, our words before it, for one cell of the blank.
    before: Vec<Option<usize>>,
    colours: [BitArray; 2],
    /// For each rank, its shards in rounds. A round's halo is exchanged before the round is computed.
    rounds: Vec<Vec<Vec<usize>>>,
    halo: Halo,
    word: PhantomData<W>,
}

impl<'a, W: Word> InMemory<'a, W> {
    pub fn new(team: &'a Team, exchange: &'a dyn Exchange, halo_bytes: usize) -> Result<Self> {
        let (geometry, mut words) = (team.geometry, 0);
        let mut before = vec![None; geometry.shards.len()];
        for &shard in &team.own {
            before[shard] = Some(words);
            words += geometry.shards[shard].words.len();
        }
        let ranks = exchange.ranks();
        let largest = geometry
            .shards
            .iter()
            .map(|shard| shard.words.len())
            .max()
            .unwrap_or(1);
        let per_round = if ranks == 1 {
            usize::MAX
        } else {
            halo_bytes / (largest * size_of::<W>() * geometry.crossing_moves())
        };
        let rounds = |rank: usize| {
            let shards: Vec<usize> = (0..team.owners.len())
                .filter(|&shard| team.owners[shard] == rank)
                .collect();
            shards
                .chunks(per_round.max(1))
                .map(<[usize]>::to_vec)
                .collect()
        };
        let array = |depth| BitArray::zeroed(words * geometry.slots(depth) * size_of::<W>());
        let (colours, rounds) = ([array(0)?, array(1)?], (0..ranks).map(rounds).collect());
        Ok(InMemory {
            team,
            exchange,
            before,
            colours,
            rounds,
            halo: Halo::default(),
            word: PhantomData,
        })
    }

    /// Where a frame is in its colour's array; or else, for another rank's frame, its length.
    #[inline(always)]
    fn place(
        team: &Team,
        before: &[Option<usize>],
        frame: usize,
        depth: usize,
    ) -> Result<Range<usize>, usize> {
        let (shard, words) = team.geometry.locate(frame, depth);
        let start = before[shard].ok_or(words.len())? * team.geometry.slots(depth);
        Ok(start + words.start..start + words.end)
    }

    fn frame(&self, frame: usize, depth: usize) -> &[W] {
        &self.colours[depth % 2].words()
            [Self::place(self.team, &self.before, frame, depth).unwrap_or_default()]
    }

    /// Sends the other ranks what their shards of this round need of ours, and takes in what ours need of theirs.
    /// Both sides work out the same lists, so nothing but words is sent.
    fn exchange_halo(&mut self, round: usize, source: &Layer) -> Result<()> {
        let (team, depth) = (self.team, source.depth);
        let (geometry, rank, ranks) = (team.geometry, self.exchange.rank(), self.exchange.ranks());
        let wanted = |by: usize, of: usize| {
            let mut frames = halo::needed(
                geometry,
                self.rounds[by].get(round).map_or(&[], |shards| shards),
                depth,
                &source.fills,
            );
            frames.retain(|&frame| team.owners[geometry.locate(frame, depth).0] == of);
            frames
        };
        let partners = |shift: usize| ((rank + shift) % ranks, (rank + ranks - shift) % ranks);
        let incoming: Vec<Vec<usize>> = (1..ranks)
            .map(|shift| wanted(rank, partners(shift).1))
            .collect();
        let outgoing: Vec<Vec<usize>> = (1..ranks)
            .map(|shift| wanted(partners(shift).0, rank))
            .collect();
        let mut halo = std::mem::take(&mut self.halo);
        let mut room: &mut [W] = halo.reset(geometry, depth, incoming.iter().flatten().copied())?;
        let largest_frame = geometry
            .groups()
            .iter()
            .map(|group| group.words)
            .max()
            .unwrap_or(1) as usize;
        let (per_message, mut out) = (
            MESSAGE_BYTES.div_ceil(largest_frame * size_of::<W>()),
            Vec::new(),
        );
        for (shift, (incoming, outgoing)) in (1..).zip(incoming.iter().zip(&outgoing)) {
            let (mut incoming, mut outgoing) =
                (incoming.chunks(per_message), outgoing.chunks(per_message));
            while incoming.len() + outgoing.len() > 0 {
                out.clear();
                outgoing
                    .next()
                    .into_iter()
                    .flatten()
                    .for_each(|&frame| out.extend_from_slice(self.frame(frame, depth)));
                let words = incoming
                    .next()
                    .into_iter()
                    .flatten()
                    .map(|&frame| geometry.locate(frame, depth).1.len())
                    .sum();
                let (into, (to, from)) = (
                    room.split_off_mut(..words).unwrap_or_default(),
                    partners(shift),
                );
                self.exchange.swap(
                    to,
                    bytemuck::cast_slice(&out),
                    from,
                    bytemuck::cast_slice_mut(into),
                );
            }
        }
        self.halo = halo;
        Ok(())
    }

    fn compute(&mut self, round: usize, source: &Layer, fills: &mut [Fill]) -> Result<u64> {
        let (team, before, halo, depth) = (self.team, &self.before, &self.halo, source.depth + 1);
        let (geometry, slots, [even, odd]) =
            (team.geometry, team.geometry.slots(depth), &mut self.colours);
        let (target, held) = if depth.is_multiple_of(2) {
            (even, odd.words::<W>())
        } else {
            (odd, even.words())
        };
        let is_cached = size_of_val(held) <= CACHED_BYTES;
        let words = |frame| match Self::place(team, before, frame, depth - 1) {
            Ok(words) => &held[words],
            Err(words) => halo.get(frame, words),
        };
        let sources = Sources {
            depth: depth - 1,
            fills: &source.fills,
            words,
        };
        let (mut tasks, mut words, mut fills) = (
            Vec::new(),
            Cutter::new(target.words_mut::<W>()),
            Cutter::new(fills),
        );
        for shard in self.rounds[self.exchange.rank()]
            .get(round)
            .into_iter()
            .flatten()
            .map(|&shard| &geometry.shards[shard])
        {
            let count = (shard.words.len() * size_of::<W>() / TASK_BYTES).max(TASKS_PER_SHARD);
            let step = shard.groups.len().div_ceil(count);
            for groups in shard
                .groups
                .clone()
                .step_by(step)
                .map(|first| first..(first + step).min(shard.groups.end))
            {
                let place = |frame| Self::place(team, before, frame, depth).unwrap_or_default();
                let span = place(groups.start * slots).start..place(groups.end * slots - 1).end;
                tasks.push((
                    span.start,
                    words.cut(span),
                    fills.cut(groups.start * slots..groups.end * slots),
                    groups,
                ));
            }
        }
        let work = |(start, words, fills, groups): (usize, &mut [W], &mut [Fill], Range<usize>)| {
            team.control.check()?;
            team.mover.advance(groups, &sources, fills, |frame, made| {
                let at = Self::place(team, before, frame, depth)
                    .unwrap_or_default()
                    .start
                    - start;
                match is_cached {
                    true => words[at..][..made.len()].copy_from_slice(made),
                    false => copy_past_cache(
                        bytemuck::cast_slice_mut(&mut words[at..][..made.len()]),
                        bytemuck::cast_slice(made),
                    ),
                }
                Ok(())
            })
        };
        // Threads take tasks in order, so that they work close together and share the cache.
        team.pool
            .install(|| tasks.into_iter().par_bridge().map(work).sum())
    }
}

/// Cuts ascending, disjoint ranges out of a slice.
struct Cutter<'a, T> {
    rest: &'a mut [T],
    start: usize,
}

impl<'a, T> Cutter<'a, T> {
    fn new(rest: &'a mut [T]) -> Self {
        Cutter { rest, start: 0 }
    }

    fn cut(&mut self, range: Range<usize>) -> &'a mut [T] {
        let (piece, rest) =
            std::mem::take(&mut self.rest)[range.start - self.start..].split_at_mut(range.len());
        (self.rest, self.start) = (rest, range.end);
        piece
    }
}

impl<W: Word> Layers<W> for InMemory<'_, W> {
    fn start(&mut self, layer: &mut Layer) -> Result<()> {
        if let Ok(place) = Self::place(
            self.team,
            &self.before,
            self.team.geometry.goal_frame(),
            layer.depth,
        ) {
            self.colours[0].words_mut()[place.start] = W::truncate(1);
        }
        Ok(())
    }

    fn load(&mut self, files: &Files, layer: &Layer) -> Result<()> {
        let (team, depth) = (self.team, layer.depth);
        let (slots, mut words) = (
            team.geometry.slots(depth),
            Cutter::new(self.colours[depth % 2].words_mut::<W>()),
        );
        let mut cut = |shard: usize| {
            let start = self.before[shard].unwrap_or(0) * slots;
            (
                shard,
                words.cut(start..start + team.geometry.shards[shard].words.len() * slots),
            )
        };
        let shards: Vec<_> = team.own.iter().map(|&shard| cut(shard)).collect();
        team.pool.install(|| {
            shards
                .into_par_iter()
                .try_for_each(|(shard, words)| team.read_shard(files, layer, shard, words))
        })
    }

    fn advance(&mut self, source: &Layer, target: &mut Layer) -> Result<u64> {
        let mut reached = 0;
        for round in 0..self.rounds.iter().map(Vec::len).max().unwrap_or(0) {
            if self.rounds.len() > 1 {
                self.exchange_halo(round, source)?;
            }
            reached += self.compute(round, source, &mut target.fills)?;
        }
        Ok(reached)
    }

    fn save(&self, files: &Files, layer: &mut Layer) -> Result<()> {
        let (geometry, own, before, words) = (
            self.team.geometry,
            &self.team.own,
            &self.before,
            self.colours[layer.depth % 2].words::<W>(),
        );
        let write = |&shard: &usize| {
            let frames = geometry.frames(shard, layer.depth);
            let mut writer = ShardWriter::new(files, layer.depth, shard, frames.clone())?;
            for frame in frames
                .clone()
                .filter(|&frame| layer.fills[frame] == PARTIAL)
            {
                let start = before[shard].unwrap_or(0) * geometry.slots(layer.depth);
                writer.add(
                    frame,
                    bytemuck::cast_slice(&words[start..][geometry.locate(frame, layer.depth).1]),
                )?;
            }
            writer.finish(&layer.fills[frames])
        };
        let seals: Vec<Seal> = self.team.pool.install(|| {
            own.par_iter()
                .with_max_len(1)
                .map(write)
                .collect::<Result<_>>()
        })?;
        own.iter()
            .zip(seals)
            .for_each(|(&shard, seal)| layer.seals[shard] = seal);
        Ok(())
    }

    fn read(&self, layer: &Layer, frame: usize) -> Result<Vec<W>> {
        Ok(self.frame(frame, layer.depth).to_vec())
    }
}
