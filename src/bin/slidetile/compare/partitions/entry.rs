//! What one partition has done with the boards, and its statistics.

use crate::compare::measure::Figure;
use slidetile::{Outcome, Status};
use std::time::Duration;

/// A stopped run stays in every mean, at the value that it had reached.
pub struct Entry {
    pub name: String,
    pub tables: usize,
    pub table_bytes: u64,
    /// It is unknown for large tables that were there already.
    pub build_time: Option<Duration>,
    /// For each board, the largest of its views'.
    pub estimates: Vec<usize>,
    /// For each board. There is at least one.
    pub outcomes: Vec<Outcome>,
}

impl Entry {
    pub fn solved(&self) -> usize {
        let is_solved = |outcome: &&Outcome| outcome.status == Status::Solved;
        self.outcomes.iter().filter(is_solved).count()
    }

    pub fn stopped(&self) -> usize {
        self.outcomes.len() - self.solved()
    }

    pub fn mean_estimate(&self) -> f64 {
        self.estimates.iter().sum::<usize>() as f64 / self.estimates.len() as f64
    }

    pub fn mean_length(&self) -> Figure {
        self.mean(|outcome| outcome.lower_bound as f64)
    }

    pub fn mean_generated(&self) -> Figure {
        self.mean(|outcome| outcome.generated as f64)
    }

    pub fn mean_seconds(&self) -> Figure {
        self.mean(|outcome| outcome.time.as_secs_f64())
    }

    fn mean(&self, value: impl Fn(&Outcome) -> f64) -> Figure {
        Figure {
            value: self.outcomes.iter().map(value).sum::<f64>() / self.outcomes.len() as f64,
            is_lower_bound: self.stopped() > 0,
        }
    }
}
