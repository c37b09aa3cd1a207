//! The leader's handling of other ranks' long boards. It saves their progress, and at the end of a
//! batch takes them over one at a time, so that every idle rank can help.

use super::{open_iterations::OpenIterations, protocol::BoardJob};
use crate::{batch::RunningBatch, error::Result, machine::lock, results::Row, solver::Solver};
use crossbeam::channel::Receiver;
use std::sync::Mutex;

pub(super) struct LongBoards<'a, 'run> {
    solver: &'a Solver,
    running: &'a RunningBatch<'run>,
    iterations: &'a OpenIterations,
    /// The ticket of the board that has been recalled and is not finished.
    recalled: Mutex<Option<u64>>,
}

impl<'a, 'run> LongBoards<'a, 'run> {
    pub fn new(
        solver: &'a Solver,
        running: &'a RunningBatch<'run>,
        iterations: &'a OpenIterations,
    ) -> Self {
        LongBoards {
            solver,
            running,
            iterations,
            recalled: Mutex::new(None),
        }
    }

    pub fn save(&self, job: &BoardJob) -> Result<()> {
        let Some(progress) = &job.progress else {
            return Ok(());
        };
        let (board, goal) = job.boards()?;
        let batch_board = self.running.batch_board(job.blank.position, &board, &goal);
        self.running.save(batch_board, progress)
    }

    /// The `ticket`, if its board is to be recalled now. A board with a limit never is, since its
    /// limit would start again.
    pub fn recall(&self, ticket: u64) -> Option<u64> {
        let options = self.solver.options();
        let has_limit = options.node_limit.is_some() || options.time_limit.is_some();
        let is_free = self.running.is_drained() && self.iterations.is_empty();
        let mut recalled = lock(&self.recalled);
        (is_free && !has_limit && recalled.is_none()).then(|| *recalled.insert(ticket))
    }

    /// Takes a finished row, whichever rank made it.
    pub fn finish(&self, ticket: u64, row: &Row) -> Result<()> {
        lock(&self.recalled).take_if(|recalled| *recalled == ticket);
        self.running.finish(ticket, row)
    }

    /// Solves the boards that are `returned`, until there will be no more.
    pub fn solve_each(&self, returned: Receiver<Box<BoardJob>>) -> Result<()> {
        for job in returned {
            let (board, goal) = job.boards()?;
            let batch_board = self.running.batch_board(job.blank.position, &board, &goal);
            let row = self.running.fill(job.blank, batch_board, job.progress)?;
            self.finish(job.ticket, &row)?;
        }
        Ok(())
    }
}
