//! Draws from a whole layer.
//!
//! The boards are taken in the order of a seeded hash, so the order in which they are found plays no
//! part, and only those that are taken are kept. No board comes twice until all have come once.

use super::{
    order::{BoardHasher, HashedBoard},
    paths,
    request::DrawRequest,
};
use crate::{
    distances::{DistanceOptions, list_states},
    error::{Error, Result},
    puzzle::Board,
};
use std::collections::BinaryHeap;

/// Up to this many cells, a count of every state is quicker than one to a depth.
pub(super) const WHOLE_CELLS: usize = 12;

/// It gives the same boards as [`draw_breadth_first`]. The `layer_size` may be a guess.
pub(super) fn draw_depth_first(request: &DrawRequest, layer_size: u64) -> Result<Vec<Board>> {
    repeat(request, paths::first_of_layer(request, layer_size)?)
}

pub(super) fn draw_breadth_first(request: &DrawRequest) -> Result<Vec<Board>> {
    repeat(request, first_of_counted_layer(request)?)
}

/// Extends the `boards` to the requested count. If there are fewer, they are the whole layer, which
/// is then repeated in a new order for each round.
fn repeat(request: &DrawRequest, mut boards: Vec<Board>) -> Result<Vec<Board>> {
    let layer_size = boards.len();
    boards.reserve_exact(request.count - layer_size);
    while boards.len() < request.count {
        request.control.check()?;
        let round = (boards.len() / layer_size) as u64;
        let mut hasher = BoardHasher::new(request.seed, round, request.goal);
        let hash = |board| hasher.set(board).hash();
        let mut order: Vec<(u64, usize)> = boards[..layer_size].iter().map(hash).zip(0..).collect();
        order.sort_unstable();
        order.truncate(request.count - boards.len());
        for (_, index) in order {
            boards.push(boards[index].clone());
        }
    }
    Ok(boards)
}

/// The boards with the lowest hashes of the first round. There is at least one.
fn first_of_counted_layer(request: &DrawRequest) -> Result<Vec<Board>> {
    let DrawRequest { goal, distance, .. } = *request;
    let options = DistanceOptions {
        max_depth: (goal.size().cells() > WHOLE_CELLS).then_some(distance),
        memory: Some(request.spare_memory),
        threads: Some(request.solver.resources().threads()),
        ..DistanceOptions::default()
    };
    let mut hasher = BoardHasher::new(request.seed, 0, goal);
    let mut kept: BinaryHeap<HashedBoard> = BinaryHeap::new();
    let consider = |_, board: &Board| {
        let hash = hasher.set(board).hash();
        let candidate = || HashedBoard {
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
