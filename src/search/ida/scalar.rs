//! The tree of textbook IDA*: a node at a time, with any heuristic, on any board.
//!
//! It is never split among threads, so that its node counts are those of a paper's.

use super::{
    context::{Context, Interruption},
    driver::{Searched, Tree},
    progress::Progress,
};
use crate::{
    control::{NodeCounter, Stop},
    error::Result,
    heuristic::Estimator,
    puzzle::{Move, Position},
    rank::MAX_CELLS,
    search::{
        pruner::{Pruner, Pruning},
        result::solution_bytes,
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
    /// Gives up after this many nodes, whatever the budget allows.
    pub node_limit: Option<u64>,
}

/// A node on the current path.
struct Visit<S> {
    estimate: S,
    /// The first `count` are the moves not yet tried, last first, each with the pruner's state
    /// after it.
    untried: [(Move, u32); Move::ALL.len()],
    count: usize,
}

impl<S> Visit<S> {
    #[inline(always)]
    fn add(&mut self, way: Move, state: u32) {
        self.untried[self.count] = (way, state);
        self.count += 1;
    }

    #[inline(always)]
    fn take(&mut self) -> Option<(Move, u32)> {
        self.count = self.count.checked_sub(1)?;
        Some(self.untried[self.count])
    }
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
        let mut solutions = Vec::new();
        self.next_cost = self.search(self.cost_limit(progress.bound), &mut solutions, context)?;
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
            Weight::ONE => Weight::ONE.cost(bound as u32, 0),
            _ => self.next_cost,
        }
    }

    /// The least length from `bound` up that has the parity of every solution.
    fn possible_length(&self, bound: usize) -> usize {
        bound + (bound + self.start.blank_steps()) % 2
    }

    /// Lists the moves from `position`. `state` is the pruner's, and `last` the move that led here.
    #[inline(always)]
    fn visit(
        &self,
        position: &Position,
        estimate: E::State,
        state: u32,
        last: Option<Move>,
    ) -> Visit<E::State> {
        let mut visit = Visit {
            estimate,
            untried: [(Move::Up, 0); _],
            count: 0,
        };
        if let Some(pruner) = self.pruner {
            for branch in pruner.fork(state).branches() {
                visit.add(branch.way(), branch.state());
            }
        } else {
            for (way, _) in position.size.neighbours(position.blank) {
                if Some(way.opposite()) != last {
                    visit.add(way, state);
                }
            }
        }
        visit.untried[..visit.count].reverse();
        visit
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

    /// Searches every path that costs at most `limit`, and returns the least cost that was over it.
    fn search(
        &self,
        limit: u64,
        solutions: &mut Vec<Vec<Move>>,
        context: Context,
    ) -> Result<u64, Stop> {
        let mut position = self.start.clone();
        let first_state = Pruner::start_state(position.blank);
        let mut visits = vec![self.visit(&position, self.start_estimate, first_state, None)];
        let mut path: Vec<Move> = Vec::new();
        let mut next_limit = u64::MAX;
        let mut reservation = context.budget.reserve();
        let mut counter = NodeCounter::new(context.budget);
        counter.expanded += 1;
        let mut allowed = 0;
        while let Some(visit) = visits.last_mut() {
            let Some((way, state)) = visit.take() else {
                visits.pop();
                if let Some(way) = path.pop() {
                    position.slide(way.opposite());
                }
                continue;
            };
            if counter.generated == allowed {
                counter.flush();
                allowed = self.poll(context)?;
            }
            let slide = position.slide(way);
            counter.generated += 1;
            let estimate = self.estimator.after(visit.estimate, &position, slide);
            let moves_left = E::value(estimate);
            let cost = self.settings.weight.cost(path.len() as u32 + 1, moves_left);
            if cost > limit {
                next_limit = next_limit.min(cost);
            } else if moves_left > 0 {
                path.push(way);
                visits.push(self.visit(&position, estimate, state, Some(way)));
                counter.expanded += 1;
                continue;
            } else {
                solutions.push([&path[..], &[way]].concat());
                if !self.settings.all {
                    break;
                }
                reservation.resize(solution_bytes(solutions.len(), path.len()))?;
            }
            position.slide(way.opposite());
        }
        Ok(next_limit)
    }
}
