//! The solver that callers hold.

use super::{
    attempt::{Attempt, Ending},
    equipment::Equipment,
    options::Options,
    outcome::Outcome,
    tables::Setting,
    watch::TableWatch,
};
use crate::{
    control::{Budget, Control},
    error::Result,
    heuristic::{Estimator, Heuristic, LinearConflict, Misplaced, View},
    machine::Resources,
    pdb::TablePlan,
    puzzle::{Board, Position},
};
use std::fmt;

/// Solves boards. It keeps the tables that it has opened, so make one and use it for all boards.
///
/// # Sharing
///
/// Any threads may call it at once, those of a rayon pool included. It starts threads of its own,
/// and leaves rayon's global pool alone.
///
/// - The calls share [`Options::threads`]: a hard board takes those that no other board is using.
/// - They share [`Options::memory`]. One that runs short waits for the others, and may start its
///   search again, so it reaches the limit only if it would have alone.
/// - Each table is built or opened once, while the calls that need it wait.
///
/// # Tables that change
///
/// If another program writes to a table's file while it is in use, the searches that used it start
/// again on a verified one. Cutting the file short, as `cp` onto it does, raises SIGBUS in a search
/// that is under way. So replace a table by renaming.
///
/// ```
/// use rayon::prelude::*;
/// use slidetile::{Board, Control, Goal, Options, Scrambler, Solver};
///
/// let goal = Goal::Last.board("3x3".parse()?)?;
/// let mut scrambler = Scrambler::new(&goal, 1);
/// let boards: Vec<Board> = (0..16).map(|_| scrambler.uniform()).collect();
///
/// let solver = Solver::new(Options::default())?;
/// let solve = |board| solver.solve(board, &goal, &Control::new());
/// let outcomes = boards.par_iter().map(solve).collect::<Result<Vec<_>, _>>()?;
/// assert!(outcomes.iter().all(|outcome| outcome.optimal));
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Solver(Equipment);

impl Solver {
    /// Checks the options. Nothing is opened or built until a board needs it.
    pub fn new(options: Options) -> Result<Solver> {
        options.check()?;
        Equipment::new(options).map(Solver)
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The threads and the memory that those come to on this machine.
    pub fn resources(&self) -> Resources {
        self.0.resources
    }

    /// Looks for moves from `board` to `goal`. An unsolvable board and a limit reached are
    /// outcomes, not errors.
    pub fn solve(&self, board: &Board, goal: &Board, control: &Control) -> Result<Outcome> {
        self.solve_within(self.resources().memory(), board, goal, control)
    }

    /// Says that other processes on this host use the same tables, so that all keep to one copy.
    #[cfg(feature = "mpi")]
    pub(crate) fn share_tables(&self) {
        self.0.tables.share();
    }

    /// Solves a board while each of the other threads does too. All get equal shares of the memory,
    /// so none ever waits for another.
    pub(crate) fn solve_on_one_share(
        &self,
        board: &Board,
        goal: &Board,
        control: &Control,
    ) -> Result<Outcome> {
        let share = self.resources().memory() / self.resources().threads() as u64;
        self.solve_within(share, board, goal, control)
    }

    fn solve_within(
        &self,
        memory: u64,
        board: &Board,
        goal: &Board,
        control: &Control,
    ) -> Result<Outcome> {
        goal.check_is_goal_for(board.size())?;
        control.check()?;
        let equipment = &self.0;
        TableWatch::over(&equipment.tables, control, |watch| {
            let is_outdated = || watch.has_seen_change();
            let mut account = equipment.ledger.open(memory);
            loop {
                let budget = Budget::new(control, equipment.limits(), account, &is_outdated);
                let ending = Attempt::new(equipment, watch, board, goal, budget).run()?;
                if let Ending::Over(outcome) = ending {
                    return Ok(outcome);
                }
                account = control.wait_for(|| equipment.ledger.open_with_priority(memory))?;
            }
        })
    }

    /// A heuristic's lower bound on the moves from `board` to `goal`. Pattern databases have none
    /// for a board that cannot reach the goal, so that is an error.
    pub fn estimate(
        &self,
        board: &Board,
        goal: &Board,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<usize> {
        goal.check_is_goal_for(board.size())?;
        let start = Position::new(board, goal);
        match heuristic {
            Heuristic::Misplaced => Misplaced.estimate(&start),
            Heuristic::Manhattan => Ok(start.manhattan()),
            Heuristic::LinearConflict => LinearConflict::new(start.size).estimate(&start),
            Heuristic::Pdb => self.estimate_by_tables(&start, goal, control),
        }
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
            return tables.plane(Setting::of(goal)).estimate(start);
        }
        TableWatch::over(tables, control, |watch| {
            watch.begin();
            let fitted = tables.fit(Setting::of(goal))?;
            View::best_estimate(&tables.views(&fitted, goal, control)?, start)
        })
    }

    /// Builds every table that searches for `goal` may use, whatever its size, unless a sound one
    /// is there already.
    pub fn build_tables(&self, goal: &Board, control: &Control) -> Result<()> {
        let tables = &self.0.tables;
        tables
            .shelf
            .build(&tables.patterns(Setting::of(goal))?, control)
    }

    /// What [`build_tables`](Self::build_tables) would take for each table. They are built one
    /// after another.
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
        let patterns = tables.patterns(Setting::of(goal))?.into_iter();
        Ok(patterns.map(|pattern| tables.shelf.plan(pattern)).collect())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", self.options())
            .finish_non_exhaustive()
    }
}
