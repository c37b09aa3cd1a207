//! Sends other ranks the packed frames that cross into their shards.

use crate::{
    distances::{
        communicator::Communicator,
        dense::storage::{inputs::Inputs, layer::Layer, rank_state::RankState},
    },
    error::Result,
};

/// The largest frame of any board packs into 343 kB, so a message has 11 MB at most.
const FRAMES_PER_MESSAGE: usize = 32;

/// One rank's end of the exchange.
pub(crate) struct FrameExchange<'a, 'e> {
    shared: &'a RankState<'a>,
    exchange: &'e dyn Communicator,
    outgoing: Inputs<'a>,
    message: Vec<u32>,
}

impl<'a, 'e> FrameExchange<'a, 'e> {
    pub fn new(shared: &'a RankState, exchange: &'e dyn Communicator) -> Self {
        FrameExchange {
            shared,
            exchange,
            outgoing: Inputs::default(),
            message: Vec::new(),
        }
    }

    /// Takes into `inputs` all that crosses from `source` into this rank's shard of a round, and
    /// serves the other ranks likewise. Both ends work out the same lists of frames.
    pub fn exchange(
        &mut self,
        round: usize,
        source: &Layer<'a>,
        inputs: &mut Inputs<'a>,
    ) -> Result<()> {
        let rank = self.exchange.rank();
        let ranks = self.exchange.ranks();
        let wanted = self.crossing(rank, round, source);
        inputs.fetch(self.shared, source, &self.held_by(rank, &wanted, source))?;
        for shift in 1..ranks {
            let to = (rank + shift) % ranks;
            let from = (rank + ranks - shift) % ranks;
            let outgoing = self.held_by(rank, &self.crossing(to, round, source), source);
            let incoming = self.held_by(from, &wanted, source);
            let mut outgoing = outgoing.chunks(FRAMES_PER_MESSAGE);
            let mut incoming = incoming.chunks(FRAMES_PER_MESSAGE);
            while outgoing.len() + incoming.len() > 0 {
                let sent_lengths = self.compose(source, outgoing.next().unwrap_or_default())?;
                let frames = incoming.next().unwrap_or_default();
                let mut lengths = vec![0; frames.len()];
                self.swap(to, &sent_lengths, from, &mut lengths);
                let lengths = lengths.into_iter().map(|length| length as usize);
                let room = inputs.make_room(frames.iter().copied().zip(lengths));
                self.swap(to, &self.message, from, room);
            }
        }
        Ok(())
    }

    /// The partial frames that cross into a rank's shard of a round, ascending.
    fn crossing(&self, rank: usize, round: usize, source: &Layer) -> Vec<usize> {
        let Some(shard) = self.shared.schedule.shard(rank, round) else {
            return Vec::new();
        };
        source.partial_among(
            self.shared
                .geometry
                .crossing_frames(shard, source.depth + 1),
        )
    }

    fn held_by(&self, rank: usize, frames: &[usize], source: &Layer) -> Vec<usize> {
        let shard_of = |frame| self.shared.geometry.shard_of(frame, source.depth);
        let is_held = |&frame: &usize| self.shared.schedule.owners[shard_of(frame)] == rank;
        frames.iter().copied().filter(is_held).collect()
    }

    /// Makes the message of some frames, and returns their lengths.
    fn compose(&mut self, source: &Layer<'a>, frames: &[usize]) -> Result<Vec<u32>> {
        self.outgoing.fetch(self.shared, source, frames)?;
        self.message.clear();
        let mut lengths = Vec::new();
        for &frame in frames {
            let units = self.outgoing.get(frame);
            self.message.extend_from_slice(units);
            lengths.push(units.len() as u32);
        }
        self.outgoing.clear();
        Ok(lengths)
    }

    fn swap(&self, to: usize, out: &[u32], from: usize, into: &mut [u32]) {
        let out = bytemuck::cast_slice(out);
        let into = bytemuck::cast_slice_mut(into);
        self.exchange.swap(to, out, from, into);
    }
}
