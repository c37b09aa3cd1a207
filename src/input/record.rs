//! What is read of one board, before its goal is settled.

use super::fields::Fields;
use crate::{
    error::{Location, Result},
    puzzle::{Board, Size},
};

pub(super) struct Record {
    pub id: Option<String>,
    pub board: Result<Board>,
    /// Its optimal length, as the input gives it.
    pub expected: Option<usize>,
    /// The text of a goal that is this board's own.
    pub goal: Option<String>,
    /// Its values, if they have names.
    pub fields: Fields,
    /// Where it starts, from 1.
    pub line: usize,
    pub takes_several_lines: bool,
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
            line: 0,
            takes_several_lines: false,
        }
    }

    pub fn on(self, line: usize) -> Record {
        Record { line, ..self }
    }

    pub fn ending_on(self, last_line: usize) -> Record {
        Record {
            takes_several_lines: last_line > self.line,
            ..self
        }
    }

    /// The record with `label` as its id, unless it has one.
    pub fn named_by(self, label: Option<String>) -> Record {
        Record {
            id: self.id.or(label),
            ..self
        }
    }

    /// The record with the text of its goal, whose fault is the record's.
    pub fn with_goal(mut self, goal: Result<String>) -> Record {
        match goal {
            Ok(goal) => self.goal = Some(goal),
            Err(error) => self.board = self.board.and(Err(error.at(Location::Goal))),
        }
        self
    }

    pub fn size(&self) -> Option<Size> {
        self.board.as_ref().ok().map(Board::size)
    }

    /// Whether it is nothing but a board.
    pub fn is_bare(&self) -> bool {
        let has_more = self.id.is_some() || self.expected.is_some() || self.goal.is_some();
        !has_more && self.fields.is_empty()
    }

    pub fn is_bare_grid(&self) -> bool {
        self.is_bare() && self.takes_several_lines
    }
}

/// How many boards an input is taken to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    /// Bare numbers are then a whole board wherever they can be.
    One,
    Many,
}
