//! Draws from a list of a whole layer.
//!
//! The boards are taken in the order of a seeded hash, so the order of the list plays no part, and
//! only those that are taken are kept. No board comes twice until all have come once.

use super::request::DrawRequest;
use crate::{
    distances::{DistanceOptions, list_states},
    error::{Error, Result},
    puzzle::Board,
};
use std::collections::BTreeMap;
use twox_hash::XxHash3_64;

/// Up to this many cells, a count of every state is quicker than one to a depth.
pub(super) const WHOLE_CELLS: usize = 12;

pub(super) fn draw(request: &DrawRequest) -> Result<Vec<Board>> {
    let mut layer = first_of_layer(request)?;
    let mut boards = layer.clone();
    let mut lottery = Lottery::new(request.seed);
    while boards.len() < request.count {
        lottery.round += 1;
        layer.sort_by_cached_key(|board| lottery.ticket(board));
        boards.extend_from_slice(&layer);
    }
    Ok(boards)
}

/// The boards with the lowest tickets of the first round. There is at least one.
fn first_of_layer(request: &DrawRequest) -> Result<Vec<Board>> {
    let DrawRequest { goal, distance, .. } = *request;
    let resources = request.solver.resources();
    let options = DistanceOptions {
        max_depth: (goal.size().cells() > WHOLE_CELLS).then_some(distance),
        memory: Some(resources.memory()),
        threads: Some(resources.threads()),
        ..DistanceOptions::default()
    };
    let mut lottery = Lottery::new(request.seed);
    let mut kept = BTreeMap::new();
    let mut highest_wanted = u64::MAX;
    let consider = |_, board: &Board| {
        let ticket = lottery.ticket(board);
        if ticket <= highest_wanted {
            // The tiles settle a tie.
            kept.insert((ticket, board.tiles().to_vec()), board.clone());
            if kept.len() > request.count
                && let Some(((dropped, _), _)) = kept.pop_last()
            {
                highest_wanted = dropped;
            }
        }
        Ok(())
    };
    let depths = distance..=distance;
    let found = list_states(goal, depths, &options, request.control, consider)?;
    if kept.is_empty() {
        let size = goal.size();
        let radius = found.layers.len() - 1;
        return Err(Error::input(format!(
            "no {size} board is {distance} moves from this goal: the farthest is {radius}"
        )));
    }
    Ok(kept.into_values().collect())
}

struct Lottery {
    seed: u64,
    /// The times that the whole layer has been taken.
    round: u64,
    bytes: Vec<u8>,
}

impl Lottery {
    fn new(seed: u64) -> Lottery {
        Lottery {
            seed,
            round: 0,
            bytes: Vec::new(),
        }
    }

    /// XXH3 of the round and the tiles, as little-endian numbers of 64 and 16 bits.
    fn ticket(&mut self, board: &Board) -> u64 {
        self.bytes.clear();
        self.bytes.extend(self.round.to_le_bytes());
        for tile in board.tiles() {
            self.bytes.extend((tile.number() as u16).to_le_bytes());
        }
        XxHash3_64::oneshot_with_seed(self.seed, &self.bytes)
    }
}
