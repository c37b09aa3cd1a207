//! Makes a record of values that have names.

use super::{
    fields::{FieldName, Fields},
    record::Record,
    size_hint::SizeHint,
    standalone::{read_board, size_of_goal},
    tokens::whole_number,
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Size},
};

pub(super) fn record(fields: Result<Fields>, hint: SizeHint) -> Record {
    match fields {
        Ok(fields) => Record {
            id: fields.get(FieldName::Id).map(String::from),
            board: board(&fields, hint),
            expected: fields.expected().unwrap_or(None),
            goal: fields.get(FieldName::Goal).map(String::from),
            fields,
        },
        Err(error) => Record::of(Err(error)),
    }
}

/// The board, unless it or a field that goes with it is faulty.
fn board(fields: &Fields, hint: SizeHint) -> Result<Board> {
    let Some(text) = fields.get(FieldName::Board) else {
        return Err(Error::input("the record has no board"));
    };
    fields.expected()?;
    let stated = fields.get(FieldName::Size).map(size).transpose()?;
    let of_goal = fields
        .get(FieldName::Goal)
        .and_then(|goal| size_of_goal(goal, None));
    let hint = SizeHint {
        given: hint.given.or(stated),
        likely: of_goal.or(hint.likely),
    };
    read_board(text, hint)
}

/// A spreadsheet may have made a square's side `4.0`.
fn size(text: &str) -> Result<Size> {
    match whole_number(text.trim()) {
        Some(side) => Size::new(side, side),
        None => text.parse(),
    }
}
