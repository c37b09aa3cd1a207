//! Many boards with their goals, and sharing them among threads.

use crate::{
    arrays::BoardArray,
    errors::{Raised, Result},
};
use slidetile::{Board, Control, GoalSet, Size};
use std::{borrow::Cow, ops::Range, panic::resume_unwind, sync::Arc, thread};

/// A thread takes at least so many boards, if each needs no search.
pub const QUICK_SHARE: usize = 256;

pub enum Goals {
    ForAll(GoalSet),
    /// As many as there are boards.
    ForEach(Arc<BoardArray>),
}

pub struct Problems {
    pub boards: BoardArray,
    pub goals: Goals,
}

impl Problems {
    pub fn count(&self) -> usize {
        self.boards.count()
    }

    pub fn size(&self) -> Size {
        self.boards.size
    }

    /// The board in a row, which must have the tiles of its goal, and that goal.
    pub fn get(&self, row: usize) -> Result<(Board, Cow<'_, GoalSet>)> {
        let in_goal = |error| Raised::in_row(row, format!("in the goal: {error}"));
        let goal = match &self.goals {
            Goals::ForAll(goal) => Cow::Borrowed(goal),
            Goals::ForEach(goals) => Cow::Owned(goals.board(row).map_err(in_goal)?.into()),
        };
        let in_row = |error| Raised::in_row(row, error);
        let board = self.boards.board(row).map_err(in_row)?;
        goal.check(&board).map_err(in_row)?;
        Ok((board, goal))
    }

    /// Names the first faulty row, before any time is spent on the others.
    pub fn check(&self, control: &Control) -> Result<()> {
        for row in 0..self.count() {
            control.check()?;
            self.get(row)?;
        }
        Ok(())
    }

    /// Every board with its goal. The rows must have passed [`check`](Self::check).
    pub fn iter(&self) -> impl Iterator<Item = (Board, GoalSet)> + Send {
        let problems = (0..self.count()).map_while(|row| self.get(row).ok());
        problems.map(|(board, goal)| (board, goal.into_owned()))
    }

    /// Shares the rows among the `threads`, at least `least_share` to each. Gives what `work` makes of
    /// each share, in order.
    pub fn in_shares<T: Send>(
        &self,
        threads: usize,
        least_share: usize,
        work: impl Fn(Range<usize>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let rows = self.count();
        let share = rows.div_ceil(threads).max(least_share);
        let work = &work;
        thread::scope(|scope| {
            let mut workers = Vec::new();
            for first in (0..rows).step_by(share) {
                let own = first..rows.min(first + share);
                let started = thread::Builder::new().spawn_scoped(scope, move || work(own));
                workers.push(started.map_err(Raised::no_thread)?);
            }
            let ended = workers.into_iter().map(thread::ScopedJoinHandle::join);
            ended
                .map(|end| end.unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        })
    }

    /// As [`in_shares`](Self::in_shares), with a value for each row.
    pub fn map_rows<T: Send>(
        &self,
        threads: usize,
        least_share: usize,
        work: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let of_share = |rows: Range<usize>| rows.map(&work).collect::<Result<Vec<T>>>();
        let shares = self.in_shares(threads, least_share, of_share)?;
        Ok(shares.into_iter().flatten().collect())
    }
}
