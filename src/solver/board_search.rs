//! Solves one board: picks the algorithm and the heuristic, and runs the search.

use super::{
    answer::{Answer, OutcomeBuilder},
    change_detector::ChangeDetector,
    cost_search::CostSearch,
    options::{Algorithm, Options},
    outcome::{Limit, Outcome},
    partial_search::PartialSearch,
    shared::Shared,
    table_search::TableSearch,
    tables::{GoalKind, PlacedPartition},
};
use crate::{
    control::{Budget, Event, Forecast, Stop},
    error::{Detail, ErrorKind, Result},
    heuristic::{
        Estimator, Heuristic, LinearConflict, Manhattan, Misplaced, PlaneGroups, View, Views,
    },
    puzzle::{Board, Cost, GoalSet, Metric, Move, Position},
    rank::MAX_CELLS,
    search::{
        Pruner, Pruning, SearchResult, Weight, astar,
        beam::{BeamSearch, DEFAULT_EFFORT, MAX_EFFORT, NO_EFFORT, effort_within},
        bfs, downhill,
        ida::{
            self, CheckpointStore, Context, Hooks, Progress, Spent,
            scalar::{self, ScalarTree},
        },
        likely_lower_bound,
    },
};
use std::{cell::Cell, sync::Arc, thread, time::Duration};

/// The nodes that `auto` spends without tables before it opens them, and before it builds them.
const NODES_BEFORE_OPENING: u64 = 20_000;
const NODES_BEFORE_BUILDING: u64 = 1_000_000;
/// The nodes that `auto` spends on a board that has no tables, before it gives up on a proof.
const NODES_BEFORE_FAST: u64 = 5_000_000;
/// Above 16 cells, `auto` searches no iteration of more nodes than this: a few seconds' worth.
const CHEAP_PROOF_NODES: f64 = 1.5e8;
/// If a proof is asked for, it still gives up on an iteration of months.
const POSSIBLE_PROOF_NODES: f64 = 1e14;
/// A search without tables has one thread and no checkpoints, so it gives up on one of ten hours.
const POSSIBLE_NODES_WITHOUT_TABLES: f64 = 1e12;
/// Tables gain a beam little, so it waits for no more bytes of them to be built than this.
const MAX_BUILT_FOR_BEAM: u64 = 100_000_000;
/// A beam before a long iteration takes one part in this many of that iteration's time.
const ITERATION_PARTS: u64 = 40;
/// A beam after a stop takes one part in this many of the search's time, and at most this long.
const STOPPED_SEARCH_PARTS: u64 = 4;
const TIME_AFTER_STOP: Duration = Duration::from_secs(1);
/// On a larger board even the narrowest beam is slow, so plain reduction must do after a stop.
const MAX_CELLS_FOR_QUICK_BEAM: usize = 100;
/// A forecast ends at the solution that a beam of this effort finds.
const FORECAST_EFFORT: u8 = DEFAULT_EFFORT;

pub(super) struct BoardSearch<'a> {
    shared: &'a Shared,
    detector: &'a ChangeDetector<'a>,
    options: &'a Options,
    board: &'a Board,
    goal: &'a GoalSet,
    start: Position,
    budget: Budget<'a>,
    checkpoint_store: Option<&'a CheckpointStore<'a>>,
    /// Nodes and time spent by the earlier runs that the checkpoint has.
    spent_before: Spent,
}

