//! Makes a record of values that have names.

use super::{
    fields::Fields,
    goals::Goals,
    move_style::MoveStyle,
    names::FieldName,
    numbers::Numbers,
    record::Record,
    size_hint::SizeHint,
    standalone::{read_board, size_of_goal},
    tokens::{is_separator, whole_number},
};
use crate::{
    error::{Detail, Error, Result},
    puzzle::{Board, Size},
};

/// `style` applies to a board that is given as moves, unless its record names one.
pub(super) fn record(
    fields: Result<Fields>,
    hint: SizeHint,
    goals: &mut Goals,
    style: MoveStyle,
) -> Record {
    let fields = match fields {
        Ok(fields) => fields,
        Err(error) => return Record::of(Err(error)),
    };
    let board = match fields.written(FieldName::Scramble) {
        Some(moves) => scrambled(moves, &fields, hint, goals, style),
        None => board(&fields, hint),
    };
    let (board, expected) = match fields.expected() {
        Ok(expected) => (board, expected),
        Err(error) => (Err(error), None),
    };
    Record {
        id: fields.get(FieldName::Id).map(String::from),
        expected,
        goal: fields.get(FieldName::Goal).map(String::from),
        fields,
        ..Record::of(board)
    }
}

fn board(fields: &Fields, hint: SizeHint) -> Result<Board> {
    let Some(text) = fields.get(FieldName::Board) else {
        return Err(Error::input("the record has no board"));
    };
    let cells = || Ok(Numbers::read(text, hint.given)?.values.len());
    let stated = stated_size(fields, cells)?;
    // `size` may be the 15 of the 15-puzzle, which a size from the caller sets right.
    let is_other_shape = |stated: &Size| {
        let given = hint.given.unwrap_or(*stated);
        given.cells() == stated.cells()
    };
    let hint = hint.stating(stated.filter(is_other_shape))?;
    let likely = size_of_own_goal(fields).or(hint.likely);
    read_board(text, SizeHint { likely, ..hint })
}

/// The size of a record's board, if it is a square only for want of any word on its shape.
pub(super) fn assumed_square(record: &Record, hint: SizeHint) -> Option<Size> {
    let size = record.size()?;
    let other = hint.rival_of(size)?;
    let likely = Some(other);
    let otherwise = board(&record.fields, SizeHint { likely, ..hint }).ok()?;
    (otherwise.size() == other).then_some(size)
}

/// What some moves make of the record's goal.
fn scrambled(
    moves: &str,
    fields: &Fields,
    hint: SizeHint,
    goals: &mut Goals,
    style: MoveStyle,
) -> Result<Board> {
    let style = fields.move_style(style)?;
    // Text that is no moves is at fault before a missing size is, where that shows without a board.
    let by_letters = style
        .notation()
        .map(|notation| notation.read(moves))
        .transpose()?;
    let unknown = || Error::from(Detail::SizeNeeded);
    let hint = hint.stating(stated_size(fields, || Err(unknown()))?)?;
    let size = hint.given.or(size_of_own_goal(fields)).or(hint.likely);
    let own_goal = fields.get(FieldName::Goal).map(String::from);
    let goal = goals.settle(own_goal, size.ok_or_else(unknown)?)?;
    goal.play(&by_letters.map_or_else(|| style.read(&goal, moves), Ok)?)
}

fn size_of_own_goal(fields: &Fields) -> Option<Size> {
    size_of_goal(fields.get(FieldName::Goal)?, None)
}

/// The size that a record states. Where it has one side only, the other follows from `cells`.
fn stated_size(fields: &Fields, cells: impl Fn() -> Result<usize>) -> Result<Option<Size>> {
    let rows = fields.whole_number(FieldName::Rows)?;
    let columns = fields.whole_number(FieldName::Columns)?;
    let other_side = |side: usize| Ok::<_, Error>(cells()?.div_ceil(side.max(1)));
    let size = match (rows, columns) {
        (Some(rows), Some(columns)) => Size::new(rows, columns),
        (Some(rows), None) => Size::new(rows, other_side(rows)?),
        (None, Some(columns)) => Size::new(other_side(columns)?, columns),
        (None, None) => return fields.get(FieldName::Size).map(read_size).transpose(),
    };
    size.map(Some)
}

/// `3x4`, `[3, 4]`, or a square's side, which a spreadsheet may have made `4.0`.
pub(super) fn read_size(text: &str) -> Result<Size> {
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    let sides: Option<Vec<usize>> = words.map(whole_number).collect();
    match sides.as_deref() {
        Some(&[side]) => Size::new(side, side),
        Some(&[rows, columns]) => Size::new(rows, columns),
        _ => text.parse(),
    }
}
