//! Sets up optimal IDA* on pattern databases for one board.

use super::{
    options::Algorithm,
    shared::Shared,
    tables::{GoalKind, PlacedPartition},
};
use crate::{
    control::{Budget, Forecast},
    error::Result,
    heuristic::View,
    pdb::placed,
    puzzle::{Board, Position},
    search::{
        SearchResult,
        ida::{
            Context, Direction, Hooks, ViewHomes,
            simd::{self, Problem, SimdSearch, ViewSource},
        },
    },
};
use std::sync::Arc;

/// An iteration of this many nodes repays work units, and choosing its direction.
const LONG_NODES: u64 = 16_000_000;
/// Choosing from a catalogue's views pays sooner.
const CHOOSING_NODES_WITH_CATALOGUE: u64 = 2_000_000;
/// Choosing from a pool's thousands of views takes longer, and goes with work units.
const LONG_NODES_WITH_POOL: u64 = 4_000_000;
/// With a pool's strong views, an iteration of fewer nodes is seldom smaller from both ends.
const BOTH_ENDS_NODES_WITH_POOL: u64 = 300_000_000;

/// A small board's search tries the other direction once it has generated this many nodes.
const TRIAL_NODES: u64 = 40;

pub(super) struct TableSearch<'a> {
    pub shared: &'a Shared,
    pub board: &'a Board,
    pub goal: &'a Board,
    pub start: &'a Position,
    /// The partition for the goal, and its views.
    pub placement: &'a PlacedPartition,
    pub views: &'a Arc<Vec<View>>,
    pub budget: &'a Budget<'a>,
    /// Whether further tables may be built, beside those of `views`.
    pub may_build: bool,
}

impl TableSearch<'_> {
    pub fn run(&self, hooks: Hooks) -> Result<SearchResult> {
        let mut tree = SimdSearch::new(self.problem(), self.budget)?;
        self.shared
            .run_ida(&mut tree, &self.goal.into(), self.budget, hooks)
    }

    pub fn forecast(&self, last_bound: usize) -> Result<Vec<Forecast>> {
        let forecast = |context: Context| simd::forecast(self.problem(), last_bound, context);
        self.shared.with_context(self.budget, forecast)
    }

    fn is_small(&self) -> bool {
        self.start.size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS
    }

    fn problem(&self) -> Problem<'_> {
        let options = &self.shared.options;
        let partition = &self.placement.partition;
        let with_pool = partition.has_pool().then_some(LONG_NODES_WITH_POOL);
        let is_catalogue = self.views.len() > simd::FIRST_VIEWS;
        let with_catalogue = is_catalogue.then_some(CHOOSING_NODES_WITH_CATALOGUE);
        let both_ends_nodes = match partition.has_pool() {
            // On such small boards, both ends take more look-ups than one.
            _ if self.is_small() => u64::MAX,
            true => BOTH_ENDS_NODES_WITH_POOL,
            false => LONG_NODES,
        };
        Problem {
            start: self.start,
            views: self.views,
            tables: self,
            both_directions: partition.both_directions() && !self.is_small(),
            trial_nodes: if self.is_small() && partition.both_directions() {
                TRIAL_NODES
            } else {
                u64::MAX
            },
            pruning: options.pruning(),
            all: options.all,
            choosing_nodes: with_pool.or(with_catalogue).unwrap_or(LONG_NODES),
            long_nodes: with_pool.unwrap_or(LONG_NODES),
            both_ends_nodes,
        }
    }

    /// The views of the partition's grids for the search from the goal, if it allows one.
    fn backward_views(&self) -> Result<Option<Arc<Vec<View>>>> {
        let tables = &self.shared.tables;
        let Ok(backward) = tables.fit(GoalKind::of(self.board)) else {
            return Ok(None);
        };
        let partition = &self.placement.partition;
        // A small board is soon solved from either end, so it gets no table for its own sake.
        let is_worth_getting = || !self.is_small() || tables.are_repaid(&backward, self.may_build);
        let is_allowed = backward.is_served_by(self.placement)
            || (partition.both_directions() && is_worth_getting());
        let views = || tables.views(&backward, self.goal, self.budget.control);
        is_allowed.then(views).transpose()
    }
}

impl ViewSource for TableSearch<'_> {
    fn views(&self, direction: Direction, homes: &[ViewHomes]) -> Result<Option<Vec<View>>> {
        let views = placed(homes, self.start.size, direction.root_for(self.start).home);
        let tables = &self.shared.tables;
        tables.open_if_affordable(&views, self.may_build, self.goal, self.budget.control)
    }

    fn catalogue(&self, direction: Direction, nodes: u64) -> Result<Option<Arc<Vec<View>>>> {
        let tables = &self.shared.tables;
        let end = match (direction, self.placement.partition.has_pool()) {
            (Direction::Forward, false) => return Ok(Some(self.views.clone())),
            (Direction::Backward, false) => return self.backward_views(),
            (Direction::Forward, true) => self.goal,
            (Direction::Backward, true) => self.board,
        };
        let placement = tables.fit(GoalKind::of(end))?;
        let control = self.budget.control;
        let views = tables.pooled_views(&placement, nodes, self.may_build, self.goal, control)?;
        Ok((!views.is_empty()).then(|| Arc::new(views)))
    }
}
