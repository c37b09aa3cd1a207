//! The running totals of a batch.

use crate::notation::{Row, RowStatus};

/// What has come of the boards so far, those of a resumed output included.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Tally {
    pub solved: u64,
    pub optimal: u64,
    pub unsolvable: u64,
    pub limited: u64,
    pub invalid: u64,
    /// Rows with an expected length, and those of them that contradict it.
    pub checked: u64,
    pub contradicted: u64,
    /// Rows that the output held already.
    pub resumed: u64,
    /// The sum of the solutions' lengths.
    pub moves: u64,
    pub generated: u64,
}

impl Tally {
    /// Counts a row.
    pub fn add(&mut self, row: &Row) {
        *match row.status {
            RowStatus::Solved => &mut self.solved,
            RowStatus::Unsolvable => &mut self.unsolvable,
            RowStatus::Limit => &mut self.limited,
            RowStatus::Invalid => &mut self.invalid,
        } += 1;
        self.optimal += u64::from(row.optimal);
        self.checked += u64::from(
            row.expected.is_some()
                && matches!(row.status, RowStatus::Solved | RowStatus::Unsolvable),
        );
        self.contradicted += u64::from(row.contradiction().is_some());
        self.moves = self.moves.saturating_add(row.length.unwrap_or(0) as u64);
        self.generated += row.generated.unwrap_or(0);
    }

    /// All rows.
    pub fn rows(&self) -> u64 {
        self.solved + self.unsolvable + self.limited + self.invalid
    }
}
