//! What came of a board.

use super::Algorithm;
use crate::{heuristic::Heuristic, puzzle::Move, search::Iteration};
use std::time::Duration;

/// How solving ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and it has been replayed.
    Solved,
    /// No moves lead to the goal.
    Unsolvable,
    /// A limit on time, nodes or memory came first.
    Limit,
}

/// The result of [`Solver::solve`](super::Solver::solve).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// Why, if it was not solved.
    pub reason: Option<String>,
    /// One solution; with [`Options::all`](super::Options::all), every optimal one, sorted. Empty unless solved.
    pub solutions: Vec<Vec<Move>>,
    /// Whether the solution is proven shortest.
    pub optimal: bool,
    /// No solution is shorter than this.
    pub lower_bound: usize,
    /// The search that gave the answer. [`Algorithm::Auto`] only if none was needed.
    pub algorithm: Algorithm,
    /// That search's heuristic.
    pub heuristic: Option<Heuristic>,
    /// The name of its partition.
    pub partition: Option<String>,
    /// The heuristic's value for the start.
    pub initial_estimate: Option<usize>,
    /// Children made after move pruning, over all iterations and threads.
    pub generated: u64,
    /// Nodes whose children were listed, over all iterations and threads.
    pub expanded: u64,
    /// The passes of IDA\*.
    pub iterations: Vec<Iteration>,
    /// The time searched, without that for opening and building tables.
    pub time: Duration,
}

impl Outcome {
    /// The first solution.
    pub fn moves(&self) -> Option<&[Move]> {
        self.solutions.first().map(Vec::as_slice)
    }
}
