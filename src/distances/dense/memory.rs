//! A rank's shards in memory: one array for each colour.

use super::{
    fill::Fill,
    geometry::Geometry,
    halo::{self, Halo},
    layers::{Layer, Layers, Team},
    mover::Sources,
    shard_file::{Files, Seal, ShardWriter},
};
use crate::{
    distances::exchange::Exchange, error::Result, machine::copy_past_cache, rank::Word,
    store::BitArray,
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

/// Where this rank's shards lie in the arrays.
struct Placement<'a> {
    geometry: &'a Geometry,
    /// For each shard that is ours: our words before it, for one cell of the blank.
    words_before: Vec<Option<usize>>,
}

/// Where a frame is.
enum Holder {
    /// These words of its colour's array.
    Own(Range<usize>),
    /// Another rank has it, and it is so long.
    Other { words: usize },
}

impl Placement<'_> {
    #[inline(always)]
    fn find(&self, frame: usize, depth: usize) -> Holder {
        let (shard, words) = self.geometry.locate(frame, depth);
        let Some(before) = self.words_before[shard] else {
            return Holder::Other { words: words.len() };
        };
        let start = before * self.geometry.slots(depth);
        Holder::Own(start + words.start..start + words.end)
    }

    /// The words of one of our own frames.
    #[inline(always)]
    fn own(&self, frame: usize, depth: usize) -> Range<usize> {
        match self.find(frame, depth) {
            Holder::Own(words) => words,
            Holder::Other { .. } => unreachable!("the frame is in one of this rank's shards"),
        }
    }

    /// The words of a run of our own frames.
    fn span(&self, frames: Range<usize>, depth: usize) -> Range<usize> {
        self.own(frames.start, depth).start..self.own(frames.end - 1, depth).end
    }
}

/// The groups that a thread makes at a time, and the room for them.
struct Assignment<'a, W> {
    groups: Range<usize>,
    /// Where `words` start in their array.
    first_word: usize,
    words: &'a mut [W],
    fills: &'a mut [Fill],
}

/// What one round moves between this rank and two others. The frames are ascending.
struct Trade {
    to: usize,
    outgoing: Vec<usize>,
    from: usize,
    incoming: Vec<usize>,
}

pub(super) struct InMemory<'a, W> {
    team: &'a Team<'a>,
    exchange: &'a dyn Exchange,
    placement: Placement<'a>,
    colours: [BitArray; 2],
    /// For each rank, its shards in rounds. A round's halo is exchanged before it is computed.
    rounds: Vec<Vec<Vec<usize>>>,
    halo: Halo,
    word: PhantomData<W>,
}

impl<'a, W: Word> InMemory<'a, W> {
    pub fn new(team: &'a Team, exchange: &'a dyn Exchange, halo_bytes: usize) -> Result<Self> {
        let geometry = team.geometry;
        let mut words_before = vec![None; geometry.shards.len()];
        let mut words = 0;
        for &shard in &team.own {
            words_before[shard] = Some(words);
            words += geometry.shards[shard].words.len();
        }
        let array = |depth| BitArray::zeroed(words * geometry.slots(depth) * size_of::<W>());

        let crossing_words = geometry.most_words_of_a_shard() * geometry.crossing_moves();
        let per_round = match exchange.ranks() {
            1 => geometry.shards.len(),
            _ => (halo_bytes / (crossing_words * size_of::<W>())).max(1),
        };
        let rounds_of = |rank: usize| {
            let owned = (0..team.owners.len()).filter(|&shard| team.owners[shard] == rank);
            let shards: Vec<usize> = owned.collect();
            shards.chunks(per_round).map(<[usize]>::to_vec).collect()
        };
        Ok(InMemory {
            team,
            exchange,
            placement: Placement {
                geometry,
                words_before,
            },
            colours: [array(0)?, array(1)?],
            rounds: (0..exchange.ranks()).map(rounds_of).collect(),
            halo: Halo::default(),
            word: PhantomData,
        })
    }

    fn frame(&self, frame: usize, depth: usize) -> &[W] {
        &self.colours[depth % 2].words()[self.placement.own(frame, depth)]
    }

    /// The shards that a rank computes in a round.
    fn shards(&self, rank: usize, round: usize) -> &[usize] {
        self.rounds[rank].get(round).map_or(&[], Vec::as_slice)
    }

