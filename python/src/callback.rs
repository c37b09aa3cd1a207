//! A Python function as a heuristic. The search sends boards as a result of its job, and waits for the reply.

use crate::{arrays::BoardArray, job::Worker};
use slidetile::{Board, CustomHeuristic};

pub struct Callback {
    pub worker: Worker,
    pub batch_size: usize,
    pub is_admissible: bool,
}

impl CustomHeuristic for Callback {
    fn estimate(&self, board: &Board, goal: &Board) -> f64 {
        // Only a job that has been closed gets no reply.
        let estimates = self.estimate_all(std::slice::from_ref(board), goal);
        estimates.map_or(0.0, |estimates| estimates[0])
    }

    fn estimate_all(&self, boards: &[Board], goal: &Board) -> slidetile::Result<Vec<f64>> {
        self.worker.ask(BoardArray::of(goal.size(), boards))
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }

    fn is_admissible(&self) -> bool {
        self.is_admissible
    }
}
