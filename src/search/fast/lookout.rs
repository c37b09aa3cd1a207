//! One beam's dealings with the budget: its nodes, its memory, and the reports of how far it is.

use crate::{
    control::{Betterment, Budget, Lease, Stop},
    search::node_counter::NodeCounter,
};
use std::ops::Range;

/// The nodes between two looks at the limits.
const POLL_NODES: u64 = 20_000;
/// The beams that may run at once.
const MOST_BEAMS: u64 = 2;
const MIN_WIDTH: usize = 2;

/// Where the whole search stands while a beam runs.
#[derive(Clone)]
pub(super) struct Situation {
    /// No solution is shorter than this, and the best so far is that long.
    pub bound: usize,
    pub best: usize,
    /// The shares of the search that are done before the beam, and after it.
    pub shares: Range<f64>,
    /// About as many as the beam will make.
    pub moves: usize,
}

impl Situation {
    /// For two beams that run in turn.
    pub fn halves(self) -> [Situation; 2] {
        let Range { start, end } = self.shares;
        let middle = start.midpoint(end);
        [start..middle, middle..end].map(|shares| Situation { shares, ..self })
    }

    /// For more work, once the whole share counts as done.
    pub fn at_end(mut self) -> Situation {
        self.shares.start = self.shares.end;
        self
    }
}

pub(super) struct Lookout<'a> {
    budget: &'a Budget<'a>,
    situation: Situation,
    counter: NodeCounter<'a>,
    lease: Lease<'a>,
    /// Whether the beam got less than the width that it asked for.
    pub is_cramped: bool,
}

impl<'a> Lookout<'a> {
    pub fn new(budget: &'a Budget<'a>, situation: Situation) -> Self {
        Lookout {
            budget,
            situation,
            counter: NodeCounter::new(budget),
            lease: budget.lease(),
            is_cramped: false,
        }
    }

    /// Takes the memory for as much of a beam's `width` as it may have, and returns that much.
    pub fn make_room(&mut self, width: usize, node_bytes: usize) -> Result<usize, Stop> {
        let memory = self.budget.memory() / MOST_BEAMS;
        let most_nodes = (memory / node_bytes as u64) as usize;
        self.is_cramped = most_nodes <= width;
        let width = width.min(most_nodes).max(MIN_WIDTH);
        self.lease.resize(memory.min((width * node_bytes) as u64))?;
        Ok(width)
    }

    /// Reports the beam's whole share as done from now on.
    pub fn rest_on_share(&mut self) {
        self.situation = self.situation.clone().at_end();
    }

    #[inline(always)]
    pub fn count(&mut self, generated: usize, expanded: usize) {
        self.counter.generated += generated as u64;
        self.counter.expanded += expanded as u64;
    }

    /// Says now and then whether the beam, which has made so many `moves`, must stop.
    #[inline(always)]
    pub fn look(&mut self, moves: usize) -> Result<(), Stop> {
        if self.counter.generated < POLL_NODES.min(self.budget.nodes_left()) {
            return Ok(());
        }
        self.counter.flush();
        let Situation {
            bound,
            best,
            ref shares,
            ..
        } = self.situation;
        let own_share = (moves as f64 / self.situation.moves as f64).min(1.0);
        let share_done = shares.start + own_share * (shares.end - shares.start);
        self.budget
            .poll_bettering(bound, Betterment { best, share_done })
    }
}