    /// The trade with the ranks that are `shift` after and before this one. Both sides work out the
    /// same lists, so nothing but words is sent.
    fn trade(&self, round: usize, shift: usize, source: &Layer) -> Trade {
        let geometry = self.team.geometry;
        let wanted = |by: usize, of: usize| {
            let shards = self.shards(by, round);
            let mut frames = halo::needed(geometry, shards, source.depth, &source.fills);
            frames.retain(|&frame| {
                let (shard, _) = geometry.locate(frame, source.depth);
                self.team.owners[shard] == of
            });
            frames
        };
        let rank = self.exchange.rank();
        let ranks = self.exchange.ranks();
        let to = (rank + shift) % ranks;
        let from = (rank + ranks - shift) % ranks;
        Trade {
            to,
            outgoing: wanted(to, rank),
            from,
            incoming: wanted(rank, from),
        }
    }

    /// Sends the other ranks what their shards of this round need of ours, and takes in what ours
    /// need of theirs.
    fn exchange_halo(&mut self, round: usize, source: &Layer) -> Result<()> {
        let geometry = self.team.geometry;
        let depth = source.depth;
        let shifts = 1..self.exchange.ranks();
        let trades: Vec<Trade> = shifts
            .map(|shift| self.trade(round, shift, source))
            .collect();
        let frame_sizes = geometry.groups().iter().map(|group| group.words as usize);
        let per_message = MESSAGE_BYTES.div_ceil(frame_sizes.max().unwrap_or(1) * size_of::<W>());

        let mut halo = std::mem::take(&mut self.halo);
        let all_incoming = trades.iter().flat_map(|trade| &trade.incoming).copied();
        let mut room: &mut [W] = halo.reset(geometry, depth, all_incoming)?;
        let mut message = Vec::new();
        for trade in &trades {
            let mut incoming = trade.incoming.chunks(per_message);
            let mut outgoing = trade.outgoing.chunks(per_message);
            while incoming.len() + outgoing.len() > 0 {
                message.clear();
                for &frame in outgoing.next().unwrap_or_default() {
                    message.extend_from_slice(self.frame(frame, depth));
                }
                let frames = incoming.next().unwrap_or_default().iter();
                let words = frames
                    .map(|&frame| geometry.frame_words(frame, depth))
                    .sum();
                let into =
                    bytemuck::cast_slice_mut(room.split_off_mut(..words).unwrap_or_default());
                let out = bytemuck::cast_slice(&message);
                self.exchange.swap(trade.to, out, trade.from, into);
            }
        }
        self.halo = halo;
        Ok(())
    }

    /// Cuts this rank's shards of a round into runs of groups, each a task for a thread.
    fn tasks(&self, round: usize) -> Vec<Range<usize>> {
        let mut tasks = Vec::new();
        for &shard in self.shards(self.exchange.rank(), round) {
            let shard = &self.team.geometry.shards[shard];
            let count = (shard.words.len() * size_of::<W>() / TASK_BYTES).max(TASKS_PER_SHARD);
            let step = shard.groups.len().div_ceil(count);
            for first in shard.groups.clone().step_by(step) {
                tasks.push(first..(first + step).min(shard.groups.end));
            }
        }
        tasks
    }

