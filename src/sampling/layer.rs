//! Draws from a list of a whole layer.
//!
//! The boards are taken in the order of a seeded hash, so the order of the list plays no part, and
//! only those that are taken are kept. No board comes twice until all have come once.

use super::request::DrawRequest;
use crate::{
    distances::{DistanceOptions, list_states},
    error::{Error, Result},
    puzzle::{Board, Tile},
};
use std::{cmp::Ordering, collections::BinaryHeap};
use twox_hash::XxHash3_64;

/// Up to this many cells, a count of every state is quicker than one to a depth.
pub(super) const WHOLE_CELLS: usize = 12;

pub(super) fn draw(request: &DrawRequest) -> Result<Vec<Board>> {
    let mut boards = first_of_layer(request)?;
    let layer_size = boards.len();
    boards.reserve_exact(request.count - layer_size);
    let mut order = SeededOrder::new(request.seed);
    while boards.len() < request.count {
        request.control.check()?;
        order.round += 1;
        let keys = boards[..layer_size].iter().map(|board| order.hash(board));
        let mut order: Vec<(u64, usize)> = keys.zip(0..).collect();
        order.sort_unstable();
        order.truncate(request.count - boards.len());
        for (_, index) in order {
            boards.push(boards[index].clone());
        }
    }
    Ok(boards)
}

/// The boards with the lowest hashes of the first round. There is at least one.
fn first_of_layer(request: &DrawRequest) -> Result<Vec<Board>> {
    let DrawRequest { goal, distance, .. } = *request;
    let options = DistanceOptions {
        max_depth: (goal.size().cells() > WHOLE_CELLS).then_some(distance),
        memory: Some(request.spare_memory),
        threads: Some(request.solver.resources().threads()),
        ..DistanceOptions::default()
    };
    let mut order = SeededOrder::new(request.seed);
    let mut kept: BinaryHeap<Candidate> = BinaryHeap::new();
    let consider = |_, board: &Board| {
        let hash = order.hash(board);
        let candidate = || Candidate {
            hash,
            board: board.clone(),
        };
        if kept.len() < request.count {
            kept.push(candidate());
        } else if let Some(mut highest) = kept.peek_mut()
            && (hash, board.tiles()) < highest.key()
        {
            *highest = candidate();
        }
        Ok(())
    };
    let depths = distance..=distance;
    let found = list_states(goal, depths, &options, request.control, consider);
    let found = found.map_err(|error| request.explain_limit(error))?;
    if kept.is_empty() {
        let size = goal.size();
        let radius = found.layers.len() - 1;
        return Err(Error::input(format!(
            "no {size} board is {distance} moves from this goal: the farthest is {radius}"
        )));
    }
    let mut kept = kept.into_vec();
    kept.sort_unstable();
    Ok(kept.into_iter().map(|candidate| candidate.board).collect())
}

/// A board with its hash. Candidates are ordered by their hashes, and then by their tiles.
#[derive(PartialEq, Eq)]
struct Candidate {
    hash: u64,
    board: Board,
}

impl Candidate {
    fn key(&self) -> (u64, &[Tile]) {
        (self.hash, self.board.tiles())
    }
}

impl Ord for Candidate {
    fn cmp(&self, other: &Candidate) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Candidate) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

struct SeededOrder {
    seed: u64,
    /// The times that the whole layer has been taken.
    round: u64,
    bytes: Vec<u8>,
}

impl SeededOrder {
    fn new(seed: u64) -> SeededOrder {
        SeededOrder {
            seed,
            round: 0,
            bytes: Vec::new(),
        }
    }

    /// XXH3 of the round and the tiles, as little-endian numbers of 64 and 16 bits.
    fn hash(&mut self, board: &Board) -> u64 {
        self.bytes.clear();
        self.bytes.extend(self.round.to_le_bytes());
        for tile in board.tiles() {
            self.bytes.extend((tile.number() as u16).to_le_bytes());
        }
        XxHash3_64::oneshot_with_seed(self.seed, &self.bytes)
    }
}
