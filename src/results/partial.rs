//! What a row has to show although it does not settle its board.

use super::{
    row::{Row, RowStatus},
    stored::StoredRow,
};

#[derive(Clone, Copy)]
pub(crate) struct PartialAnswer {
    lower_bound: Option<usize>,
    /// That of the best solution that was found before a limit.
    length: Option<usize>,
}

impl PartialAnswer {
    /// Nothing if the row settles its board.
    pub fn of(row: &Row) -> Option<PartialAnswer> {
        let is_unsettled = matches!(row.status, RowStatus::Limit | RowStatus::Invalid);
        is_unsettled.then_some(PartialAnswer {
            lower_bound: row.lower_bound,
            length: row.length,
        })
    }

    /// Whether it proves less than a `stored` row, or has a worse solution.
    pub(super) fn falls_short_of(self, stored: &StoredRow) -> bool {
        let is_shorter = |length| self.length.is_none_or(|own| length < own);
        let proves_less = self.lower_bound.unwrap_or(0) < stored.number("lower_bound").unwrap_or(0);
        proves_less || stored.number("length").is_some_and(is_shorter)
    }
}
