//! Every first move that starts an optimal solution.
//!
//! A move changes a board's distance by one at most. So if the board needs L moves, a neighbour
//! needs L - 1 or more, and a search that stops after the bound L - 1 tells which. It also stops
//! at its first solution, and prunes duplicate paths, as a list of all solutions cannot. With tile
//! costs, the move's own cost takes the place of 1.

use super::outcome::{Limit, Outcome, Status};
use crate::{
    control::Limits,
    error::Result,
    puzzle::{Board, Cost, Move},
};

/// Adds them to the optimal `outcome` of `board`, unless a limit comes first. `search` solves a
/// neighbour, and what it spends counts against the board's `limits`.
pub(super) fn add_to(
    mut outcome: Outcome,
    board: &Board,
    limits: Limits,
    is_every_solution_known: bool,
    search: impl Fn(&Board, Limits) -> Result<Outcome>,
) -> Result<Outcome> {
    let length = outcome.lower_bound;
    let mut best = Vec::new();
    for way in Move::ALL {
        let starts_so = |moves: &Vec<Move>| moves.first() == Some(&way);
        if outcome.solutions.iter().any(starts_so) {
            best.push(way);
            continue;
        }
        let Some(neighbour) = board.moved(way).filter(|_| !is_every_solution_known) else {
            continue;
        };
        let Some(rest) = length.checked_sub(outcome.cost_kind.parts_of(board, &[way])) else {
            continue;
        };
        let left = Limits {
            nodes: limits.nodes.saturating_sub(outcome.generated),
            time: limits.time.saturating_sub(outcome.time),
            length: rest,
        };
        let onward = search(&neighbour, left)?;
        outcome.generated += onward.generated;
        outcome.expanded += onward.expanded;
        outcome.time += onward.time;
        match onward.limit {
            _ if onward.lower_bound > rest => {}
            None => best.push(way),
            Some(limit) => return Ok(stopped(outcome, limit)),
        }
    }
    outcome.best_moves = Some(best);
    Ok(outcome)
}

fn stopped(outcome: Outcome, limit: Limit) -> Outcome {
    let optimum = outcome.amount(outcome.lower_bound);
    let noun = if outcome.cost_kind == Cost::Unit {
        "length"
    } else {
        "cost"
    };
    Outcome {
        status: Status::Limit,
        reason: Some(format!(
            "{}, having proved that the optimal {noun} is {optimum}, but not which moves are best",
            limit.stopped()
        )),
        limit: Some(limit),
        ..outcome
    }
}
