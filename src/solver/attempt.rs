//! One board's way through the solver.

use super::{
    algorithm::Algorithm,
    answer::{Answer, Reckoning},
    equipment::Equipment,
    options::Options,
    outcome::{Limit, Outcome},
    table_search::TableSearch,
    tables::{Fitted, Setting},
    watch::TableWatch,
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
        Pruner, SearchResult, Weight, astar, bfs, downhill,
        fast::{FastSearch, NO_EFFORT},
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
const MOST_BUILT_FOR_BEAM: u64 = 100_000_000;

pub(super) struct Attempt<'a> {
    equipment: &'a Equipment,
    watch: &'a TableWatch<'a>,
    options: &'a Options,
    board: &'a Board,
    goal: &'a Board,
    start: Position,
    budget: Budget<'a>,
    checkpoint_store: Option<&'a CheckpointStore<'a>>,
    /// By the searches that the checkpoint_store has.
    spent_before: Spent,
}

pub(super) enum Ending {
    Over(Outcome),
    /// It gave up its memory for another search, and must be made again.
    Crowded,
}

impl<'a> Attempt<'a> {
    pub fn new(
        equipment: &'a Equipment,
        watch: &'a TableWatch<'a>,
        board: &'a Board,
        goal: &'a Board,
        budget: Budget<'a>,
        checkpoint_store: Option<&'a CheckpointStore<'a>>,
    ) -> Self {
        let resumed = checkpoint_store.and_then(CheckpointStore::last);
        Attempt {
            equipment,
            watch,
            options: &equipment.options,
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
        let _core = self.equipment.cores.occupy();
        let fitted = self.fit()?;
        self.table_search(&fitted, &self.views(&fitted)?).forecast()
    }

    pub fn run(self) -> Result<Ending> {
        if let Err(unsolvable) = self.start.check_solvable() {
            return Ok(Ending::Over(self.reckoning().unsolvable(&unsolvable)));
        }
        let _core = self.equipment.cores.occupy();
        let answer = match self.options.metric {
            Metric::SingleTile => self.search()?,
            Metric::MultiTile => self.search_multi_tile()?,
        };
        let limit = match answer.found.stop {
            None => return self.reckoning().solved(answer).map(Ending::Over),
            Some(Stop::Crowded) => return Ok(Ending::Crowded),
            // The watch starts an outdated search again.
            Some(Stop::Cancelled | Stop::Outdated) => return Err(Detail::Cancelled.into()),
            // Whoever limits the length goes by the lower bound.
            Some(Stop::Nodes | Stop::Length) => Limit::Nodes,
            Some(Stop::Time) => Limit::Time,
            Some(Stop::Memory) => Limit::Memory {
                bytes: self.budget.memory(),
            },
        };
        self.reckoning().limited(answer, limit).map(Ending::Over)
    }

    fn reckoning(&self) -> Reckoning<'a> {
        Reckoning {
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
                let found = self.equipment.cores.pool()?.run(search)?;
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
            let Attempt {
                equipment,
                goal,
                budget,
                ..
            } = self;
            self.watch.begin();
            let open = || {
                equipment
                    .tables
                    .multi_tile_tree(&self.start, goal, budget.control)
            };
            let mut tree = budget.excuse(open)?;
            found = equipment.run_ida(&mut tree, goal, budget, self.checkpoint_store)?;
        }
        Ok(Answer::informed(found, Algorithm::IdaStar, Heuristic::Pdb))
    }

