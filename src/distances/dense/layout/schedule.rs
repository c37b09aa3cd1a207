//! Which rank makes which shard when, and so when the layer before can be freed.
//!
//! A layer is made in rounds, in each of which a rank starts on its next shard. Few slots of a
//! shard are read by any other shard, so most of it is freed in its own round.

use super::geometry::Geometry;
use rayon::prelude::*;

/// The parts of a rank's shards that are last read in one round.
#[derive(Clone, Default)]
pub(crate) struct LastUses {
    /// Pairs of a shard and a slot.
    pub slots: Vec<(usize, usize)>,
    /// The shards that have no slot left.
    pub shards: Vec<usize>,
}

pub(crate) struct Schedule {
    rank: usize,
    /// The rank of each shard.
    pub owners: Vec<usize>,
    /// Each rank's shard in each round.
    shards: Vec<Vec<usize>>,
    /// The last uses of each round, for the even and the odd layers.
    last_uses_by_parity: [Vec<LastUses>; 2],
}

impl Schedule {
    /// Runs on the current rayon pool.
    pub fn new(geometry: &Geometry, rank: usize, ranks: usize) -> Schedule {
        let owners = geometry.owners(ranks);
        let mut shards = vec![Vec::new(); ranks];
        for (shard, &owner) in owners.iter().enumerate() {
            shards[owner].push(shard);
        }
        let mut schedule = Schedule {
            rank,
            owners,
            shards,
            last_uses_by_parity: Default::default(),
        };
        schedule.last_uses_by_parity = [0, 1].map(|depth| schedule.list_last_uses(geometry, depth));
        schedule
    }

    /// This rank's shards, ascending.
    pub fn own(&self) -> &[usize] {
        &self.shards[self.rank]
    }

    pub fn rounds(&self) -> usize {
        self.shards.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The shard that a rank starts on in a round.
    pub fn shard(&self, rank: usize, round: usize) -> Option<usize> {
        self.shards[rank].get(round).copied()
    }

    /// The parts of layer `depth` that are last read in a round.
    pub fn last_uses(&self, depth: usize, round: usize) -> &LastUses {
        &self.last_uses_by_parity[depth % 2][round]
    }

    fn list_last_uses(&self, geometry: &Geometry, depth: usize) -> Vec<LastUses> {
        let slots = geometry.slots(depth);
        let mut last_rounds = vec![vec![0; slots]; self.owners.len()];
        for shards in &self.shards {
            let read = |&shard: &usize| slots_read_by(geometry, shard, depth);
            let by_round: Vec<_> = shards.par_iter().map(read).collect();
            for (round, read) in by_round.into_iter().enumerate() {
                for (shard, slot) in read {
                    last_rounds[shard][slot] = round.max(last_rounds[shard][slot]);
                }
            }
        }
        let mut last_uses_by_parity = vec![LastUses::default(); self.rounds()];
        for &shard in self.own() {
            let mut last_of_all = 0;
            for (slot, &round) in last_rounds[shard].iter().enumerate() {
                last_uses_by_parity[round].slots.push((shard, slot));
                last_of_all = round.max(last_of_all);
            }
            last_uses_by_parity[last_of_all].shards.push(shard);
        }
        last_uses_by_parity
    }
}

/// The shards and slots of layer `depth` that a shard of the next one is made from.
fn slots_read_by(geometry: &Geometry, shard: usize, depth: usize) -> Vec<(usize, usize)> {
    let slots = geometry.slots(depth);
    let mut read: Vec<_> = (0..slots).map(|slot| (shard, slot)).collect();
    for frame in geometry.crossing_frames(shard, depth + 1) {
        let source = (geometry.shard_of(frame, depth), frame % slots);
        if !read.contains(&source) {
            read.push(source);
        }
    }
    read
}
