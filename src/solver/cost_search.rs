//! Solves one board whose tiles have costs, or with a custom heuristic.

use super::{answer::Answer, change_detector::ChangeDetector, options::Algorithm, shared::Shared};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::{
        CostTables, CustomEstimator, CustomHeuristic, Estimator, Heuristic, WeightedDistance,
        costs_by_home,
    },
    puzzle::{Board, Cost, Position},
    rank::MAX_CELLS,
    search::{
        SearchResult, astar,
        ida::{
            self, Context, Hooks, costs,
            scalar::{ScalarTree, Settings},
        },
    },
};

/// The nodes that `auto` spends without tables before it gets them.
const NODES_BEFORE_TABLES: u64 = 100_000;
/// The nodes that `auto` spends on a board above 16 cells, before it gives up on a proof.
const NODES_BEFORE_FAST: u64 = 5_000_000;
/// The name of the default partition in results.
const DEFAULT_PARTITION: &str = "auto";

pub(super) struct CostSearch<'a> {
    pub shared: &'a Shared,
    pub detector: &'a ChangeDetector<'a>,
    pub goal: &'a Board,
    pub start: &'a Position,
    pub budget: &'a Budget<'a>,
    pub settings: Settings,
}

impl CostSearch<'_> {
    fn cost(&self) -> Cost {
        self.shared.options.cost
    }

    /// The weighted Manhattan distance of the start.
    pub fn simple_bound(&self) -> Result<usize> {
        WeightedDistance::manhattan(self.cost(), self.goal).estimate(self.start)
    }

    /// Tries without tables first. If it `may_give_up`, it does no more, and may be out of reach.
    pub fn auto(&self, may_give_up: bool) -> Result<Answer> {
        let has_tables = self.goal.size().cells() <= MAX_CELLS;
        let are_open = self.shared.tables.has_cost_views(self.goal);
        if !may_give_up && (are_open || !has_tables) {
            return self.informed(Algorithm::IdaStar);
        }
        let settings = Settings {
            node_limit: Some(if may_give_up {
                NODES_BEFORE_FAST
            } else {
                NODES_BEFORE_TABLES
            }),
            ..self.settings
        };
        let manhattan = WeightedDistance::manhattan(self.cost(), self.goal);
        let found = self.run(Algorithm::IdaStar, &manhattan, settings)?;
        if found.stop == Some(Stop::OutOfReach) && !may_give_up {
            return self.informed(Algorithm::IdaStar);
        }
        Ok(Answer::informed(
            found,
            Algorithm::IdaStar,
            Heuristic::Manhattan,
        ))
    }

    /// A* or IDA*, with the heuristic that was asked for or else the best for the size.
    pub fn informed(&self, algorithm: Algorithm) -> Result<Answer> {
        let options = &self.shared.options;
        if let Some(custom) = &options.custom_heuristic {
            return self.with_custom(algorithm, &**custom);
        }
        let best = match self.goal.size().cells() {
            ..=MAX_CELLS => Heuristic::Pdb,
            _ => Heuristic::Manhattan,
        };
        let heuristic = options.heuristic.unwrap_or(best);
        let simple = match heuristic {
            Heuristic::Misplaced => WeightedDistance::misplaced(self.cost(), self.goal),
            Heuristic::Manhattan => WeightedDistance::manhattan(self.cost(), self.goal),
            _ => return self.with_tables(algorithm),
        };
        let found = self.run(algorithm, &simple, self.settings)?;
        Ok(Answer::informed(found, algorithm, heuristic))
    }

    fn with_tables(&self, algorithm: Algorithm) -> Result<Answer> {
        self.detector.begin();
        let open = || {
            self.shared
                .tables
                .cost_views(self.goal, self.budget.control)
        };
        let tables = CostTables {
            costs: costs_by_home(self.cost(), self.goal),
            views: self.budget.untimed(open)?,
        };
        let found = self.run(algorithm, &tables, self.settings)?;
        let partition = self.shared.options.partition.as_ref();
        let name = partition.map_or(DEFAULT_PARTITION, |it| it.name());
        Ok(Answer::from_tables(found, algorithm, name))
    }

    fn with_custom(&self, algorithm: Algorithm, heuristic: &dyn CustomHeuristic) -> Result<Answer> {
        let CostSearch {
            start,
            budget,
            settings,
            ..
        } = *self;
        let estimator = CustomEstimator::new(heuristic, self.cost(), self.goal);
        let mut found = match (algorithm, self.cost()) {
            (Algorithm::AStar, _) => {
                astar::search_in_batches(start, &estimator, settings.weight, budget)?
            }
            (_, Cost::Unit) => {
                let mut tree = ScalarTree::new(start, &estimator, settings)?;
                let search =
                    |context: Context| ida::search(&mut tree, settings.all, context, &Hooks::NONE);
                self.shared.with_context(budget, search)?
            }
            _ => self.run(algorithm, &estimator, settings)?,
        };
        if !heuristic.is_admissible() {
            found.lower_bound = self.simple_bound()?;
        }
        Ok(Answer::informed(found, algorithm, Heuristic::Custom))
    }

    fn run<E: Estimator<State: Send + Sync> + Sync>(
        &self,
        algorithm: Algorithm,
        estimator: &E,
        settings: Settings,
    ) -> Result<SearchResult> {
        if algorithm == Algorithm::AStar {
            return astar::search(
                self.start,
                estimator,
                settings.weight,
                usize::MAX,
                self.budget,
            );
        }
        let search = |context: Context| costs::search(self.start, estimator, settings, context);
        self.shared.with_context(self.budget, search)
    }
}
