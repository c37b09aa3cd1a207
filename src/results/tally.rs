//! The running totals of a batch.

use super::row::{Row, RowStatus};
use crate::puzzle::Amount;

/// The totals of a batch so far, with the rows of a resumed file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The boards that were solved within their limits.
    pub solved: u64,
    /// The solved boards that are proven optimal.
    pub optimal: u64,
    /// The boards that cannot reach their goals.
    pub unsolvable: u64,
    /// The boards that hit a limit.
    pub limited: u64,
    /// The records that could not be read or solved as asked.
    pub invalid: u64,
    /// The solved and unsolvable rows that have an expected length.
    pub checked: u64,
    /// The rows that contradict their expected length.
    pub contradicted: u64,
    /// The rows that a resumed file held already.
    pub resumed: u64,
    /// The sum of the solved boards' lengths.
    pub moves: u64,
    /// The nodes generated in this run.
    pub generated: u64,
    /// The sum of the solved boards' costs, if their rows have those.
    pub cost: Option<Amount>,
}

impl Tally {
    pub(crate) fn add(&mut self, row: &Row) {
        match row.status {
            RowStatus::Solved => self.solved += 1,
            RowStatus::Unsolvable => self.unsolvable += 1,
            RowStatus::Limit => self.limited += 1,
            RowStatus::Invalid => self.invalid += 1,
        }
        let is_answered = matches!(row.status, RowStatus::Solved | RowStatus::Unsolvable);
        self.optimal += u64::from(row.optimal && row.status == RowStatus::Solved);
        self.checked += u64::from(is_answered && row.expected.is_some());
        self.contradicted += u64::from(row.contradiction().is_some());
        let solved_length = row.length.filter(|_| row.status == RowStatus::Solved);
        self.moves = self.moves.saturating_add(solved_length.unwrap_or(0) as u64);
        if let Some(cost) = row.cost.filter(|_| row.status == RowStatus::Solved) {
            self.cost = Some(self.cost.unwrap_or_default() + cost);
        }
        self.generated += row.generated.unwrap_or(0);
    }

    /// All rows.
    pub fn rows(&self) -> u64 {
        self.solved + self.unsolvable + self.limited + self.invalid
    }
}
