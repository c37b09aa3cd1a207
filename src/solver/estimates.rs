//! A solver's work without a search: estimates, and the tables behind them.

use super::{
    api::Solver, change_detector::ChangeDetector, partial_search::measure_of, tables::GoalKind,
};
use crate::{
    control::Control,
    error::{Error, Result, SingleTileFeature},
    heuristic::{
        CostTables, Estimator, Heuristic, LinearConflict, Misplaced, PartState, PartialEstimator,
        View, WeightedDistance, costs_by_home,
    },
    pdb::{Abstraction, Pattern, PatternValue, TablePlan, tiles_on},
    puzzle::{Board, Cost, GoalSet, Metric, Position, Tile},
    search::ida::Tree,
};
use std::{collections::BTreeSet, sync::Arc};

impl Solver {
    /// A heuristic's lower bound on the moves from `board` to `goal`. Pattern databases have none
    /// for a board that cannot reach the goal, so that is an error. The multi-tile metric has no
    /// other heuristic. With tile costs it bounds the cost, in [parts](Cost::amount).
    pub fn estimate(
        &self,
        board: &Board,
        goal: impl Into<GoalSet>,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<usize> {
        let set = goal.into();
        set.check(board)?;
        self.options().check_suit(&set)?;
        let start = set.position(board);
        let Some(goal) = set.whole() else {
            if heuristic == Heuristic::Pdb {
                set.check_solvable(&start)?;
            }
            return ChangeDetector::over(&self.0.tables, control, |detector| {
                detector.begin();
                self.partial_estimator(&set, heuristic, control)?
                    .estimate(&start)
            });
        };
        if heuristic == Heuristic::Custom {
            return Err(Error::input("a custom heuristic gives its own estimates"));
        }
        if self.options().cost != Cost::Unit {
            return self.estimate_cost(&start, goal, heuristic, control);
        }
        let metric = self.options().metric;
        if heuristic != Heuristic::Pdb {
            metric.admit(SingleTileFeature::Heuristic(heuristic.name()))?;
        }
        match heuristic {
            Heuristic::Pdb if metric == Metric::MultiTile => {
                self.estimate_multi_tile(&start, goal, control)
            }
            Heuristic::Misplaced => Misplaced.estimate(&start),
            Heuristic::Manhattan => Ok(start.manhattan()),
            Heuristic::LinearConflict => LinearConflict::new(start.size).estimate(&start),
            _ => self.estimate_by_tables(&start, goal, control),
        }
    }

    /// The estimator of a `heuristic` for a partial `goal`, with its tables open.
    pub(super) fn partial_estimator(
        &self,
        goal: &GoalSet,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<PartialEstimator> {
        let labels = goal.labels().expect("the goal is partial");
        let tables = &self.0.tables;
        let views = match heuristic {
            Heuristic::Pdb => {
                tables.partial_views(&tables.for_partial_goal(labels), goal, control)?
            }
            _ => Arc::default(),
        };
        Ok(PartialEstimator::new(labels, measure_of(heuristic)?, views))
    }

    fn estimate_cost(
        &self,
        start: &Position,
        goal: &Board,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<usize> {
        let cost = self.options().cost;
        match heuristic {
            Heuristic::Misplaced => return WeightedDistance::misplaced(cost, goal).estimate(start),
            Heuristic::Manhattan => return WeightedDistance::manhattan(cost, goal).estimate(start),
            Heuristic::Pdb => start.check_solvable()?,
            _ => cost.admit(format!("the heuristic {heuristic}"))?,
        }
        ChangeDetector::over(&self.0.tables, control, |detector| {
            detector.begin();
            let costs = costs_by_home(cost, goal);
            let views = self.0.tables.cost_views(goal, control)?;
            CostTables { costs, views }.estimate(start)
        })
    }

    fn estimate_multi_tile(
        &self,
        start: &Position,
        goal: &Board,
        control: &Control,
    ) -> Result<usize> {
        start.check_solvable()?;
        if start.is_solved() {
            return Ok(0);
        }
        let tables = &self.0.tables;
        ChangeDetector::over(tables, control, |detector| {
            detector.begin();
            Ok(tables.multi_tile_tree(start, goal, control)?.estimate())
        })
    }

    fn estimate_by_tables(
        &self,
        start: &Position,
        goal: &Board,
        control: &Control,
    ) -> Result<usize> {
        start.check_solvable()?;
        let tables = &self.0.tables;
        if tables.uses_plane(start.size) {
            return tables.plane(GoalKind::of(goal)).estimate(start);
        }
        self.with_views(goal, control, |views| View::best_estimate(views, start))
    }

    /// For each view of the partition, the value of each of its patterns. A view's values add up to
    /// a lower bound, and the [`estimate`](Self::estimate) is the largest of those. It is an error
    /// if the board cannot reach the goal, or is too large for tables.
    ///
    /// ```
    /// use slidetile::{Board, Control, Goal, Options, Solver};
    ///
    /// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
    /// let goal = Goal::Last.board(board.size())?;
    /// let views = Solver::new(Options::default())?.parts(&board, &goal, &Control::new())?;
    /// assert_eq!((views[0][0].tiles.len(), views[0][0].moves), (8, 31));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn parts(
        &self,
        board: &Board,
        goal: impl Into<GoalSet>,
        control: &Control,
    ) -> Result<Vec<Vec<PatternValue>>> {
        let set = goal.into();
        set.check(board)?;
        let feature = "the value of each pattern";
        let goal = set.whole_for(feature)?;
        self.options().cost.admit(feature)?;
        self.options().metric.admit(SingleTileFeature::Partition)?;
        let start = Position::new(board, goal);
        start.check_solvable()?;
        let value = |(homes, state): (u32, PartState)| PatternValue {
            tiles: tiles_on(goal, homes),
            moves: state.distance.into(),
        };
        self.with_views(goal, control, |views| {
            let states = View::states_of_all(views, &start)?;
            let parts = views
                .iter()
                .zip(states)
                .map(|(view, states)| view.homes().zip(states));
            Ok(parts.map(|parts| parts.map(value).collect()).collect())
        })
    }

    /// Does `work` with the views for `goal`, and again if their tables change meanwhile.
    fn with_views<T>(
        &self,
        goal: &Board,
        control: &Control,
        work: impl Fn(&[View]) -> Result<T>,
    ) -> Result<T> {
        let tables = &self.0.tables;
        ChangeDetector::over(tables, control, |detector| {
            detector.begin();
            let placement = tables.fit(GoalKind::of(goal))?;
            work(&tables.views(&placement, goal, control)?)
        })
    }

    /// Builds every table that searches for `goal` may use, whatever its size, unless a sound one
    /// is there already.
    pub fn build_tables(&self, goal: impl Into<GoalSet>, control: &Control) -> Result<()> {
        let patterns = self.patterns(&goal.into())?;
        self.0.tables.cache.build(&patterns, control)
    }

    /// Every table that searches for a `goal` may use, each once.
    fn patterns(&self, goal: &GoalSet) -> Result<Vec<Pattern>> {
        self.options().check_suit(goal)?;
        let tables = &self.0.tables;
        if self.options().cost != Cost::Unit {
            let placed = tables.cost_patterns(goal.example())?.concat().into_iter();
            let patterns = BTreeSet::from_iter(placed.map(|(placed, _)| placed.pattern));
            return Ok(patterns.into_iter().collect());
        }
        let Some(labels) = goal.labels() else {
            return tables.patterns(GoalKind::of(goal.example()));
        };
        let patterns = BTreeSet::from_iter(tables.for_partial_goal(labels).patterns());
        Ok(patterns.into_iter().collect())
    }

    /// Each group of a goal's tiles that is looked up in the table of a `pattern`.
    fn groups_served(&self, goal: &GoalSet, pattern: Pattern) -> Result<Vec<Vec<Tile>>> {
        let tables = &self.0.tables;
        let example = goal.example();
        if self.options().cost != Cost::Unit {
            let placed = tables.cost_patterns(example)?.concat().into_iter();
            let served = placed.filter(|(placed, _)| placed.pattern == pattern);
            return Ok(served.map(|(it, _)| tiles_on(example, it.cells)).collect());
        }
        let Some(labels) = goal.labels() else {
            let groups = tables.groups_served(GoalKind::of(example), pattern)?;
            return Ok(groups
                .into_iter()
                .map(|cells| tiles_on(example, cells))
                .collect());
        };
        let foreground = |Abstraction { labels, .. }: &Abstraction| {
            let background = labels.background();
            let cells = (0..labels.size.cells()).filter(|&cell| labels.of(cell) != background);
            let tiles = cells.map(|cell| example.tiles()[cell]);
            tiles.filter(|&tile| tile != Tile::BLANK).collect()
        };
        let tables = tables.for_partial_goal(labels);
        let served = tables
            .abstractions
            .iter()
            .filter(|it| it.pattern == pattern);
        Ok(served.map(foreground).collect())
    }

    /// The memory and disk that [`build_tables`](Self::build_tables) would take for each table.
    /// They are built one after another.
    ///
    /// ```
    /// use slidetile::{Goal, Options, Solver};
    ///
    /// let goal = Goal::Last.board("4x4".parse()?)?;
    /// let plans = Solver::new(Options::default())?.plan_tables(&goal)?;
    /// let tiles: Vec<usize> = plans.iter().map(|plan| plan.pattern.tiles()).collect();
    /// assert_eq!(tiles, [7, 8]);
    /// assert!(plans[1].file_bytes > 178_000_000 && !plans[1].present);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn plan_tables(&self, goal: impl Into<GoalSet>) -> Result<Vec<TablePlan>> {
        let goal = goal.into();
        let plan = |pattern| {
            Ok(TablePlan {
                serves: self.groups_served(&goal, pattern)?,
                ..self.0.tables.cache.plan(pattern)
            })
        };
        self.patterns(&goal)?.into_iter().map(plan).collect()
    }
}