#[expect(
    clippy::large_enum_variant,
    reason = "it is returned, and never stored"
)]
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
        goal: &'a GoalSet,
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
            start: goal.position(board),
            budget: budget.in_parts_of(shared.options.cost.denominator(board.size())),
            checkpoint_store,
            spent_before: resumed.map(|progress| progress.spent).unwrap_or_default(),
        }
    }

    /// Forecasts the search with tables, in place of making it.
    pub fn forecast(self) -> Result<Vec<Forecast>> {
        self.start.check_solvable()?;
        let _core = self.shared.cores.occupy();
        let placement = self.fit()?;
        let views = self.views(&placement)?;
        let best = self.beam(FORECAST_EFFORT, self.start.manhattan())?;
        let search = TableSearch {
            may_build: false,
            ..self.table_search(&placement, &views)
        };
        search.forecast(best.map_or(usize::MAX, |moves| moves.len()))
    }

    pub fn run(mut self) -> Result<SearchEnd> {
        if let Err(unsolvable) = self.goal.check_solvable(&self.start) {
            return Ok(SearchEnd::Over(
                self.outcome_builder().unsolvable(&unsolvable),
            ));
        }
        let _core = self.shared.cores.occupy();
        let mut answer = match self.options.metric {
            Metric::SingleTile => self.search()?,
            Metric::MultiTile => self.search_multi_tile()?,
        };
        let builder = self.outcome_builder();
        let is_fast = answer.algorithm == Algorithm::Fast;
        let limit = match answer.found.stop {
            None => return builder.solved(answer).map(SearchEnd::Over),
            Some(Stop::Preempted) => return Ok(SearchEnd::Preempted),
            Some(Stop::Cancelled) if self.options.answer_when_stopped && !is_fast => {
                Limit::Cancelled
            }
            // The change detector starts an outdated search again.
            Some(Stop::Cancelled | Stop::Outdated) => return Err(Detail::Cancelled.into()),
            // Whoever limits the length goes by the lower bound.
            Some(Stop::Nodes | Stop::Length) => Limit::Nodes,
            Some(Stop::Time) => Limit::Time,
            Some(Stop::Memory) => Limit::Memory {
                bytes: self.budget.memory(),
            },
            Some(Stop::Bound) => Limit::Bound,
            Some(Stop::OutOfReach) => Limit::OutOfReach,
        };
        let wants_solution = self.options.answer_when_stopped || self.may_give_up_on_proof();
        if wants_solution && !is_fast && self.budget.wants_any_length() {
            let effort = self.effort_after(limit);
            self.budget = self.budget.after_stop(TIME_AFTER_STOP);
            let solution = self.beam(effort, answer.found.lower_bound)?;
            self.keep_better(&mut answer.found, solution);
        }
        builder.limited(answer, limit).map(SearchEnd::Over)
    }

    fn keep_better(&self, found: &mut SearchResult, solution: Option<Vec<Move>>) {
        found.keep_least(solution, |moves| self.options.measure(self.board, moves));
    }

    /// The effort of the beam that follows a stop at a `limit`.
    fn effort_after(&self, limit: Limit) -> u8 {
        match limit {
            Limit::OutOfReach => DEFAULT_EFFORT,
            _ if self.start.size.cells() > MAX_CELLS_FOR_QUICK_BEAM => NO_EFFORT,
            _ => effort_within(self.budget.generated() / STOPPED_SEARCH_PARTS).min(DEFAULT_EFFORT),
        }
    }

    /// Whether it is `auto`, and may answer as `fast` does.
    fn may_give_up_on_proof(&self) -> bool {
        self.options.resolved_algorithm() == Algorithm::Auto
            && self.start.size.cells() > Algorithm::AUTO_OPTIMAL_CELLS
            && !self.options.needs_proof()
            && self.budget.wants_any_length()
    }

    /// The nodes of the largest iteration that it attempts.
    fn reach(&self) -> f64 {
        let is_open_ended = self.budget.wants_any_length() && !self.budget.is_limited();
        if self.may_give_up_on_proof() {
            CHEAP_PROOF_NODES
        } else if self.options.optimal && self.options.algorithm == Algorithm::Auto && is_open_ended
        {
            POSSIBLE_PROOF_NODES
        } else {
            f64::INFINITY
        }
    }

    fn outcome_builder(&self) -> OutcomeBuilder<'a> {
        OutcomeBuilder {
            options: self.options,
            board: self.board,
            goal: self.goal,
            spent: self.spent_before.with(&self.budget),
        }
    }

    /// The search for a partial goal. The other methods are for a whole one, which is its example.
    fn partial(&self) -> Option<PartialSearch<'_>> {
        Some(PartialSearch {
            shared: self.shared,
            detector: self.detector,
            goal: self.goal,
            labels: self.goal.labels()?,
            start: &self.start,
            budget: &self.budget,
            settings: self.settings(),
            checkpoint_store: self.checkpoint_store,
        })
    }

    fn search(&self) -> Result<Answer> {
        if let Some(partial) = self.partial() {
            return partial.search();
        }
        if self.options.cost != Cost::Unit || self.options.custom_heuristic.is_some() {
            return self.search_with_costs();
        }
        match self.options.resolved_algorithm() {
            Algorithm::Auto => self.auto(),
            Algorithm::Fast => {
                let estimate = LinearConflict::new(self.start.size).estimate(&self.start)?;
                self.fast(SearchResult::starting_at(estimate))
            }
            Algorithm::Bfs => {
                let search = || Ok(bfs::search(&self.start, &self.budget));
                let found = self.shared.cores.pool()?.run(search)?;
                Ok(Answer::uninformed(found, Algorithm::Bfs))
            }
            algorithm @ (Algorithm::IdaStar | Algorithm::AStar) => self.informed(algorithm),
        }
    }

    fn search_with_costs(&self) -> Result<Answer> {
        let search = CostSearch {
            shared: self.shared,
            detector: self.detector,
            goal: self.goal.example(),
            start: &self.start,
            budget: &self.budget,
            settings: self.settings(),
        };
        let answer = match self.options.resolved_algorithm() {
            Algorithm::Auto => search.auto(self.may_give_up_on_proof())?,
            Algorithm::Fast => return self.fast(SearchResult::starting_at(search.simple_bound()?)),
            algorithm => search.informed(algorithm)?,
        };
        match answer.found.stop {
            Some(Stop::OutOfReach) => self.fast(answer.found),
            _ => Ok(answer),
        }
    }

    fn search_multi_tile(&self) -> Result<Answer> {
        let is_fast = match self.options.resolved_algorithm() {
            Algorithm::Auto => self.may_give_up_on_proof(),
            named => named == Algorithm::Fast,
        };
        if is_fast {
            let known = SearchResult::starting_at(self.start.fewest_pushes());
            return self.fast(known);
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
                    .multi_tile_tree(&self.start, goal.example(), budget.control)
            };
            let mut tree = budget.untimed(open)?;
            let hooks = Hooks {
                checkpoints: self.checkpoint_store,
                ..Hooks::NONE
            };
            found = shared.run_ida(&mut tree, goal, budget, hooks)?;
        }
        Ok(Answer::informed(found, Algorithm::IdaStar, Heuristic::Pdb))
    }

    /// Proves what is within reach, and otherwise answers as `fast` does if it may.
    fn auto(&self) -> Result<Answer> {
        let answer = match self.tables_for_auto()? {
            Some(placement) => self.auto_with_tables(&placement)?,
            None => self.auto_without_tables()?,
        };
        if answer.found.stop == Some(Stop::OutOfReach) && self.may_give_up_on_proof() {
            return self.fast(answer.found);
        }
        Ok(answer)
    }

    /// The partition for the board, unless it has none or can do without one that it cannot have.
    fn tables_for_auto(&self) -> Result<Option<Arc<PlacedPartition>>> {
        if self.start.size.cells() > MAX_CELLS {
            return Ok(None);
        }
        let placement = self.fit()?;
        let can_have = self.options.build_tables || self.shared.tables.are_available(&placement);
        Ok((can_have || !self.may_give_up_on_proof()).then_some(placement))
    }

    /// Tries without the tables first, so that a few easy boards wait for none.
    fn auto_with_tables(&self, placement: &PlacedPartition) -> Result<Answer> {
        let tables = &self.shared.tables;
        let is_resumed = self.spent_before != Spent::default();
        if is_resumed || placement.is_open() || tables.have_paid_off(placement) {
            return self.with_tables(Algorithm::IdaStar, placement);
        }
        let first_try = self.try_linear_conflict(if tables.are_available(placement) {
            NODES_BEFORE_OPENING
        } else {
            NODES_BEFORE_BUILDING
        })?;
        placement.count_nodes_without(self.budget.generated());
        if first_try.found.stop != Some(Stop::OutOfReach) {
            return Ok(first_try);
        }
        match self.with_tables(Algorithm::IdaStar, placement) {
            Err(error) if error.kind() == ErrorKind::Limit && self.may_give_up_on_proof() => {
                Ok(first_try)
            }
            Ok(mut answer) => {
                answer.found.lower_bound =
                    answer.found.lower_bound.max(first_try.found.lower_bound);
                Ok(answer)
            }
            failed => failed,
        }
    }

    fn auto_without_tables(&self) -> Result<Answer> {
        if self.reach() == f64::INFINITY {
            return self.informed(Algorithm::IdaStar);
        }
        let mut first_try = self.try_linear_conflict(NODES_BEFORE_FAST)?;
        if first_try.found.stop != Some(Stop::OutOfReach) || self.may_give_up_on_proof() {
            return Ok(first_try);
        }
        let found = &mut first_try.found;
        let speed = self.budget.generated() as f64 / self.budget.elapsed().as_secs_f64();
        let solution = self.beam(DEFAULT_EFFORT, found.lower_bound)?;
        found.keep_shorter(solution, self.options.metric);
        let best = found.solutions.first().map_or(0, Vec::len);
        if found.extrapolated_nodes(likely_lower_bound(best)) > POSSIBLE_NODES_WITHOUT_TABLES {
            return Ok(first_try);
        }
        let forecast = |bound| Forecast::at_speed(bound, found.extrapolated_nodes(bound), speed);
        let bounds: Vec<Forecast> = (found.lower_bound..=best)
            .step_by(2)
            .map(forecast)
            .collect();
        self.budget.control.send(Event::Forecast {
            bounds: &bounds,
            best: Some(best),
            board: self.budget.control.board(),
        });
        let mut answer = self.informed(Algorithm::IdaStar)?;
        if answer.found.stop.is_some() {
            answer
                .found
                .keep_shorter(found.solutions.pop(), self.options.metric);
        }
        Ok(answer)
    }

    /// IDA* with linear conflict, which is out of reach after so many `nodes`.
    fn try_linear_conflict(&self, nodes: u64) -> Result<Answer> {
        let settings = scalar::Settings {
            node_limit: Some(nodes),
            ..self.settings()
        };
        let mut found = self.scalar_ida(&LinearConflict::new(self.start.size), settings)?;
        if found.stop == Some(Stop::Nodes) && self.budget.nodes_left() > 0 {
            found.stop = Some(Stop::OutOfReach);
        }
        Ok(Answer::informed(
            found,
            Algorithm::IdaStar,
            Heuristic::LinearConflict,
        ))
    }

    /// `known` has the estimate, and the best lower bound and solution so far.
    fn fast(&self, mut known: SearchResult) -> Result<Answer> {
        let search = BeamSearch {
            every_round: true,
            views: &|| self.views_for_beam(),
            ..self.beam_search(self.options.effort, known.lower_bound)
        };
        let mut found = SearchResult {
            initial_estimate: known.initial_estimate,
            lower_bound: known.lower_bound,
            ..search.run()?
        };
        self.keep_better(&mut found, known.solutions.pop());
        Ok(Answer::uninformed(found, Algorithm::Fast))
    }

    /// The solution of one round of beams, without tables. None is shorter than `bound`.
    fn beam(&self, effort: u8, bound: usize) -> Result<Option<Vec<Move>>> {
        let mut found = match self.partial() {
            Some(partial) => partial.short_solution(effort)?,
            None => self.beam_search(effort, bound).run()?,
        };
        Ok(found.solutions.pop())
    }

    fn beam_search(&self, effort: u8, bound: usize) -> BeamSearch<'_> {
        BeamSearch {
            start: &self.start,
            effort,
            every_round: false,
            metric: self.options.metric,
            // A beam counts moves, whatever they cost.
            bound: if self.options.cost == Cost::Unit {
                bound
            } else {
                0
            },
            views: &|| Ok(None),
            budget: &self.budget,
            cores: &self.shared.cores,
        }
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
            has_parity: self.goal.has_parity(),
            node_limit: None,
        }
    }

    /// A* or IDA*, with the heuristic that was asked for or else the best for the size.
    fn informed(&self, algorithm: Algorithm) -> Result<Answer> {
        let tables = &self.shared.tables;
        let kind = GoalKind::of(self.goal.example());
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
            _ => return self.with_tables(algorithm, &*self.fit()?),
        };
        Ok(Answer::informed(found, algorithm, heuristic))
    }

    /// A* or IDA*, a node at a time.
    fn plain(&self, algorithm: Algorithm, estimator: &impl Estimator) -> Result<SearchResult> {
        let settings = self.settings();
        match algorithm {
            Algorithm::AStar => astar::search(
                &self.start,
                estimator,
                settings.weight,
                usize::MAX,
                &self.budget,
            ),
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
            let found = self.search_with_beams(self.table_search(placement, &views))?;
            let Budget { control, .. } = self.budget;
            let nodes = self.budget.generated();
            self.shared
                .tables
                .count_board(GoalKind::of(self.goal.example()), nodes, control)?;
            found
        };
        Ok(Answer::from_tables(
            found,
            algorithm,
            placement.partition.name(),
        ))
    }

    /// Above 16 cells, beams look for a solution before the long iterations. They give an upper
    /// bound, and often spare the last iteration.
    fn search_with_beams(&self, search: TableSearch) -> Result<SearchResult> {
        let has_beams = self.start.size.cells() > Algorithm::AUTO_OPTIMAL_CELLS
            && self.options.pruning() == Pruning::Duplicates
            && self.budget.wants_any_length();
        let last_effort = Cell::new(if has_beams { NO_EFFORT } else { MAX_EFFORT });
        let find_solution = |progress: &Progress, nodes: u64| {
            let effort = effort_within(nodes / ITERATION_PARTS);
            if effort <= last_effort.get() {
                return Ok(None);
            }
            last_effort.set(effort);
            self.beam(effort, progress.bound)
        };
        search.run(Hooks {
            checkpoints: self.checkpoint_store,
            find_solution: &find_solution,
            reach: self.reach(),
            ..Hooks::NONE
        })
    }

    fn fit(&self) -> Result<Arc<PlacedPartition>> {
        self.detector.begin();
        self.shared.tables.fit(GoalKind::of(self.goal.example()))
    }

    fn views(&self, placement: &PlacedPartition) -> Result<Arc<Vec<View>>> {
        self.shared
            .tables
            .views(placement, self.goal.example(), self.budget.control)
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
            goal: self.goal.example(),
            start: &self.start,
            placement,
            views,
            budget: &self.budget,
            may_build: self.options.build_tables,
        }
    }
}