    /// Tries without tables first, so that a few easy boards wait for none.
    fn auto(&self) -> Result<Answer> {
        let tables = &self.equipment.tables;
        let size = self.start.size;
        let is_small = size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS;
        let needs_proof = self.options.needs_proof() || !self.budget.wants(usize::MAX);
        if needs_proof && !is_small {
            return self.informed(Algorithm::IdaStar);
        }
        let fitted = is_small.then(|| self.fit()).transpose()?;
        let is_resumed = self.spent_before != Spent::default();
        let patience = match &fitted {
            Some(fitted) if is_resumed || fitted.is_open() || tables.are_overdue(fitted) => {
                return self.with_tables(Algorithm::IdaStar, fitted);
            }
            Some(fitted) if tables.are_at_hand(fitted) => NODES_BEFORE_OPENING,
            Some(_) => NODES_BEFORE_BUILDING,
            None => NODES_BEFORE_FAST,
        };
        let settings = scalar::Settings {
            node_limit: Some(patience),
            ..self.settings()
        };
        let estimator = LinearConflict::new(size);
        let found = self.scalar_ida(&estimator, settings)?;
        if let Some(fitted) = &fitted {
            fitted.count_nodes_without(self.budget.generated());
        }
        let lost_patience = found.stop == Some(Stop::Nodes) && self.budget.nodes_left() > 0;
        match (fitted, found.stop) {
            (Some(fitted), _) if lost_patience => {
                let mut answer = self.with_tables(Algorithm::IdaStar, &fitted)?;
                answer.found.lower_bound = answer.found.lower_bound.max(found.lower_bound);
                Ok(answer)
            }
            (None, _) if lost_patience => self.fast(found, self.options.effort),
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
        let search = FastSearch {
            start: &self.start,
            effort,
            metric: self.options.metric,
            bound: known.lower_bound,
            views: &|| self.views_for_beam(),
            budget: &self.budget,
            cores: &self.equipment.cores,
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
        let fitted = self.fit()?;
        if fitted.bytes() > MOST_BUILT_FOR_BEAM && !self.equipment.tables.are_at_hand(&fitted) {
            return Ok(None);
        }
        match self.budget.excuse(|| self.views(&fitted)) {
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
        let tables = &self.equipment.tables;
        let setting = Setting::of(self.goal);
        let uses_plane = tables.uses_plane(setting.size);
        let best = if uses_plane {
            Heuristic::LinearConflict
        } else {
            Heuristic::Pdb
        };
        let heuristic = self.options.heuristic.unwrap_or(best);
        let found = match heuristic {
            Heuristic::Misplaced => self.plain(algorithm, &Misplaced)?,
            Heuristic::Manhattan => self.plain(algorithm, &Manhattan::new(setting.size))?,
            Heuristic::LinearConflict => {
                self.plain(algorithm, &LinearConflict::new(setting.size))?
            }
            Heuristic::Pdb if uses_plane => {
                let groups = self.budget.excuse(|| tables.plane(setting));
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
        self.equipment.with_context(&self.budget, search)
    }

    fn with_tables(&self, algorithm: Algorithm, fitted: &Fitted) -> Result<Answer> {
        let settings = self.settings();
        let is_optimal_idastar = algorithm == Algorithm::IdaStar && settings.weight == Weight::ONE;
        let views = self.budget.excuse(|| {
            if is_optimal_idastar && !fitted.is_open() {
                self.views_and_pruner(fitted)
            } else {
                self.views(fitted)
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
            self.table_search(fitted, &views)
                .run(self.checkpoint_store)?
        };
        Ok(Answer::from_tables(
            found,
            algorithm,
            fitted.partition.name(),
        ))
    }

    fn fit(&self) -> Result<Arc<Fitted>> {
        self.watch.begin();
        self.equipment.tables.fit(Setting::of(self.goal))
    }

    fn views(&self, fitted: &Fitted) -> Result<Arc<Vec<View>>> {
        self.equipment
            .tables
            .views(fitted, self.goal, self.budget.control)
    }

    /// Making the first pruner takes one thread as long as checking the 4x4's tables takes two.
    fn views_and_pruner(&self, fitted: &Fitted) -> Result<Arc<Vec<View>>> {
        let size = self.start.size;
        let pruning = self.options.pruning();
        let memory = self.budget.memory();
        thread::scope(|scope| {
            if self.equipment.resources.threads() > 1 {
                let make = move || Pruner::after(size, pruning, 0, memory);
                // Without the thread, the search makes it.
                thread::Builder::new().spawn_scoped(scope, make).ok();
            }
            self.views(fitted)
        })
    }

    fn table_search<'s>(
        &'s self,
        fitted: &'s Fitted,
        views: &'s Arc<Vec<View>>,
    ) -> TableSearch<'s> {
        TableSearch {
            equipment: self.equipment,
            board: self.board,
            goal: self.goal,
            start: &self.start,
            fitted,
            views,
            budget: &self.budget,
        }
    }
}
