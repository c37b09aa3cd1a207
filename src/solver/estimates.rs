//! A solver's work without a search: estimates, and the tables behind them.

use super::{api::Solver, change_detector::ChangeDetector, tables::GoalKind};
use crate::{
    control::Control,
    error::{Result, SingleTileFeature},
    heuristic::{Estimator, Heuristic, LinearConflict, Misplaced, PartState, View},
    pdb::{PatternValue, TablePlan, tiles_on},
    puzzle::{Board, Metric, Position},
    search::ida::Tree,
};

impl Solver {
    /// A heuristic's lower bound on the moves from `board` to `goal`. Pattern databases have none
    /// for a board that cannot reach the goal, so that is an error. The multi-tile metric has no
    /// other heuristic.
    pub fn estimate(
        &self,
        board: &Board,
        goal: &Board,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<usize> {
        goal.check_is_goal_for(board.size())?;
        let metric = self.options().metric;
        if heuristic != Heuristic::Pdb {
            metric.admit(SingleTileFeature::Heuristic(heuristic.name()))?;
        }
        let start = Position::new(board, goal);
        match heuristic {
            Heuristic::Pdb if metric == Metric::MultiTile => {
                self.estimate_multi_tile(&start, goal, control)
            }
            Heuristic::Misplaced => Misplaced.estimate(&start),
            Heuristic::Manhattan => Ok(start.manhattan()),
            Heuristic::LinearConflict => LinearConflict::new(start.size).estimate(&start),
            Heuristic::Pdb => self.estimate_by_tables(&start, goal, control),
        }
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
        goal: &Board,
        control: &Control,
    ) -> Result<Vec<Vec<PatternValue>>> {
        goal.check_is_goal_for(board.size())?;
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
    pub fn build_tables(&self, goal: &Board, control: &Control) -> Result<()> {
        let tables = &self.0.tables;
        tables
            .cache
            .build(&tables.patterns(GoalKind::of(goal))?, control)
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
    pub fn plan_tables(&self, goal: &Board) -> Result<Vec<TablePlan>> {
        let tables = &self.0.tables;
        let kind = GoalKind::of(goal);
        let plan = |pattern| {
            let groups = tables.groups_served(kind, pattern)?.into_iter();
            Ok(TablePlan {
                serves: groups.map(|cells| tiles_on(goal, cells)).collect(),
                ..tables.cache.plan(pattern)
            })
        };
        tables.patterns(kind)?.into_iter().map(plan).collect()
    }
}
