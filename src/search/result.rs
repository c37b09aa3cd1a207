//! The result of a search, and the ways in which it is interrupted.

use crate::{
    control::Stop,
    error::{Error, ErrorKind},
    puzzle::{Metric, Move},
};
use std::ops::RangeInclusive;

/// The memory of a solution besides a byte for each move: its vector, and the allocator's share.
const SOLUTION_OVERHEAD: usize = 40;

/// A beam's solution is taken to be too long by one part in this many, at most.
const EXCESS_PARTS: usize = 10;
/// Once a search is under way, an iteration has so many times the nodes of the one before.
const GROWTHS: RangeInclusive<f64> = 2.0..=12.0;

/// One pass of IDA\* with one bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Iteration {
    /// No node with more moves made plus moves estimated was expanded. With tile costs, it is in
    /// [parts](crate::Cost::denominator) of a cost.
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

    /// Takes a `solution` in place of its own, if it has none as short.
    pub fn keep_shorter(&mut self, solution: Option<Vec<Move>>, metric: Metric) {
        self.keep_least(solution, |moves| metric.length(moves));
    }

    /// Keeps the solution that has the least `measure`.
    pub fn keep_least(&mut self, solution: Option<Vec<Move>>, measure: impl Fn(&[Move]) -> usize) {
        self.solutions.extend(solution);
        self.solutions.sort_by_key(|moves| measure(moves));
        self.solutions.truncate(1);
    }

    /// For a stopped IDA*, the nodes of the iteration for a later `bound`, if the iterations go on
    /// growing as the finished ones did.
    pub fn extrapolated_nodes(&self, bound: usize) -> f64 {
        let (known, growth) = match self.iterations[..] {
            [.., earlier, last, _] => (
                last,
                last.generated as f64 / earlier.generated.max(1) as f64,
            ),
            [first, ..] => (first, *GROWTHS.end()),
            [] => return 0.0,
        };
        let growth = growth.clamp(*GROWTHS.start(), *GROWTHS.end());
        let iterations = bound.saturating_sub(known.bound) / 2;
        known.generated as f64 * growth.powf(iterations as f64)
    }

    /// The result for a start that is the goal.
    pub fn already_solved() -> SearchResult {
        SearchResult {
            solutions: vec![Vec::new()],
            ..SearchResult::starting_at(0)
        }
    }
}

/// The optimal length is all but certain to be at least this, if a beam's solution has `length`.
pub(crate) fn likely_lower_bound(length: usize) -> usize {
    length - length / EXCESS_PARTS
}

/// The memory of `count` solutions of one length.
pub(super) fn solution_bytes(count: usize, length: usize) -> u64 {
    (count * (length + SOLUTION_OVERHEAD)) as u64
}

/// Why a search ended early. A stop is an outcome of the search, and a failure is not.
#[derive(Debug)]
pub(crate) enum Interruption {
    Stopped(Stop),
    Failed(Error),
}

impl Interruption {
    pub fn into_stop(self) -> Result<Stop, Error> {
        match self {
            Interruption::Stopped(stop) => Ok(stop),
            Interruption::Failed(error) if error.kind() == ErrorKind::Cancelled => {
                Ok(Stop::Cancelled)
            }
            Interruption::Failed(error) => Err(error),
        }
    }
}

impl From<Stop> for Interruption {
    fn from(stop: Stop) -> Interruption {
        Interruption::Stopped(stop)
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Interruption {
        Interruption::Failed(error)
    }
}
