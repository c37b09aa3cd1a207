//! Solves one board: picks the algorithm and the heuristic, and runs the search.

use super::{
    answer::{Answer, OutcomeBuilder},
    change_detector::ChangeDetector,
    options::{Algorithm, Options},
    outcome::{Limit, Outcome},
    shared::Shared,
    table_search::TableSearch,
    tables::{GoalKind, PlacedPartition},
};
use crate::{
    control::{Budget, Forecast, Stop},
    error::{Detail, ErrorKind, Result},
    heuristic::{
        Estimator, Heuristic, LinearConflict, Manhattan, Misplaced, PlaneGroups, View, Views,
    },
    puzzle::{Board, Metric, Position},
    rank::MAX_CELLS,
    search::{
        Pruner, SearchResult, Weight, astar,
        beam::{BeamSearch, NO_EFFORT},
        bfs, downhill,
        ida::{
            self, CheckpointStore, Context, Hooks, Spent,
            scalar::{self, ScalarTree},
        },
    },
};
use std::{sync::Arc, thread};

/// The nodes that `auto` spends without tables before it opens them, and before it builds them.
const NODES_BEFORE_OPENING: u64 = 20_000;
const NODES_BEFORE_BUILDING: u64 = 1_000_000;
/// The nodes that `auto` spends on a larger board before it gives up on an optimal answer.
const NODES_BEFORE_FAST: u64 = 5_000_000;
/// Tables gain a beam little, so it waits for no more bytes of them to be built than this.
const MAX_BUILT_FOR_BEAM: u64 = 100_000_000;

pub(super) struct BoardSearch<'a> {
    shared: &'a Shared,
    detector: &'a ChangeDetector<'a>,
    options: &'a Options,
    board: &'a Board,
    goal: &'a Board,
    start: Position,
    budget: Budget<'a>,
    checkpoint_store: Option<&'a CheckpointStore<'a>>,
    /// Nodes and time spent by the earlier runs that the checkpoint has.
    spent_before: Spent,
}

pub(super) enum SearchEnd {
    Over(Outcome),
    /// The search gave up its memory for another search, and must be made again.
    Preempted,
}

impl<'a> BoardSearch<'a> {
    pub fn new(
        shared: &'a Shared,
        detector: &'a ChangeDetector<'a>,
        board: &'a Board,
        goal: &'a Board,
        budget: Budget<'a>,
        checkpoint_store: Option<&'a CheckpointStore<'a>>,
    ) -> Self {
        let resumed = checkpoint_store.and_then(CheckpointStore::last);
        BoardSearch {
            shared,
            detector,
            options: &shared.options,
            board,
            goal,
            start: Position::new(board, goal),
            budget,
            checkpoint_store,
            spent_before: resumed.map(|progress| progress.spent).unwrap_or_default(),
        }
    }

    /// Forecasts the search with tables, in place of making it.
    pub fn forecast(self) -> Result<Vec<Forecast>> {
        self.start.check_solvable()?;
        let _core = self.shared.cores.occupy();
        let placement = self.fit()?;
        self.table_search(&placement, &self.views(&placement)?)
            .forecast()
    }

    pub fn run(self) -> Result<SearchEnd> {
        if let Err(unsolvable) = self.start.check_solvable() {
            return Ok(SearchEnd::Over(
                self.outcome_builder().unsolvable(&unsolvable),
            ));
        }
        let _core = self.shared.cores.occupy();
        let answer = match self.options.metric {
            Metric::SingleTile => self.search()?,
            Metric::MultiTile => self.search_multi_tile()?,
        };
        let limit = match answer.found.stop {
            None => return self.outcome_builder().solved(answer).map(SearchEnd::Over),
            Some(Stop::Preempted) => return Ok(SearchEnd::Preempted),
            // The change detector starts an outdated search again.
            Some(Stop::Cancelled | Stop::Outdated) => return Err(Detail::Cancelled.into()),
            // Whoever limits the length goes by the lower bound.
            Some(Stop::Nodes | Stop::Length) => Limit::Nodes,
            Some(Stop::Time) => Limit::Time,
            Some(Stop::Memory) => Limit::Memory {
                bytes: self.budget.memory(),
            },
        };
        self.outcome_builder()
            .limited(answer, limit)
            .map(SearchEnd::Over)
    }

