//! The result of a search.

use crate::{control::Stop, puzzle::Move};

/// The memory of a solution besides a byte for each move: its vector, and the allocator's share.
const SOLUTION_OVERHEAD: usize = 40;

/// One pass of IDA\* with one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// No node with more moves made plus moves estimated was expanded.
    pub bound: usize,
    /// The nodes generated in this pass.
    pub generated: u64,
}

/// How a search ended.
#[derive(Default)]
pub(crate) struct SearchResult {
    pub solutions: Vec<Vec<Move>>,
    /// Set if the search was cut short.
    pub stop: Option<Stop>,
    /// No solution is shorter.
    pub lower_bound: usize,
    /// The heuristic's value for the start.
    pub initial_estimate: Option<usize>,
    pub iterations: Vec<Iteration>,
}

impl SearchResult {
    /// A result that has only the start's estimate so far.
    pub fn starting_at(estimate: usize) -> SearchResult {
        SearchResult {
            lower_bound: estimate,
            initial_estimate: Some(estimate),
            ..SearchResult::default()
        }
    }

    /// A solution that is proven shortest.
    pub(super) fn solved(moves: Vec<Move>) -> SearchResult {
        SearchResult {
            lower_bound: moves.len(),
            solutions: vec![moves],
            ..SearchResult::default()
        }
    }

    pub fn stopped(stop: Stop, lower_bound: usize) -> SearchResult {
        SearchResult {
            stop: Some(stop),
            lower_bound,
            ..SearchResult::default()
        }
    }

    /// The result for a start that is the goal.
    pub fn already_solved() -> SearchResult {
        SearchResult {
            solutions: vec![Vec::new()],
            ..SearchResult::starting_at(0)
        }
    }
}

/// The memory of `count` solutions of one length.
pub(super) fn solution_bytes(count: usize, length: usize) -> u64 {
    (count * (length + SOLUTION_OVERHEAD)) as u64
}
