//! The solver that callers hold.

use super::{
    best_moves,
    board_search::{BoardSearch, SearchEnd},
    change_detector::ChangeDetector,
    checkpoint::{CachedCheckpoint, SearchCheckpoint, remove_checkpoint},
    options::Options,
    outcome::{Outcome, Status},
    shared::Shared,
};
use crate::{
    control::{Budget, Control, Forecast, Limits},
    error::{Error, ErrorKind, Result, SingleTileFeature},
    machine::{Pool, Resources},
    puzzle::{Board, GoalSet},
    search::ida::CheckpointStore,
    store::Folder,
};
use std::{fmt, path::Path};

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
/// again on a verified one. Cutting the file short raises SIGBUS in a search that is under way.
/// So tables are read-only files, and should be replaced by renaming.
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
pub struct Solver(pub(super) Shared);

impl Solver {
    /// Checks the options. Nothing is opened or built until a board needs it.
    pub fn new(options: Options) -> Result<Solver> {
        options.check()?;
        Shared::new(options).map(Solver)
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
    ///
    /// The goal is a [`Board`], or a [`GoalSet`] that may be partial.
    ///
    /// ```
    /// use slidetile::{Board, Control, Goal, Options, Solver};
    ///
    /// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
    /// let goal = Goal::TopRow.set(board.size())?;
    /// let outcome = Solver::new(Options::default())?.solve(&board, &goal, &Control::new())?;
    /// assert!(outcome.optimal);
    /// assert!(goal.contains(&board.play(outcome.moves().unwrap())?));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn solve(
        &self,
        board: &Board,
        goal: impl Into<GoalSet>,
        control: &Control,
    ) -> Result<Outcome> {
        let goal = &goal.into();
        goal.check(board)?;
        let memory = self.resources().memory();
        let Some(cached) = CachedCheckpoint::of(self.options(), board, goal) else {
            return self.solve_within(memory, board, goal, None, control);
        };
        let store = CheckpointStore::new(cached.resume(control), |progress| {
            cached.save(progress, control);
            Ok(())
        });
        let outcome = self.solve_within(memory, board, goal, Some(&store), control)?;
        if outcome.status == Status::Solved && store.last().is_some() {
            remove_checkpoint(cached.folder()).ok();
        }
        Ok(outcome)
    }

