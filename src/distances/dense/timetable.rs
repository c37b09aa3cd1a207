//! Which rank makes which shard when, and so when the layer before can be let go.
//!
//! A layer is made in **rounds**, in each of which a rank starts on its next shard. Few slots of a
//! shard are read by any other shard, so most of it is let go in its own round.

use super::geometry::Geometry;
use rayon::prelude::*;

/// What of a rank's shards is last read in one round.
#[derive(Clone, Default)]
pub(super) struct Expiry {
    /// Each a shard and a slot.
    pub slots: Vec<(usize, usize)>,
    /// Those that have no slot left.
    pub shards: Vec<usize>,
}

pub(super) struct Timetable {
    rank: usize,
    /// The rank of each shard.
    pub owners: Vec<usize>,
    /// For each rank, by round.
    shards: Vec<Vec<usize>>,
    /// For the even and the odd layers, by round.
    expiries: [Vec<Expiry>; 2],
}

impl Timetable {
    /// Runs on the current rayon pool.
    pub fn new(geometry: &Geometry, rank: usize, ranks: usize) -> Timetable {
        let owners = geometry.owners(ranks);
        let mut shards = vec![Vec::new(); ranks];
        for (shard, &owner) in owners.iter().enumerate() {
            shards[owner].push(shard);
        }
        let mut timetable = Timetable {
            rank,
            owners,
            shards,
            expiries: Default::default(),
        };
        timetable.expiries = [0, 1].map(|depth| timetable.list_expiries(geometry, depth));
        timetable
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

    /// What of layer `depth` is last read in a round.
    pub fn expiry(&self, depth: usize, round: usize) -> &Expiry {
        &self.expiries[depth % 2][round]
    }

    fn list_expiries(&self, geometry: &Geometry, depth: usize) -> Vec<Expiry> {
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
        let mut expiries = vec![Expiry::default(); self.rounds()];
        for &shard in self.own() {
            let mut last_of_all = 0;
            for (slot, &round) in last_rounds[shard].iter().enumerate() {
                expiries[round].slots.push((shard, slot));
                last_of_all = round.max(last_of_all);
            }
            expiries[last_of_all].shards.push(shard);
        }
        expiries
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