    /// Makes one round's shards of the layer after `source`, and returns the states in them.
    fn compute(&mut self, round: usize, source: &Layer, fills: &mut [Fill]) -> Result<u64> {
        let tasks = self.tasks(round);
        let team = self.team;
        let placement = &self.placement;
        let halo = &self.halo;
        let depth = source.depth + 1;
        let slots = team.geometry.slots(depth);
        let [even, odd] = &mut self.colours;
        let (target, held) = if depth.is_multiple_of(2) {
            (even, odd)
        } else {
            (odd, even)
        };
        let held = held.words::<W>();

        let mut words = Cutter::new(target.words_mut::<W>());
        let mut fills = Cutter::new(fills);
        let cut = |groups: Range<usize>| {
            let frames = groups.start * slots..groups.end * slots;
            let span = placement.span(frames.clone(), depth);
            Assignment {
                groups,
                first_word: span.start,
                words: words.cut(span),
                fills: fills.cut(frames),
            }
        };
        let assignments: Vec<Assignment<W>> = tasks.into_iter().map(cut).collect();

        let sources = Sources {
            depth: source.depth,
            fills: &source.fills,
            words: |frame| match placement.find(frame, source.depth) {
                Holder::Own(words) => &held[words],
                Holder::Other { words } => halo.get(frame, words),
            },
        };
        let is_cached = size_of_val(held) <= CACHED_BYTES;
        let work = |assignment: Assignment<W>| {
            team.control.check()?;
            let keep = |frame, made: &[W]| {
                let start = placement.own(frame, depth).start - assignment.first_word;
                let into = &mut assignment.words[start..][..made.len()];
                if is_cached {
                    into.copy_from_slice(made);
                } else {
                    copy_past_cache(bytemuck::cast_slice_mut(into), bytemuck::cast_slice(made));
                }
                Ok(())
            };
            team.mover
                .advance(assignment.groups, &sources, assignment.fills, keep)
        };
        // Threads take tasks in order, so that they work close together and share the cache.
        team.pool
            .run(|| assignments.into_iter().par_bridge().map(work).sum())
    }
}

/// Cuts ascending, disjoint ranges out of a slice.
struct Cutter<'a, T> {
    rest: &'a mut [T],
    /// Where `rest` starts in the whole slice.
    start: usize,
}

impl<'a, T> Cutter<'a, T> {
    fn new(rest: &'a mut [T]) -> Self {
        Cutter { rest, start: 0 }
    }

    fn cut(&mut self, range: Range<usize>) -> &'a mut [T] {
        let from_range = &mut std::mem::take(&mut self.rest)[range.start - self.start..];
        let (piece, rest) = from_range.split_at_mut(range.len());
        self.rest = rest;
        self.start = range.end;
        piece
    }
}

impl<W: Word> Layers<W> for InMemory<'_, W> {
    fn start(&mut self, layer: &mut Layer) -> Result<()> {
        let frame = self.team.geometry.goal_frame();
        if let Holder::Own(words) = self.placement.find(frame, layer.depth) {
            self.colours[0].words_mut()[words.start] = W::truncate(1);
        }
        Ok(())
    }

    fn load(&mut self, files: &Files, layer: &Layer) -> Result<()> {
        let team = self.team;
        let mut words = Cutter::new(self.colours[layer.depth % 2].words_mut::<W>());
        let cut = |&shard: &usize| {
            let frames = team.geometry.frames(shard, layer.depth);
            (shard, words.cut(self.placement.span(frames, layer.depth)))
        };
        let shards: Vec<_> = team.own.iter().map(cut).collect();
        let read = |(shard, words)| team.read_shard(files, layer, shard, words);
        team.pool.run(|| shards.into_par_iter().try_for_each(read))
    }

    fn advance(&mut self, source: &Layer, target: &mut Layer) -> Result<u64> {
        let rounds = self.rounds.iter().map(Vec::len).max().unwrap_or(0);
        let mut reached = 0;
        for round in 0..rounds {
            if self.exchange.ranks() > 1 {
                self.exchange_halo(round, source)?;
            }
            reached += self.compute(round, source, &mut target.fills)?;
        }
        Ok(reached)
    }

    fn save(&self, files: &Files, layer: &mut Layer) -> Result<()> {
        let team = self.team;
        let placement = &self.placement;
        let words = self.colours[layer.depth % 2].words::<W>();
        let write = |&shard: &usize| {
            let frames = team.geometry.frames(shard, layer.depth);
            let mut writer = ShardWriter::new(files, layer.depth, shard, frames.clone())?;
            for frame in frames.clone() {
                if layer.fills[frame] == Fill::Partial {
                    let words = &words[placement.own(frame, layer.depth)];
                    writer.add(frame, bytemuck::cast_slice(words))?;
                }
            }
            writer.finish(&layer.fills[frames])
        };
        let one_by_one = team.own.par_iter().with_max_len(1);
        let seals: Vec<Seal> = team.pool.run(|| one_by_one.map(write).collect())?;
        for (&shard, seal) in team.own.iter().zip(seals) {
            layer.seals[shard] = seal;
        }
        Ok(())
    }

    fn read(&self, layer: &Layer, frame: usize) -> Result<Vec<W>> {
        Ok(self.frame(frame, layer.depth).to_vec())
    }
}