    /// [`solve`](Self::solve), with a checkpoint in `folder` every few seconds and when it is
    /// stopped. If the folder has one, the search goes on from there, whatever its tables, threads
    /// and limits were. The outcome's nodes and time are those of all the runs together.
    ///
    /// It is for unweighted IDA\* on pattern databases, in either metric. A checkpoint that is
    /// damaged, or of another board, is an error and is left as it is.
    ///
    /// ```
    /// use slidetile::{Board, Control, Goal, Options, Solver};
    ///
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let folder = scratch.path();
    /// let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
    /// let goal = Goal::Last.board(board.size())?;
    /// let solver = Solver::new(Options::default())?;
    /// let outcome = solver.solve_resumably(&board, &goal, folder, &Control::new())?;
    /// assert_eq!(outcome.lower_bound, 31);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn solve_resumably(
        &self,
        board: &Board,
        goal: impl Into<GoalSet>,
        folder: &Path,
        control: &Control,
    ) -> Result<Outcome> {
        let goal = &goal.into();
        goal.check(board)?;
        self.options().check_is_table_search(goal)?;
        let lock = Folder::durable(folder)?.claim(control)?;
        let checkpoint = SearchCheckpoint {
            folder: folder.into(),
            board,
            goal,
            options: self.options(),
        };
        let checkpoint_store = CheckpointStore::new(checkpoint.resume(control)?, |progress| {
            lock.token().check()?;
            checkpoint.save(progress)
        });
        let memory = self.resources().memory();
        self.solve_within(memory, board, goal, Some(&checkpoint_store), control)
    }

    /// Estimates what each pass of IDA\* would take, within seconds however hard the board is. The
    /// bounds run from the first estimate to the length of the best solution that a quick search
    /// finds, or to one that would take weeks. A search makes every pass below the optimal length,
    /// and seldom much of that one.
    ///
    /// The options must ask for unweighted IDA\* on pattern databases, as the defaults do for
    /// boards of up to 16 cells. Of the tables that `auto` chooses from, it builds none but the
    /// first few. A board that cannot reach the goal is an error.
    ///
    /// ```
    /// use slidetile::{Board, Control, Goal, Options, Solver};
    ///
    /// let board: Board = "0 3 2 1/8 7 6 5/4 11 10 9".parse()?;
    /// let goal = Goal::Last.board(board.size())?;
    /// let bounds = Solver::new(Options::default())?.forecast(&board, &goal, &Control::new())?;
    /// assert_eq!(bounds[1].bound, bounds[0].bound + 2);
    /// assert!(bounds[1].nodes > bounds[0].nodes);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn forecast(
        &self,
        board: &Board,
        goal: impl Into<GoalSet>,
        control: &Control,
    ) -> Result<Vec<Forecast>> {
        let goal = &goal.into();
        goal.check(board)?;
        goal.whole_for("a forecast")?;
        self.options().metric.admit(SingleTileFeature::Forecast)?;
        self.options().check_is_table_search(goal)?;
        let shared = &self.0;
        ChangeDetector::over(&shared.tables, control, |detector| {
            let is_outdated = || detector.has_seen_change();
            let share = shared.shared_memory.open(self.resources().memory());
            let budget = Budget::new(control, Limits::NONE, share, &is_outdated).unreported();
            BoardSearch::new(shared, detector, board, goal, budget, None).forecast()
        })
    }

    /// Solves a board while each of the other threads does too. All get equal shares of the memory,
    /// so none ever waits for another.
    pub(crate) fn solve_on_one_share(
        &self,
        board: &Board,
        goal: &GoalSet,
        checkpoint_store: Option<&CheckpointStore>,
        control: &Control,
    ) -> Result<Outcome> {
        self.solve_within(
            self.memory_per_thread(),
            board,
            goal,
            checkpoint_store,
            control,
        )
    }

    pub(crate) fn memory_per_thread(&self) -> u64 {
        self.resources().memory() / self.resources().threads() as u64
    }

    fn solve_within(
        &self,
        memory: u64,
        board: &Board,
        goal: &GoalSet,
        checkpoint_store: Option<&CheckpointStore>,
        control: &Control,
    ) -> Result<Outcome> {
        let limits = self.0.limits();
        let outcome = self.search(memory, limits, board, goal, checkpoint_store, control)?;
        let options = self.options();
        if !options.best_moves || outcome.status != Status::Solved {
            return Ok(outcome);
        }
        best_moves::add_to(outcome, board, limits, options.all, |neighbour, limits| {
            self.search(memory, limits, neighbour, goal, None, control)
        })
    }

    /// The optimal length of a solvable board, unless that is more than `longest`.
    pub(crate) fn length_up_to(
        &self,
        longest: usize,
        board: &Board,
        goal: &Board,
        control: &Control,
    ) -> Result<Option<usize>> {
        let limits = Limits {
            length: longest,
            ..Limits::NONE
        };
        let memory = self.resources().memory();
        let outcome = self.search(memory, limits, board, &goal.into(), None, control)?;
        control.check()?;
        match outcome.reason {
            _ if outcome.lower_bound > longest => Ok(None),
            Some(reason) => Err(Error::new(ErrorKind::Limit, reason)),
            None => Ok(Some(outcome.lower_bound)),
        }
    }

    /// The solver's thread pool.
    pub(crate) fn pool(&self) -> Result<&Pool> {
        self.0.cores.pool()
    }

    fn search(
        &self,
        memory: u64,
        limits: Limits,
        board: &Board,
        goal: &GoalSet,
        checkpoint_store: Option<&CheckpointStore>,
        control: &Control,
    ) -> Result<Outcome> {
        goal.check(board)?;
        self.options().check_suit(goal)?;
        // The search of a neighbour reports a stop as that of its board.
        if limits.length == Limits::NONE.length {
            control.check()?;
        }
        let shared = &self.0;
        ChangeDetector::over(&shared.tables, control, |detector| {
            let is_outdated = || detector.has_seen_change();
            let mut share = shared.shared_memory.open(memory);
            loop {
                let budget = Budget::new(control, limits, share, &is_outdated);
                let end = BoardSearch::new(shared, detector, board, goal, budget, checkpoint_store)
                    .run()?;
                if let SearchEnd::Over(outcome) = end {
                    return Ok(outcome);
                }
                share = control.wait_for(|| shared.shared_memory.open_with_priority(memory))?;
            }
        })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", self.options())
            .finish_non_exhaustive()
    }
}
