//! What is read of one board, before its goal is settled.

use super::fields::Fields;
use crate::{error::Result, puzzle::Board};

pub(super) struct Record {
    pub id: Option<String>,
    pub board: Result<Board>,
    /// Its optimal length, as the input gives it.
    pub expected: Option<usize>,
    /// The text of a goal that is this board's own.
    pub goal: Option<String>,
    /// Its values, if they have names.
    pub fields: Fields,
}

impl Record {
    /// A record that is nothing but a board.
    pub fn of(board: Result<Board>) -> Record {
        Record {
            id: None,
            board,
            expected: None,
            goal: None,
            fields: Fields::default(),
        }
    }
}

/// How many boards an input is taken to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    /// Bare numbers are then a whole board wherever they can be.
    One,
    Many,
}
