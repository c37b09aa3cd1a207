//! The front door: picks the algorithm and the heuristic, and owns the tables.

mod options;
mod outcome;
mod run;
mod tables;

pub use options::{Algorithm, Options};
pub use outcome::{Outcome, Status};

use crate::{
    control::{Budget, Control, machine},
    error::{Error, Result},
    heuristic::{Estimator, Heuristic, LinearConflict, Misplaced, PlaneGroups},
    pdb::Plan,
    puzzle::{Board, Goal, Position},
    rank::MAX_CELLS,
    search::Cores,
};
use std::sync::OnceLock;
use tables::Tables;

/// Solves boards. It keeps the tables that it has opened, so make one and use it for all boards, from any threads.
///
/// It has threads of its own, and leaves rayon's global pool alone. Its [`Options::threads`] are shared by all the
/// calls under way: a hard board takes those that no other board is using.
pub struct Solver {
    options: Options,
    threads: usize,
    memory: u64,
    tables: Tables,
    cores: Cores,
    /// For breadth-first search.
    pool: OnceLock<Result<rayon::ThreadPool>>,
}

impl Solver {
    /// Checks the options. Nothing is opened or built until a board needs it.
    pub fn new(options: Options) -> Result<Solver> {
        options.check()?;
        let (threads, memory) = (
            machine::threads(options.threads)?,
            machine::memory(options.memory),
        );
        let tables = Tables::new(&options, threads, memory);
        Ok(Solver {
            options,
            threads,
            memory,
            tables,
            cores: Cores::new(threads),
            pool: OnceLock::new(),
        })
    }

    /// Looks for moves from `board` to `goal`. An unsolvable board and a limit reached are outcomes, not errors.
    pub fn solve(&self, board: &Board, goal: &Board, control: &Control) -> Result<Outcome> {
        self.solve_among(1, board, goal, control)
    }

    /// Solves one of `boards` that are searched at once, and share the memory.
    pub(crate) fn solve_among(
        &self,
        boards: usize,
        board: &Board,
        goal: &Board,
        control: &Control,
    ) -> Result<Outcome> {
        goal.check_is_goal_for(board.size())?;
        control.check()?;
        let ledger = crate::control::Ledger::new(self.memory);
        let limits = crate::control::Limits {
            nodes: self.options.node_limit.unwrap_or(u64::MAX),
            time: self.options.time_limit.unwrap_or(std::time::Duration::MAX),
        };
        let budget = Budget::new(control, limits, ledger.open(self.memory / boards as u64));
        run::Run {
            solver: self,
            board,
            goal,
            start: Position::new(board, goal),
            budget,
        }
        .outcome()
    }

    /// A heuristic's lower bound on the moves from `board` to `goal`. Pattern databases have none for a board that
    /// cannot reach the goal, so that is an error.
    pub fn estimate(
        &self,
        board: &Board,
        goal: &Board,
        heuristic: Heuristic,
        control: &Control,
    ) -> Result<usize> {
        goal.check_is_goal_for(board.size())?;
        let (start, size) = (Position::new(board, goal), board.size());
        let value = match heuristic {
            Heuristic::Misplaced => Misplaced.start(&start)?,
            Heuristic::Manhattan => start.manhattan() as u32,
            Heuristic::LinearConflict => LinearConflict::new(size).start(&start)?,
            Heuristic::Pdb if !start.is_solvable() => {
                return Err(Error::input(run::why_unsolvable(board, goal)));
            }
            Heuristic::Pdb if self.uses_plane(goal) => {
                PlaneGroups::value(self.tables.plane(size, start.home).start(&start)?)
            }
            Heuristic::Pdb => {
                let views = self.tables.views(
                    &*self.tables.fit(size, start.home)?,
                    &|| Goal::of(goal).to_string(),
                    control,
                )?;
                views.iter().try_fold(0, |most, view| {
                    view.value(&start).map(|value| value.max(most))
                })?
            }
        };
        Ok(value as usize)
    }

    /// Builds every table that searches for `goal` may use, whatever its size, unless a sound one is there already.
    pub fn build_tables(&self, goal: &Board, control: &Control) -> Result<()> {
        let fitted = self.tables.fit(goal.size(), goal.blank().index())?;
        self.tables
            .shelf
            .build(&self.tables.patterns(&fitted), control)
    }

    /// What [`build_tables`](Self::build_tables) would take.
    #[doc(hidden)]
    pub fn plan_tables(&self, goal: &Board) -> Result<Vec<Plan>> {
        let fitted = self.tables.fit(goal.size(), goal.blank().index())?;
        Ok(self
            .tables
            .patterns(&fitted)
            .into_iter()
            .map(|pattern| self.tables.shelf.plan(pattern))
            .collect())
    }

    fn uses_plane(&self, goal: &Board) -> bool {
        goal.size().cells() > MAX_CELLS && self.options.partition.is_none()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
