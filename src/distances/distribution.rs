//! The result of a count.

use crate::puzzle::{Board, Metric};

/// The states at each distance from a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distribution {
    /// The number of states at distance 0, 1, 2 and so on.
    pub layers: Vec<u64>,
    /// Whether every state was reached.
    pub complete: bool,
    /// The farthest boards. Empty if a maximum depth was set.
    pub antipodes: Vec<Board>,
    /// The bytes that this call read from the folder.
    pub bytes_read: u64,
    /// The bytes that this call wrote to the folder.
    pub bytes_written: u64,
    /// The metric of the distances.
    pub metric: Metric,
}

impl Distribution {
    /// The states counted.
    pub fn total(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The greatest distance, if the count is complete.
    pub fn radius(&self) -> Option<usize> {
        self.complete.then(|| self.layers.len() - 1)
    }

    /// The mean distance, if the count is complete.
    pub fn mean(&self) -> Option<f64> {
        let layers = self.layers.iter().enumerate();
        let moves: f64 = layers
            .map(|(depth, &states)| depth as f64 * states as f64)
            .sum();
        self.complete.then(|| moves / self.total() as f64)
    }

    /// The depth and the size of the first of the largest layers.
    pub fn widest(&self) -> (usize, u64) {
        let deepest_first = self.layers.iter().copied().enumerate().rev();
        deepest_first
            .max_by_key(|&(_, states)| states)
            .unwrap_or_default()
    }
}
