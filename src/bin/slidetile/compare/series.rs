//! The runs of one heuristic on one size.

use super::measure::Runs;
use slidetile::{Board, Heuristic, Outcome, Size};
use std::time::Duration;

/// One search.
pub struct Trial {
    pub board: Board,
    pub outcome: Outcome,
}

pub struct Series {
    pub goal: Board,
    pub heuristic: Heuristic,
    /// The time to build or open its tables.
    pub preparation: Duration,
    /// A trial for each start. There is at least one.
    pub trials: Vec<Trial>,
}

impl Series {
    pub fn size(&self) -> Size {
        self.goal.size()
    }

    pub fn mean_estimate(&self) -> f64 {
        let estimate = |trial: &Trial| trial.outcome.initial_estimate;
        let sum: usize = self.trials.iter().filter_map(estimate).sum();
        sum as f64 / self.trials.len() as f64
    }
}

impl Runs for Series {
    fn outcomes(&self) -> impl ExactSizeIterator<Item = &Outcome> {
        self.trials.iter().map(|trial| &trial.outcome)
    }
}
