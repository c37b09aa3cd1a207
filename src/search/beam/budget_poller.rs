//! Counts a beam's nodes and memory against the budget, and reports its progress.

use crate::control::{BestSoFar, Budget, NodeCounter, Reservation, Stop};
use std::ops::Range;

/// The nodes between two checks of the limits.
const POLL_NODES: u64 = 20_000;
/// The beams that may run at once.
const MAX_BEAMS: u64 = 2;
const MIN_WIDTH: usize = 2;

/// Where the whole search stands while a beam runs.
#[derive(Clone)]
pub(super) struct BeamStatus {
    /// No solution is shorter than this, and the best so far is that long.
    pub bound: usize,
    pub best: usize,
    /// The shares of the search that are done before the beam, and after it.
    pub shares: Range<f64>,
    /// About how many moves the beam will make.
    pub expected_moves: usize,
    /// The single-tile moves of the best solution so far.
    pub best_moves: usize,
}

impl BeamStatus {
    /// Splits the share between two beams that run in turn.
    pub fn halves(self) -> [BeamStatus; 2] {
        let Range { start, end } = self.shares;
        let middle = start.midpoint(end);
        [start..middle, middle..end].map(|shares| BeamStatus { shares, ..self })
    }

    /// The state for further work, once the whole share counts as done.
    pub fn at_end(mut self) -> BeamStatus {
        self.shares.start = self.shares.end;
        self
    }
}

pub(super) struct BudgetPoller<'a> {
    budget: &'a Budget<'a>,
    status: BeamStatus,
    counter: NodeCounter<'a>,
    reservation: Reservation<'a>,
    /// Whether the beam got less than the width that it asked for.
    pub is_narrowed: bool,
}

impl<'a> BudgetPoller<'a> {
    pub fn new(budget: &'a Budget<'a>, status: BeamStatus) -> Self {
        BudgetPoller {
            budget,
            status,
            counter: NodeCounter::new(budget),
            reservation: budget.reserve(),
            is_narrowed: false,
        }
    }

    /// Takes the memory for as much of a beam's `width` as it may have, and returns that much.
    pub fn reserve(&mut self, width: usize, node_bytes: usize) -> Result<usize, Stop> {
        let memory = self.budget.memory() / MAX_BEAMS;
        let most_nodes = (memory / node_bytes as u64) as usize;
        self.is_narrowed = most_nodes <= width;
        let width = width.min(most_nodes).max(MIN_WIDTH);
        self.reservation
            .resize(memory.min((width * node_bytes) as u64))?;
        Ok(width)
    }

    /// Reports the beam's whole share as done from now on.
    pub fn finish_share(&mut self) {
        self.status = self.status.clone().at_end();
    }

    #[inline(always)]
    pub fn count(&mut self, generated: usize, expanded: usize) {
        self.counter.generated += generated as u64;
        self.counter.expanded += expanded as u64;
    }

    /// Says now and then whether the beam, which has made so many `moves`, must stop.
    #[inline(always)]
    pub fn poll(&mut self, moves: usize) -> Result<(), Stop> {
        if self.counter.generated < POLL_NODES.min(self.budget.nodes_left()) {
            return Ok(());
        }
        self.counter.flush();
        let BeamStatus {
            bound,
            best,
            ref shares,
            ..
        } = self.status;
        let own_share = (moves as f64 / self.status.expected_moves as f64).min(1.0);
        let share_done = shares.start + own_share * (shares.end - shares.start);
        self.budget
            .poll_with_best(bound, BestSoFar { best, share_done })
    }
}
