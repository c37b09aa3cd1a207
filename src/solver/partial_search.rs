//! Solves one board for a partial goal: picks the tables and the search.

use super::{
    answer::Answer, change_detector::ChangeDetector, options::Algorithm,
    partial_tables::PartialTables, shared::Shared,
};
use crate::{
    control::{Budget, Stop},
    error::{Detail, ErrorKind, Result},
    heuristic::{Estimator, Heuristic, LabelDistance, PartialEstimator, TileMeasure},
    puzzle::{GoalSet, Labels, Metric, Position},
    search::{
        SearchResult, Weight, astar,
        beam::{BeamSearch, NO_EFFORT},
        ida::{
            self, CheckpointStore, Context, Hooks,
            partial::{PartialSubtrees, PartialTree},
            scalar::{ScalarTree, Settings},
        },
        stages,
    },
};
use std::sync::Arc;

/// The nodes that `auto` spends on a goal's boards without tables, before it opens them.
const NODES_BEFORE_OPENING: u64 = 20_000;
/// Before it builds them, it spends a node for so many of their bytes.
const BYTES_BUILT_PER_NODE: u64 = 100;
/// The nodes that `auto` spends on a board whose goal has no strong tables, before it gives up.
const NODES_BEFORE_FAST: u64 = 1_000_000;
/// If a proof is asked for, it spends these before it gives up on a goal of more states than this.
const NODES_BEFORE_OUT_OF_REACH: u64 = 30_000_000;
const MAX_STATES_WITHIN_REACH: u64 = 10_000_000_000_000_000;
/// The name of the partition in results.
const PARTITION: &str = "partial";

pub(super) struct PartialSearch<'a> {
    pub shared: &'a Shared,
    pub detector: &'a ChangeDetector<'a>,
    pub goal: &'a GoalSet,
    pub labels: &'a Labels,
    pub start: &'a Position,
    pub budget: &'a Budget<'a>,
    pub settings: Settings,
    pub checkpoint_store: Option<&'a CheckpointStore<'a>>,
}

/// The measure of a heuristic that needs no tables.
pub(super) fn measure_of(heuristic: Heuristic) -> Result<TileMeasure> {
    match heuristic {
        Heuristic::Misplaced => Ok(TileMeasure::Misplaced),
        Heuristic::Manhattan | Heuristic::Pdb => Ok(TileMeasure::Steps),
        Heuristic::LinearConflict | Heuristic::Custom => {
            let feature = format!("the heuristic {heuristic}");
            Err(Detail::WholeGoalOnly { feature }.into())
        }
    }
}

