//! What a draw is asked for.

use crate::{control::Control, error::Result, puzzle::Board, solver::Solver};

pub(super) struct DrawRequest<'a> {
    pub solver: &'a Solver,
    pub goal: &'a Board,
    pub distance: usize,
    pub seed: u64,
    /// It is at least one.
    pub count: usize,
    pub control: &'a Control,
}

impl DrawRequest<'_> {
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