    fn outcome_builder(&self) -> OutcomeBuilder<'a> {
        OutcomeBuilder {
            options: self.options,
            board: self.board,
            goal: self.goal,
            spent: self.spent_before.with(&self.budget),
        }
    }

    fn search(&self) -> Result<Answer> {
        match self.options.resolved_algorithm() {
            Algorithm::Auto => self.auto(),
            Algorithm::Fast => {
                let estimate = LinearConflict::new(self.start.size).estimate(&self.start)?;
                self.fast(SearchResult::starting_at(estimate), self.options.effort)
            }
            Algorithm::Bfs => {
                let search = || Ok(bfs::search(&self.start, &self.budget));
                let found = self.shared.cores.pool()?.run(search)?;
                Ok(Answer::uninformed(found, Algorithm::Bfs))
            }
            algorithm @ (Algorithm::IdaStar | Algorithm::AStar) => self.informed(algorithm),
        }
    }

    fn search_multi_tile(&self) -> Result<Answer> {
        let is_fast = match self.options.resolved_algorithm() {
            Algorithm::Auto => {
                self.start.size.cells() > Algorithm::AUTO_OPTIMAL_CELLS
                    && !self.options.needs_proof()
            }
            named => named == Algorithm::Fast,
        };
        if is_fast {
            let known = SearchResult::starting_at(self.start.fewest_pushes());
            return self.fast(known, self.options.effort);
        }
        let mut found = SearchResult::already_solved();
        if !self.start.is_solved() {
            let BoardSearch {
                shared,
                goal,
                budget,
                ..
            } = self;
            self.detector.begin();
            let open = || {
                shared
                    .tables
                    .multi_tile_tree(&self.start, goal, budget.control)
            };
            let mut tree = budget.untimed(open)?;
            found = shared.run_ida(&mut tree, goal, budget, self.checkpoint_store)?;
        }
        Ok(Answer::informed(found, Algorithm::IdaStar, Heuristic::Pdb))
    }

    /// Tries without tables first, so that a few easy boards wait for none.
    fn auto(&self) -> Result<Answer> {
        let tables = &self.shared.tables;
        let size = self.start.size;
        let is_small = size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS;
        let needs_proof = self.options.needs_proof() || !self.budget.wants(usize::MAX);
        if needs_proof && !is_small {
            return self.informed(Algorithm::IdaStar);
        }
        let placement = is_small.then(|| self.fit()).transpose()?;
        let is_resumed = self.spent_before != Spent::default();
        let node_limit = match &placement {
            Some(placement)
                if is_resumed || placement.is_open() || tables.have_paid_off(placement) =>
            {
                return self.with_tables(Algorithm::IdaStar, placement);
            }
            Some(placement) if tables.are_available(placement) => NODES_BEFORE_OPENING,
            Some(_) => NODES_BEFORE_BUILDING,
            None => NODES_BEFORE_FAST,
        };
        let settings = scalar::Settings {
            node_limit: Some(node_limit),
            ..self.settings()
        };
        let estimator = LinearConflict::new(size);
        let found = self.scalar_ida(&estimator, settings)?;
        if let Some(placement) = &placement {
            placement.count_nodes_without(self.budget.generated());
        }
        let gave_up = found.stop == Some(Stop::Nodes) && self.budget.nodes_left() > 0;
        match (placement, found.stop) {
            (Some(placement), _) if gave_up => {
                let mut answer = self.with_tables(Algorithm::IdaStar, &placement)?;
                answer.found.lower_bound = answer.found.lower_bound.max(found.lower_bound);
                Ok(answer)
            }
            (None, _) if gave_up => self.fast(found, self.options.effort),
            (None, Some(Stop::Nodes | Stop::Time)) => self.with_any_solution(found),
            _ => Ok(Answer::informed(
                found,
                Algorithm::IdaStar,
                Heuristic::LinearConflict,
            )),
        }
    }

    /// Adds plain reduction's solution to what a search had when a limit `stopped` it.
    fn with_any_solution(&self, mut stopped: SearchResult) -> Result<Answer> {
        let limit = stopped.stop;
        let iterations = std::mem::take(&mut stopped.iterations);
        let mut answer = self.fast(stopped, NO_EFFORT)?;
        answer.found.stop = answer.found.stop.or(limit);
        answer.found.iterations = iterations;
        Ok(answer)
    }

    /// `known` has the estimate and the best lower bound so far.
    fn fast(&self, known: SearchResult, effort: u8) -> Result<Answer> {
        let search = BeamSearch {
            start: &self.start,
            effort,
            metric: self.options.metric,
            bound: known.lower_bound,
            views: &|| self.views_for_beam(),
            budget: &self.budget,
            cores: &self.shared.cores,
        };
        let found = SearchResult {
            initial_estimate: known.initial_estimate,
            ..search.run()?
        };
        Ok(Answer::uninformed(found, Algorithm::Fast))
    }

    /// A beam does without the tables that may not be built, or that do not fit the memory. On the
    /// smallest boards it has no need of any.
    fn views_for_beam(&self) -> Result<Option<Arc<Vec<View>>>> {
        let cells = self.start.size.cells();
        if cells <= Algorithm::AUTO_OPTIMAL_CELLS || cells > MAX_CELLS {
            return Ok(None);
        }
        let placement = self.fit()?;
        if placement.bytes() > MAX_BUILT_FOR_BEAM && !self.shared.tables.are_available(&placement) {
            return Ok(None);
        }
        match self.budget.untimed(|| self.views(&placement)) {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            views => views.map(Some),
        }
    }

    fn settings(&self) -> scalar::Settings {
        scalar::Settings {
            pruning: self.options.pruning(),
            weight: Weight::new(self.options.weight),
            all: self.options.all,
            node_limit: None,
        }
    }

    /// A* or IDA*, with the heuristic that was asked for or else the best for the size.
    fn informed(&self, algorithm: Algorithm) -> Result<Answer> {
        let tables = &self.shared.tables;
        let kind = GoalKind::of(self.goal);
        let uses_plane = tables.uses_plane(kind.size);
        let best = if uses_plane {
            Heuristic::LinearConflict
        } else {
            Heuristic::Pdb
        };
        let heuristic = self.options.heuristic.unwrap_or(best);
        let found = match heuristic {
            Heuristic::Misplaced => self.plain(algorithm, &Misplaced)?,
            Heuristic::Manhattan => self.plain(algorithm, &Manhattan::new(kind.size))?,
            Heuristic::LinearConflict => self.plain(algorithm, &LinearConflict::new(kind.size))?,
            Heuristic::Pdb if uses_plane => {
                let groups = self.budget.untimed(|| tables.plane(kind));
                let found = self.plain(algorithm, &*groups)?;
                return Ok(Answer::from_tables(found, algorithm, PlaneGroups::NAME));
            }
            Heuristic::Pdb => return self.with_tables(algorithm, &*self.fit()?),
        };
        Ok(Answer::informed(found, algorithm, heuristic))
    }

    /// A* or IDA*, a node at a time.
    fn plain(&self, algorithm: Algorithm, estimator: &impl Estimator) -> Result<SearchResult> {
        let settings = self.settings();
        match algorithm {
            Algorithm::AStar => {
                astar::search(&self.start, estimator, settings.weight, &self.budget)
            }
            _ => self.scalar_ida(estimator, settings),
        }
    }

    fn scalar_ida(
        &self,
        estimator: &impl Estimator,
        settings: scalar::Settings,
    ) -> Result<SearchResult> {
        let mut tree = ScalarTree::new(&self.start, estimator, settings)?;
        let search = |context: Context| ida::search(&mut tree, settings.all, context, &Hooks::NONE);
        self.shared.with_context(&self.budget, search)
    }

    fn with_tables(&self, algorithm: Algorithm, placement: &PlacedPartition) -> Result<Answer> {
        let settings = self.settings();
        let is_optimal_idastar = algorithm == Algorithm::IdaStar && settings.weight == Weight::ONE;
        let views = self.budget.untimed(|| {
            if is_optimal_idastar && !placement.is_open() {
                self.views_and_pruner(placement)
            } else {
                self.views(placement)
            }
        })?;
        let found = if !is_optimal_idastar {
            self.plain(algorithm, &Views(&views))?
        } else if let [whole] = views[0].parts.as_slice()
            && !settings.all
            && downhill::fits(whole, &self.budget)
        {
            downhill::search(&self.start, whole, &self.budget)?
        } else {
            self.table_search(placement, &views)
                .run(self.checkpoint_store)?
        };
        Ok(Answer::from_tables(
            found,
            algorithm,
            placement.partition.name(),
        ))
    }

    fn fit(&self) -> Result<Arc<PlacedPartition>> {
        self.detector.begin();
        self.shared.tables.fit(GoalKind::of(self.goal))
    }

    fn views(&self, placement: &PlacedPartition) -> Result<Arc<Vec<View>>> {
        self.shared
            .tables
            .views(placement, self.goal, self.budget.control)
    }

    /// Making the first pruner takes one thread as long as checking the 4x4's tables takes two.
    fn views_and_pruner(&self, placement: &PlacedPartition) -> Result<Arc<Vec<View>>> {
        let size = self.start.size;
        let pruning = self.options.pruning();
        let memory = self.budget.memory();
        thread::scope(|scope| {
            if self.shared.resources.threads() > 1 {
                let make = move || Pruner::after(size, pruning, 0, memory);
                // Without the thread, the search makes it.
                thread::Builder::new().spawn_scoped(scope, make).ok();
            }
            self.views(placement)
        })
    }

    fn table_search<'s>(
        &'s self,
        placement: &'s PlacedPartition,
        views: &'s Arc<Vec<View>>,
    ) -> TableSearch<'s> {
        TableSearch {
            shared: self.shared,
            board: self.board,
            goal: self.goal,
            start: &self.start,
            placement,
            views,
            budget: &self.budget,
        }
    }
}
