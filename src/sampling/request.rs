//! The parameters of a draw.

use crate::{
    control::{Control, Event},
    error::{Error, ErrorKind, Result},
    puzzle::Board,
    solver::Solver,
    units,
};

pub(super) struct DrawRequest<'a> {
    pub solver: &'a Solver,
    pub goal: &'a Board,
    pub distance: usize,
    pub seed: u64,
    /// The number of boards, which is at least one.
    pub count: usize,
    /// The bytes of the solver's memory that the drawn boards leave.
    pub spare_memory: u64,
    pub control: &'a Control,
}

impl DrawRequest<'_> {
    /// Reports the number of `boards` so far, and the distance that a random walk has reached.
    pub fn report(&self, boards: usize, walked: Option<usize>) {
        self.control.send(Event::Draw { boards, walked });
    }

    /// Adds to an error about memory how much of it the drawn boards take.
    pub fn explain_limit(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Limit {
            return error;
        }
        let memory = self.solver.resources().memory();
        let fault = format!(
            "the memory limit of {} is too small to list the boards at distance {}, and to keep {} \
             of them in {}",
            units::bytes(memory),
            self.distance,
            units::grouped(self.count as u64),
            units::bytes(memory - self.spare_memory)
        );
        Error::new(ErrorKind::Limit, fault)
    }

    /// The optimal length of a solvable board, unless that is more than the distance.
    pub fn length_of(&self, board: &Board) -> Result<Option<usize>> {
        let DrawRequest {
            goal,
            distance,
            control,
            ..
        } = *self;
        self.solver.length_up_to(distance, board, goal, control)
    }
}
