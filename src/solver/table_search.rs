//! Sets up optimal IDA* on pattern databases for one board.

use super::{
    equipment::Equipment,
    tables::{Fitted, Setting},
};
use crate::{
    control::{Budget, Forecast},
    error::Result,
    heuristic::View,
    machine::Kernel,
    puzzle::{Board, Position},
    search::{
        Found,
        long::{self, Dispatch, Logbook, Provisions},
        tuned::{Direction, Means, Problem},
    },
};
use std::{sync::Arc, time::Duration};

/// An iteration of fewer nodes is searched whole, with the views that trials find.
const SHORT_NODES: u64 = 16_000_000;
/// Choosing from a pool pays sooner.
const SHORT_NODES_WITH_POOL: u64 = 4_000_000;
const SAVE_EVERY: Duration = Duration::from_secs(5);

pub(super) struct TableSearch<'a> {
    pub equipment: &'a Equipment,
    pub board: &'a Board,
    pub goal: &'a Board,
    pub start: &'a Position,
    /// For the goal, and its views.
    pub fitted: &'a Fitted,
    pub views: &'a Arc<Vec<View>>,
    pub budget: &'a Budget<'a>,
}

impl TableSearch<'_> {
    pub fn run(&self, logbook: Option<&Logbook>) -> Result<Found> {
        let may_build = self.equipment.options.build_tables;
        let provisions = Provisions {
            catalogues: &|direction, nodes| self.catalogue(direction, nodes, may_build),
            logbook,
            save_every: SAVE_EVERY,
            on_dispatch: &|dispatch| self.offer(dispatch),
        };
        self.with_problem(|problem| long::search(problem, &provisions))
    }

    pub fn forecast(&self) -> Result<Vec<Forecast>> {
        let catalogues = |direction, nodes| self.catalogue(direction, nodes, false);
        self.with_problem(|problem| long::forecast(problem, &catalogues))
    }

    /// Lets the other ranks of a job, if there are any, help with an iteration.
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
    fn offer(&self, dispatch: &Arc<Dispatch>) {
        #[cfg(feature = "mpi")]
        self.equipment
            .market
            .offer(dispatch, self.goal, self.equipment.options.pruning());
    }

    fn with_problem<T>(&self, work: impl FnOnce(&Problem) -> T) -> T {
        let Equipment {
            options,
            tables,
            cores,
            ..
        } = self.equipment;
        let partition = &self.fitted.partition;
        let short_nodes = if partition.has_pool() {
            SHORT_NODES_WITH_POOL
        } else {
            SHORT_NODES
        };
        work(&Problem {
            start: self.start,
            views: self.views,
            backward: &|| self.backward_views(),
            both_directions: partition.both_directions(),
            pruning: options.pruning(),
            all: options.all,
            short_nodes,
            means: Means {
                budget: self.budget,
                cores,
                kernel: Kernel::best(),
                on_nodes: &|nodes| tables.count_nodes_with(nodes),
            },
        })
    }

    /// The views of the partition's grids for the search from the goal, if it allows one. With a
    /// pool, tables are built only for a long search.
    fn backward_views(&self) -> Result<Option<Arc<Vec<View>>>> {
        let tables = &self.equipment.tables;
        let Ok(backward) = tables.fit(Setting::of(self.board)) else {
            return Ok(None);
        };
        let partition = &self.fitted.partition;
        let is_allowed = if partition.has_pool() {
            tables.are_at_hand(&backward)
        } else {
            partition.both_directions() || backward.is_served_by(self.fitted)
        };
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
        let tables = &self.equipment.tables;
        let end = match (direction, self.fitted.partition.has_pool()) {
            (Direction::Forward, false) => return Ok(Some(self.views.clone())),
            (Direction::Backward, false) => return self.backward_views(),
            (Direction::Forward, true) => self.goal,
            (Direction::Backward, true) => self.board,
        };
        let fitted = tables.fit(Setting::of(end))?;
        let control = self.budget.control;
        let views = tables.pooled_views(&fitted, nodes, may_build, self.goal, control)?;
        Ok((!views.is_empty()).then(|| Arc::new(views)))
    }
}
