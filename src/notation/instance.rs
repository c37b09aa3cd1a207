//! What goes into the reader, and what comes out.

use super::{Columns, Notation, fields::Fields};
use crate::{
    error::Result,
    puzzle::{Board, Move, Size},
};

/// What the caller knows of an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of every board.
    pub size: Option<Size>,
    /// The goal of every board: a name, or a board in any form. It is an error if the input names another.
    pub goal: Option<String>,
    /// What a line of bare numbers holds. By default it is worked out from the first lines.
    pub columns: Option<Columns>,
}

/// One record of an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// Its own name or number, or else its position from 1.
    pub id: String,
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The board and its goal, or what is wrong with them.
    pub boards: Result<(Board, Board)>,
    /// The optimal length, if the input gives it.
    pub expected: Option<usize>,
    pub(super) fields: Fields,
}

impl Instance {
    /// The solutions of a result that is read back, if it has any. `notation` applies unless the record names one.
    #[doc(hidden)]
    pub fn solutions(&self, notation: Notation) -> Result<Vec<Vec<Move>>> {
        let notation = self
            .fields
            .get("notation")
            .map_or(Ok(notation), |name| name.trim().parse())?;
        let is_solved = self
            .fields
            .get("status")
            .is_some_and(|status| status.trim() == "solved");
        let others = self
            .fields
            .get("solutions")
            .into_iter()
            .flat_map(|list| list.split([' ', ',']));
        self.fields
            .get("moves")
            .or(is_solved.then_some(""))
            .into_iter()
            .chain(others)
            .map(|moves| notation.read(moves))
            .collect()
    }

    /// A field of a record with named values.
    #[doc(hidden)]
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(str::trim)
    }
}
