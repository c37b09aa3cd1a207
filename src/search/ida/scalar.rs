//! The tree of textbook IDA*: a node at a time, with any heuristic, on any board.
//!
//! It is never split among threads, so that its node counts are those of a paper's.

use super::{
    context::Context,
    depth_first::{DepthFirst, Pass, Root},
    driver::{Searched, Tree},
    progress::Progress,
};
use crate::{
    control::{NodeCounter, Stop},
    error::Result,
    heuristic::Estimator,
    puzzle::{Move, Position},
    rank::MAX_CELLS,
    search::result::Interruption,
    search::{
        pruner::{Pruner, Pruning},
        weight::Weight,
    },
};

/// The nodes between two checks of the limits.
const POLL_NODES: u64 = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub pruning: Pruning,
    pub weight: Weight,
    /// Whether to list every optimal solution.
    pub all: bool,
    /// Whether all solutions have one parity.
    pub has_parity: bool,
    /// Gives up after this many nodes, whatever the budget allows.
    pub node_limit: Option<u64>,
}

pub(crate) struct ScalarTree<'a, E: Estimator> {
    start: &'a Position,
    start_estimate: E::State,
    estimator: &'a E,
    /// Without a pruner, only the move back is left out.
    pruner: Option<&'static Pruner>,
    settings: Settings,
    /// The least cost of any node that has not been expanded yet.
    next_cost: u64,
}

impl<E: Estimator> Tree for ScalarTree<'_, E> {
    fn estimate(&self) -> usize {
        E::value(self.start_estimate) as usize
    }

    fn first_bound(&self) -> usize {
        self.possible_length(self.settings.weight.length_bound(self.next_cost))
    }

    fn next_bound(&self, _: usize) -> usize {
        self.first_bound()
    }

    fn threshold(&self, bound: usize) -> usize {
        Weight::ONE.length_bound(self.cost_limit(bound))
    }

    /// With a weight, a solution may be longer than the bound.
    fn is_within(&self, _: &[Move], _: usize) -> bool {
        true
    }

    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption> {
        let (solutions, next_cost) = self.search(self.cost_limit(progress.bound), context)?;
        self.next_cost = next_cost;
        Ok(Searched::Whole(solutions))
    }
}

impl<'a, E: Estimator> ScalarTree<'a, E> {
    pub fn new(start: &'a Position, estimator: &'a E, settings: Settings) -> Result<Self> {
        let has_pruner = start.size.cells() <= MAX_CELLS;
        let start_estimate = estimator.start(start)?;
        Ok(ScalarTree {
            start,
            start_estimate,
            estimator,
            pruner: has_pruner.then(|| Pruner::shallow(start.size, settings.pruning)),
            settings,
            next_cost: settings.weight.cost(0, E::value(start_estimate)),
        })
    }

    /// The highest cost that the iteration for a `bound` expands.
    fn cost_limit(&self, bound: usize) -> u64 {
        match self.settings.weight {
            Weight::ONE => Weight::ONE.cost(bound as u64, 0),
            _ => self.next_cost,
        }
    }

    /// The least length from `bound` up that has the parity of every solution.
    fn possible_length(&self, bound: usize) -> usize {
        let has_other_parity = (bound + self.start.blank_steps()) % 2 == 1;
        bound + usize::from(has_other_parity && self.settings.has_parity)
    }

    /// Checks the limits, and returns the nodes that may be generated before the next check.
    fn poll(&self, context: Context) -> Result<u64, Stop> {
        context.poll()?;
        let allowed = POLL_NODES.min(context.budget.nodes_left());
        let Some(node_limit) = self.settings.node_limit else {
            return Ok(allowed);
        };
        match node_limit.saturating_sub(context.budget.generated()) {
            0 => Err(Stop::Nodes),
            left => Ok(allowed.min(left)),
        }
    }

    /// Searches every path that costs at most `limit`. Returns the solutions, and the least cost
    /// that was over the limit.
    fn search(&self, limit: u64, context: Context) -> Result<(Vec<Vec<Move>>, u64), Stop> {
        let root = Root {
            position: self.start,
            estimate: self.start_estimate,
            estimator: self.estimator,
            pruner: self.pruner,
            weight: self.settings.weight,
        };
        let pass = Pass::new(root, limit, self.settings.all, context.budget);
        let mut search = DepthFirst::new(&pass);
        search.begin(&[]);
        context.budget.count(0, 1);
        while !search.is_done() {
            let allowed = self.poll(context)?;
            let _ = search.search(allowed, &mut NodeCounter::new(context.budget))?;
        }
        search.end();
        let next_limit = pass.next_limit();
        Ok((pass.into_solutions(), next_limit))
    }
}
