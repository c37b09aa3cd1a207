//! Sets up optimal IDA* on pattern databases for one board.

use super::{
    shared::Shared,
    tables::{GoalKind, PlacedPartition},
};
use crate::{
    control::{Budget, Forecast},
    error::Result,
    heuristic::View,
    puzzle::{Board, Position},
    search::{
        SearchResult,
        ida::{
            CheckpointStore, Direction,
            simd::{self, Problem, SimdSearch},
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

pub(super) struct TableSearch<'a> {
    pub shared: &'a Shared,
    pub board: &'a Board,
    pub goal: &'a Board,
    pub start: &'a Position,
    /// The partition for the goal, and its views.
    pub placement: &'a PlacedPartition,
    pub views: &'a Arc<Vec<View>>,
    pub budget: &'a Budget<'a>,
}

impl TableSearch<'_> {
    pub fn run(&self, checkpoints: Option<&CheckpointStore>) -> Result<SearchResult> {
        self.with_problem(self.shared.options.build_tables, |problem| {
            let mut tree = SimdSearch::new(problem, self.budget)?;
            self.shared
                .run_ida(&mut tree, self.goal, self.budget, checkpoints)
        })
    }

    pub fn forecast(&self) -> Result<Vec<Forecast>> {
        self.shared.with_context(self.budget, |context| {
            self.with_problem(false, |problem| simd::forecast(problem, context))
        })
    }

    /// Unless it `may_build`, the problem's catalogues take only a pool's existing tables.
    fn with_problem<T>(&self, may_build: bool, work: impl FnOnce(Problem) -> T) -> T {
        let options = &self.shared.options;
        let partition = &self.placement.partition;
        let with_pool = partition.has_pool().then_some(LONG_NODES_WITH_POOL);
        let is_catalogue = self.views.len() > simd::FIRST_VIEWS;
        let with_catalogue = is_catalogue.then_some(CHOOSING_NODES_WITH_CATALOGUE);
        work(Problem {
            start: self.start,
            views: self.views,
            catalogues: &|direction, nodes| self.catalogue(direction, nodes, may_build),
            both_directions: partition.both_directions(),
            pruning: options.pruning(),
            all: options.all,
            choosing_nodes: with_pool.or(with_catalogue).unwrap_or(LONG_NODES),
            long_nodes: with_pool.unwrap_or(LONG_NODES),
        })
    }

    /// The views of the partition's grids for the search from the goal, if it allows one.
    fn backward_views(&self) -> Result<Option<Arc<Vec<View>>>> {
        let tables = &self.shared.tables;
        let Ok(backward) = tables.fit(GoalKind::of(self.board)) else {
            return Ok(None);
        };
        let partition = &self.placement.partition;
        let is_allowed = partition.both_directions() || backward.is_served_by(self.placement);
        let views = || tables.views(&backward, self.goal, self.budget.control);
        is_allowed.then(views).transpose()
    }

    /// The views to choose from for an iteration of so many `nodes`.
    fn catalogue(
        &self,
        direction: Direction,
        nodes: u64,
        may_build: bool,
    ) -> Result<Option<Arc<Vec<View>>>> {
        let tables = &self.shared.tables;
        let end = match (direction, self.placement.partition.has_pool()) {
            (Direction::Forward, false) => return Ok(Some(self.views.clone())),
            (Direction::Backward, false) => return self.backward_views(),
            (Direction::Forward, true) => self.goal,
            (Direction::Backward, true) => self.board,
        };
        let placement = tables.fit(GoalKind::of(end))?;
        let control = self.budget.control;
        let views = tables.pooled_views(&placement, nodes, may_build, self.goal, control)?;
        Ok((!views.is_empty()).then(|| Arc::new(views)))
    }
}
