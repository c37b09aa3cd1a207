//! What the caller knows of an input.

use super::{
    columns::Columns, move_style::MoveStyle, names::FieldChoice, notation::Notation,
    standalone::check_goal,
};
use crate::{error::Result, puzzle::Size};

/// What the caller knows of an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of every board. It is an error if the input states another.
    pub size: Option<Size>,
    /// The goal of every board: a name, or a board in any form. It is an error if the input names
    /// another.
    pub goal: Option<String>,
    /// What a line of bare numbers holds. By default it is worked out from the first lines.
    pub columns: Option<Columns>,
    /// The lines to leave out at the start.
    pub skip: usize,
    /// What some fields of CSV or JSON hold, whatever their names suggest.
    pub fields: Vec<FieldChoice>,
    /// The notation of boards that are given as moves from the goal.
    pub notation: Notation,
    /// If it is set, it takes the place of `notation`.
    pub move_style: Option<MoveStyle>,
}

impl ReadOptions {
    /// Fails if the goal is a goal for no size of board. Otherwise that shows only in each
    /// instance.
    pub fn check(&self) -> Result<()> {
        self.goal.as_deref().map_or(Ok(()), check_goal)
    }
}
