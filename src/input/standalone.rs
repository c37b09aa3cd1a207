//! A board or a goal that stands alone, as in a cell of a table.

use super::{
    bare::{self, BareReader},
    brackets::{self, Bracketed},
    columns::Columns,
    lines::Lines,
    numbers::{Numbers, not_a_board, not_a_tile},
    record::Quantity,
    size_hint::SizeHint,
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
    let numbers = if text.contains('[') {
        Numbers::read(&brackets::with_slashes(text), hint.given)?
    } else {
        Numbers::read(text, hint.given)?
    };
    match &numbers.name {
        Some(name) => Err(not_a_tile(name)),
        None => Columns::BOARD.read(&numbers, hint).board,
    }
}

/// A board on several lines, which are all numbers.
fn read_lines(text: &str, hint: SizeHint) -> Result<Board> {
    let is_wordy = |letter: char| letter.is_alphabetic() && !"xX".contains(letter);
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
        if bare::holds_no_data(&line.text) {
            lines.skip(1);
        } else if let Some(board) = take_board(&mut reader, &mut lines, hint)? {
            if first.is_some() {
                return Err(unwanted_second(number, board));
            }
            first = Some(board?);
        }
    }
    match lines.fault {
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
    let Some(list) = brackets::take(lines) else {
        return Ok(reader.take(lines, hint)?.map(|record| record.board));
    };
    let board = |list: String| match brackets::records(&list, hint, Quantity::One).pop() {
        Some(Bracketed::Board(board)) => board,
        _ => Err(not_a_board(&list)),
    };
    Ok(Some(list.and_then(board)))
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
