//! IDA*'s tree for tiles that have costs: a node at a time, on all threads.
//!
//! Few nodes have any one cost, so raising the limit to the next would add next to nothing to each
//! iteration. So the limit is raised by as much as should multiply the nodes by a fixed factor
//! (Sarkar, Chakrabarti, Ghose and De Sarkar, 1991). The last limit is then above the optimum, and that
//! iteration goes on after each solution for a cheaper one.

use super::{
    context::Context,
    depth_first::{DepthFirst, Pass, Root},
    driver::{self, Hooks, Searched, Tree},
    progress::Progress,
    scalar::Settings,
    threads,
};
use crate::{
    control::Stop,
    error::Result,
    heuristic::Estimator,
    machine::lock,
    puzzle::{Move, Position},
    rank::MAX_CELLS,
    search::{
        Pruner, Pruning, Weight,
        result::{Interruption, SearchResult},
    },
};
use std::sync::Mutex;

/// Each iteration should have so many times the nodes of the one before.
const GROWTH: f64 = 4.0;
/// The first rise of the limit is one part in this many of the estimate.
const FIRST_RISE_PARTS: f64 = 50.0;
/// No rise is more than this many times the one before.
const MAX_RISE_RATIO: f64 = 1.5;

struct CostTree<'a, E: Estimator> {
    start: &'a Position,
    start_estimate: E::State,
    estimator: &'a E,
    settings: Settings,
    /// The least cost of any node that has not been expanded yet.
    next_cost: u64,
    /// The highest cost that the coming iteration expands, and how far that has just been raised.
    limit: u64,
    rise: f64,
    /// The best solution of an iteration that was stopped.
    unproven: Option<Vec<Move>>,
}

/// The cheapest solution, or with `all` every one that is as cheap. The bounds are in parts of a cost.
/// A search that has a `node_limit` is out of reach once an iteration ends after that.
pub(crate) fn search<E: Estimator<State: Send + Sync> + Sync>(
    start: &Position,
    estimator: &E,
    settings: Settings,
    context: Context,
) -> Result<SearchResult> {
    let start_estimate = estimator.start(start)?;
    let limit = settings.weight.cost(0, E::value(start_estimate));
    let mut tree = CostTree {
        start,
        start_estimate,
        estimator,
        settings,
        next_cost: limit,
        limit,
        rise: limit as f64 / FIRST_RISE_PARTS,
        unproven: None,
    };
    let mut found = driver::search(&mut tree, settings.all, context, &Hooks::NONE)?;
    if let (Some(moves), Weight::ONE) = (found.solutions.first(), settings.weight) {
        let mut position = start.clone();
        let cost_of = |&way: &Move| estimator.cost_of(position.slide(way).tile) as usize;
        found.lower_bound = moves.iter().map(cost_of).sum();
    }
    found.solutions.extend(tree.unproven);
    Ok(found)
}

impl<E: Estimator> CostTree<'_, E> {
    /// The automaton leaves out a path only for one that moves no tile more often.
    fn pruner(&self, context: Context) -> Option<&'static Pruner> {
        let size = self.start.size;
        let is_pruned = self.settings.pruning == Pruning::Duplicates && size.cells() <= MAX_CELLS;
        is_pruned.then(|| Pruner::after(size, Pruning::NoCheaper, 0, context.budget.memory()))
    }

    /// Raises the limit after an iteration that had `growth` times the nodes of the one before it.
    fn raise_limit(&mut self, growth: f64) {
        let ratio = GROWTH.ln() / growth.ln().max(f64::MIN_POSITIVE);
        let raised = self.limit + (self.rise * ratio.min(MAX_RISE_RATIO)) as u64;
        let limit = raised.max(self.next_cost);
        self.rise = (limit - self.limit) as f64;
        self.limit = limit;
    }
}

impl<E: Estimator<State: Send + Sync> + Sync> Tree for CostTree<'_, E> {
    fn estimate(&self) -> usize {
        E::value(self.start_estimate) as usize
    }

    fn next_bound(&self, _: usize) -> usize {
        self.settings.weight.length_bound(self.next_cost)
    }

    fn threshold(&self, _: usize) -> usize {
        Weight::ONE.moves_within(self.limit)
    }

    fn is_within(&self, _: &[Move], _: usize) -> bool {
        true
    }

    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption> {
        let budget = context.budget;
        let before = budget.generated();
        if self.settings.node_limit.is_some_and(|most| before >= most) {
            return Err(Stop::OutOfReach.into());
        }
        let root = Root {
            position: self.start,
            estimate: self.start_estimate,
            estimator: self.estimator,
            pruner: self.pruner(context),
            weight: self.settings.weight,
        };
        if !budget.wants_any_length() {
            self.limit = self.limit.min(Weight::ONE.cost(budget.longest() as u64, 0));
        }
        let mut pass = Pass::new(root, self.limit, self.settings.all, budget);
        pass.is_branch_and_bound = self.estimator.is_admissible();
        let whole = Mutex::new(Some(Vec::new()));
        budget.count(0, 1);
        let ended = threads::search(&|| lock(&whole).take(), &|| DepthFirst::new(&pass), context);
        self.next_cost = pass.next_limit();
        let mut solutions = pass.into_solutions();
        if let Err(stop) = ended {
            self.unproven = solutions.pop();
            return Err(stop.into());
        }
        if solutions.is_empty() {
            let nodes = budget.generated() - before;
            self.raise_limit(match progress.previous_nodes() {
                0 => GROWTH,
                previous => nodes as f64 / previous as f64,
            });
        }
        Ok(Searched::Whole(solutions))
    }
}
