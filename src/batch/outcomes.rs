//! Many boards to many outcomes.

use super::schedule::{Order, Schedule, Waiting};
use crate::{
    control::Control,
    error::{Error, ErrorKind, Location, Result},
    puzzle::{Board, GoalSet},
    solver::{Outcome, Solver},
};
use std::borrow::Borrow;

impl Waiting for Outcome {
    fn bytes(&self) -> usize {
        let bytes = |moves: &Vec<_>| size_of_val(moves) + size_of_val(&moves[..]);
        self.solutions.iter().map(bytes).sum()
    }
}

impl Solver {
    /// Solves boards that have one goal on all the threads, and gives their outcomes in order.
    ///
    /// An error ends the whole call. If a board is at fault, the error's first
    /// [location](Error::locations) is that board's index.
    ///
    /// ```
    /// use slidetile::{Board, Control, Goal, Options, Solver};
    ///
    /// let goal = Goal::Last.board("3x3".parse()?)?;
    /// let boards: [Board; 2] = ["8 6 7/2 5 4/3 0 1".parse()?, "2 1 3/4 5 6/7 8 0".parse()?];
    /// let outcomes = Solver::new(Options::default())?.solve_all(&boards, &goal, &Control::new())?;
    /// assert_eq!(outcomes[0].moves().map(<[_]>::len), Some(31));
    /// assert_eq!(outcomes[1].moves(), None);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn solve_all(
        &self,
        boards: &[Board],
        goal: impl Into<GoalSet>,
        control: &Control,
    ) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::with_capacity(boards.len());
        let goal = goal.into();
        let problems = boards.iter().map(|board| (board, &goal));
        self.solve_each(problems, control, |outcome| outcomes.push(outcome))?;
        Ok(outcomes)
    }

    /// As [`solve_all`](Self::solve_all), for any number of boards, each with its goal. Boards are
    /// taken as threads come free, and each outcome goes to `deliver` in its turn, so memory does
    /// not grow with their number. To stop early, cancel `control`.
    ///
    /// ```
    /// use slidetile::{Control, Goal, Options, Scrambler, Solver};
    ///
    /// let goal = Goal::Last.board("2x3".parse()?)?;
    /// let mut scrambler = Scrambler::new(&goal, 1);
    /// let problems = (0..1000).map(|_| (scrambler.uniform(), &goal));
    ///
    /// let mut longest = 0;
    /// Solver::new(Options::default())?.solve_each(problems, &Control::new(), |outcome| {
    ///     longest = longest.max(outcome.lower_bound);
    /// })?;
    /// assert_eq!(longest, 21);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn solve_each<B: Borrow<Board>, G: Into<GoalSet>>(
        &self,
        problems: impl IntoIterator<Item = (B, G), IntoIter: Send>,
        control: &Control,
        mut deliver: impl FnMut(Outcome) + Send,
    ) -> Result<()> {
        let control = control.child();
        let tasks = problems.into_iter().enumerate().map(Ok);
        let solve = |(index, (board, goal)): (usize, (B, G))| {
            let blame = |error: Error| match error.kind() {
                ErrorKind::Input => error.at(Location::Index(index)),
                _ => error,
            };
            self.solve_on_one_share(board.borrow(), &goal.into(), None, &control)
                .map_err(blame)
        };
        let deliver_all = |outcomes: Vec<Outcome>| {
            outcomes.into_iter().for_each(&mut deliver);
            Ok(())
        };
        let schedule = Schedule::new(tasks, deliver_all, Order::Input, self.resources(), &control);
        schedule.run(solve, || Ok(()), &|_| {})
    }
}
