//! A board or a goal that stands alone, as in a cell of a table.

use super::{
    bare::BareReader,
    brackets::{self, Bracketed},
    characters::board_in_words,
    lines::Lines,
    margins::Margins,
    numbers::{Numbers, not_a_board, not_a_tile},
    record::Quantity,
    remark::Remarks,
    size_hint::SizeHint,
    tokens,
};
use crate::{
    error::{Detail, Error, Location, Result, excerpt},
    puzzle::{Board, Goal, Size},
};

/// Typed text, in which `\n` written out breaks a line too.
pub(super) fn with_line_breaks(text: &str) -> String {
    text.replace("\\n", "\n")
}

/// The error for a record on `line` that follows what should have been the only one.
pub(super) fn unwanted_second<T>(line: usize, record: Result<T>) -> Error {
    match record {
        Ok(_) => Detail::SecondBoard { line }.into(),
        Err(error) => error.at(Location::Line(line)),
    }
}

pub(super) fn read_board(text: &str, hint: SizeHint) -> Result<Board> {
    tokens::check_length(text)?;
    if brackets::is_object(text) || text.contains('#') {
        return Err(not_a_board(text));
    }
    if text.contains(['\n', '\r']) {
        return read_lines(
            text,
            SizeHint {
                likely: None,
                ..hint
            },
        );
    }
    if let Some(board) = board_in_words(text, hint) {
        return Ok(board);
    }
    let text = brackets::unwrapped(text);
    let numbers = if text.contains('[') {
        Numbers::read(&brackets::with_slashes(text), hint.given)?
    } else {
        Numbers::read(text, hint.given)?
    };
    match &numbers.name {
        Some(name) if numbers.size.is_none() => Err(not_a_tile(name)),
        _ => Margins::BOARD.read(&numbers, hint).board,
    }
}

/// A board on several lines, which are all numbers.
fn read_lines(text: &str, hint: SizeHint) -> Result<Board> {
    let text = brackets::unwrapped(text);
    let is_wordy = |letter: char| letter.is_alphabetic() && !"xXbB".contains(letter);
    if let Some(token) = text
        .split_whitespace()
        .find(|token| token.contains(is_wordy))
    {
        return Err(not_a_tile(token));
    }
    let mut lines = Lines::new(text.as_bytes());
    let mut reader = BareReader::new(Quantity::One, None);
    let mut first = None;
    while let Some(line) = lines.peek(0) {
        let number = line.number;
        if tokens::holds_no_data(&line.text) {
            lines.skip(1);
        } else if let Some(board) = take_board(&mut reader, &mut lines, hint)? {
            if first.is_some() {
                return Err(unwanted_second(number, board));
            }
            first = Some(board?);
        }
    }
    match lines.take_fault() {
        Some(fault) => Err(fault),
        None => first.ok_or_else(|| Error::input("there is no board")),
    }
}

/// The next board, or `None` for a note.
fn take_board(
    reader: &mut BareReader,
    lines: &mut Lines,
    hint: SizeHint,
) -> Result<Option<Result<Board>>> {
    let Some((_, text)) = brackets::take(lines) else {
        let record = reader.take(lines, hint, &mut Remarks::default())?;
        return Ok(record.map(|record| record.board));
    };
    Ok(Some(match brackets::contents(text, hint, Quantity::One) {
        Bracketed::Board(board) => board,
        _ => Err(Error::input("a list of records is not a board")),
    }))
}

/// A goal's name or board. `likely` is the size of a board that does not show its rows, if it has
/// that many cells.
pub(super) fn read_goal(text: &str, likely: Option<Size>) -> Result<Goal> {
    let name = text.trim().trim_matches(['"', '\'']);
    let has_name = |goal: &&Goal| goal.to_string().eq_ignore_ascii_case(name);
    if let Some(named) = Goal::NAMED.iter().find(has_name) {
        return Ok(named.clone());
    }
    if !name.contains(|letter: char| letter.is_ascii_digit()) {
        let name = excerpt(name);
        return Err(Error::input(format!(
            "the goal {name} is not last, first, spiral or a board"
        )));
    }
    let mut text = with_line_breaks(text);
    if text.contains('[') {
        text = text.replace(['\n', '\r'], " ");
    }
    let board = read_board(
        &text,
        SizeHint {
            given: None,
            likely,
        },
    );
    board
        .map(Goal::Board)
        .map_err(|error| error.at(Location::Goal))
}

/// The size of the goal in `text`, if that is a board which shows it.
pub(super) fn size_of_goal(text: &str, likely: Option<Size>) -> Option<Size> {
    read_goal(text, likely).ok()?.size()
}

/// Fails if `text` is a goal for no size of board.
pub(super) fn check_goal(text: &str) -> Result<()> {
    if read_goal(text, None).is_ok() {
        return Ok(());
    }
    let cells = Numbers::read(text, None).map_or(0, |numbers| numbers.values.len());
    read_goal(text, Size::all_with(cells).next()).map(drop)
}