impl PartialSearch<'_> {
    pub fn search(&self) -> Result<Answer> {
        let options = &self.shared.options;
        match options.resolved_algorithm() {
            Algorithm::Auto => self.auto(),
            Algorithm::Fast => {
                let steps = LabelDistance::new(self.labels, TileMeasure::Steps);
                self.fast(SearchResult::starting_at(steps.estimate(self.start)?))
            }
            Algorithm::Bfs => {
                let blind = LabelDistance::new(self.labels, TileMeasure::Blind);
                let found = SearchResult {
                    initial_estimate: None,
                    ..astar::search(self.start, &blind, Weight::ONE, usize::MAX, self.budget)?
                };
                Ok(Answer::uninformed(found, Algorithm::Bfs))
            }
            algorithm => {
                let heuristic = options.heuristic.unwrap_or(Heuristic::Pdb);
                self.informed(algorithm, heuristic, None)
            }
        }
    }

    fn tables(&self) -> Arc<PartialTables> {
        self.detector.begin();
        self.shared.tables.for_partial_goal(self.labels)
    }

    /// Proves the answer if strong tables can be had or a proof is asked for. Otherwise it proves
    /// only what is cheap, and then answers as `fast` does.
    fn auto(&self) -> Result<Answer> {
        let options = &self.shared.options;
        let tables = self.tables();
        let is_small = self.labels.size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS;
        let may_give_up = !is_small && !options.needs_proof() && self.budget.wants_any_length();
        let is_resumed = self
            .checkpoint_store
            .and_then(CheckpointStore::last)
            .is_some();
        let is_strong = is_small || tables.are_strong;
        let with_tables = || {
            let is_open_ended = self.budget.wants_any_length() && !self.budget.is_limited();
            let states = self.labels.states().unwrap_or(u64::MAX);
            let is_hopeless = !is_strong && is_open_ended && states > MAX_STATES_WITHIN_REACH;
            let node_limit = is_hopeless.then_some(NODES_BEFORE_OUT_OF_REACH);
            self.informed(Algorithm::IdaStar, Heuristic::Pdb, node_limit)
        };
        let nodes = if may_give_up && !is_strong {
            NODES_BEFORE_FAST
        } else if is_resumed || tables.are_open() {
            return with_tables();
        } else if tables.are_available(&self.shared.tables.cache) {
            NODES_BEFORE_OPENING.saturating_sub(tables.nodes_without())
        } else {
            (tables.bytes() / BYTES_BUILT_PER_NODE).saturating_sub(tables.nodes_without())
        };
        let first_try = self.informed(Algorithm::IdaStar, Heuristic::Manhattan, Some(nodes))?;
        tables.count_nodes_without(self.budget.generated());
        if first_try.found.stop != Some(Stop::OutOfReach) {
            return Ok(first_try);
        }
        if may_give_up && !is_strong {
            return self.fast(first_try.found);
        }
        match with_tables() {
            Err(error) if error.kind() == ErrorKind::Limit && may_give_up => {
                self.fast(first_try.found)
            }
            answer => answer,
        }
    }

    /// A* or IDA*. The latter is out of reach once an iteration ends after `node_limit` nodes.
    fn informed(
        &self,
        algorithm: Algorithm,
        heuristic: Heuristic,
        node_limit: Option<u64>,
    ) -> Result<Answer> {
        let PartialSearch {
            shared,
            start,
            budget,
            ..
        } = *self;
        let measure = measure_of(heuristic)?;
        let views = match heuristic {
            Heuristic::Pdb => {
                let tables = self.tables();
                budget.untimed(|| {
                    shared
                        .tables
                        .partial_views(&tables, self.goal, budget.control)
                })?
            }
            _ => Arc::default(),
        };
        let has_tables = !views.is_empty();
        let estimator = PartialEstimator::new(self.labels, measure, views);
        let settings = Settings {
            node_limit,
            ..self.settings
        };
        let found = if algorithm == Algorithm::AStar {
            astar::search(start, &estimator, settings.weight, usize::MAX, budget)?
        } else if settings.weight != Weight::ONE {
            let mut tree = ScalarTree::new(start, &estimator, settings)?;
            let search = |context: Context| ida::search(&mut tree, false, context, &Hooks::NONE);
            shared.with_context(budget, search)?
        } else {
            let subtrees = PartialSubtrees::new(start, Arc::new(estimator), settings.pruning)?;
            let mut tree = PartialTree::new(subtrees, settings, budget);
            let is_first_try = node_limit.is_some() && heuristic != Heuristic::Pdb;
            let hooks = Hooks {
                checkpoints: self.checkpoint_store.filter(|_| !is_first_try),
                ..Hooks::NONE
            };
            shared.run_ida(&mut tree, self.goal, budget, hooks)?
        };
        Ok(match heuristic {
            _ if has_tables => Answer::from_tables(found, algorithm, PARTITION),
            Heuristic::Pdb => Answer::informed(found, algorithm, Heuristic::Manhattan),
            _ => Answer::informed(found, algorithm, heuristic),
        })
    }

    /// `known` has the estimate, and the best lower bound so far.
    fn fast(&self, known: SearchResult) -> Result<Answer> {
        let found = SearchResult {
            initial_estimate: known.initial_estimate,
            lower_bound: known.lower_bound,
            ..self.short_solution(self.shared.options.effort)?
        };
        Ok(Answer::uninformed(found, Algorithm::Fast))
    }

    /// The best solution that an `effort` finds, and what stopped the search if anything did.
    pub fn short_solution(&self, effort: u8) -> Result<SearchResult> {
        let whole = stages::completed(self.start, self.labels);
        let counts = self.labels.tile_counts();
        let has_few_tiles = 2 * self.labels.foreground_tiles() <= counts.len();
        // Stages give each tile one home, and so make poor use of a second label with many tiles.
        let has_repeats = counts.iter().filter(|&&count| count > 1).count() > 1;
        let search = BeamSearch {
            start: &whole,
            effort: if has_few_tiles && !has_repeats {
                NO_EFFORT
            } else {
                effort
            },
            every_round: true,
            metric: Metric::SingleTile,
            bound: 0,
            views: &|| Ok(None),
            budget: self.budget,
            cores: &self.shared.cores,
        };
        let mut found = search.run()?;
        if has_few_tiles && found.stop.is_none() {
            let solutions = &mut found.solutions;
            found.stop = stages::search(&whole, self.labels, effort, self.budget, solutions)?;
        }
        for moves in &mut found.solutions {
            stages::cut_short(self.start, self.labels, moves);
        }
        found.keep_shorter(None, Metric::SingleTile);
        Ok(found)
    }
}
