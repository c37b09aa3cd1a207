//! The leader's care of other ranks' long boards. It saves their progress, and at the end of a batch
//! takes them over one at a time, so that every idle rank can help.

use super::{open_iterations::OpenIterations, protocol::Errand};
use crate::{batch::Desk, error::Result, machine::lock, results::Row, solver::Solver};
use crossbeam::channel::Receiver;
use std::sync::Mutex;

pub(super) struct Host<'a, 'run> {
    solver: &'a Solver,
    desk: &'a Desk<'run>,
    iterations: &'a OpenIterations,
    /// The ticket of the board that has been recalled and is not finished.
    guest: Mutex<Option<u64>>,
}

impl<'a, 'run> Host<'a, 'run> {
    pub fn new(solver: &'a Solver, desk: &'a Desk<'run>, iterations: &'a OpenIterations) -> Self {
        Host {
            solver,
            desk,
            iterations,
            guest: Mutex::new(None),
        }
    }

    pub fn save(&self, errand: &Errand) -> Result<()> {
        let Some(progress) = &errand.progress else {
            return Ok(());
        };
        let (board, goal) = errand.boards()?;
        let entrant = self.desk.entrant(errand.blank.position, &board, &goal);
        self.desk.save(entrant, progress)
    }

    /// The `ticket`, if its board is to be recalled now. A board with a limit never is, since its
    /// limit would start again.
    pub fn invite(&self, ticket: u64) -> Option<u64> {
        let options = self.solver.options();
        let has_limit = options.node_limit.is_some() || options.time_limit.is_some();
        let is_free = self.desk.is_drained() && self.iterations.is_empty();
        let mut guest = lock(&self.guest);
        (is_free && !has_limit && guest.is_none()).then(|| *guest.insert(ticket))
    }

    /// Takes a finished row, whichever rank made it.
    pub fn hand_in(&self, ticket: u64, row: &Row) -> Result<()> {
        lock(&self.guest).take_if(|guest| *guest == ticket);
        self.desk.hand_in(ticket, row)
    }

    /// Solves the boards that are `returned`, until there will be no more.
    pub fn solve_each(&self, returned: Receiver<Box<Errand>>) -> Result<()> {
        for errand in returned {
            let (board, goal) = errand.boards()?;
            let entrant = self.desk.entrant(errand.blank.position, &board, &goal);
            let row = self.desk.fill(errand.blank, entrant, errand.progress)?;
            self.hand_in(errand.ticket, &row)?;
        }
        Ok(())
    }
}
