//! The smallest pieces of a line: separators, comments, and the ways to write a tile.

use crate::{
    error::{Error, Result},
    puzzle::Size,
};
use std::borrow::Cow;

/// Those of a 2x2.
pub(super) const FEWEST_CELLS: usize = 4;
/// The cells of the boards that are usually written with a character a tile: the 3x3 and the 4x4.
const CELLS_IN_DIGITS: usize = 9;
pub(super) const CELLS_IN_HEX: usize = 16;
const HEX: u32 = 16;
/// Room for the largest board and its goal, even in floats as NumPy writes them.
const MAX_BOARD_BYTES: usize = 4 << 20;
/// How NumPy prints a number, as in `np.int64(5)`.
const NUMBER_TYPE_PREFIX: &str = "np.";

/// Besides white space: punctuation, quotes straight and curled, the zero-width space, and the mark
/// that ends a DOS file.
const SEPARATORS: &str = ",;|()[]{}\"'“”‘’\u{200b}\u{1a}";
/// What the rules of a drawn grid are made of.
const RULE_MARKS: &str = "-+=";
const BLANK_TOKENS: [&str; 8] = ["_", "__", ".", "..", "x", "X", "*", "-"];
const BLANK_CHARACTERS: &str = " _.xX*-";

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || SEPARATORS.contains(letter)
}

/// The line without its comment.
pub(super) fn content(line: &str) -> &str {
    if line.trim_start().starts_with("//") {
        return "";
    }
    line.split('#').next().unwrap_or("")
}

/// The line without its comment, and without what a spreadsheet pads a lone cell with.
pub(super) fn lone_cell(line: &str) -> &str {
    content(line).trim_matches(|letter: char| letter.is_whitespace() || ",;\"".contains(letter))
}

/// Whether there is nothing but separators, or the rule of a drawn grid.
pub(super) fn is_empty(text: &str) -> bool {
    text.chars()
        .all(|letter| is_separator(letter) || RULE_MARKS.contains(letter))
}

/// Whether a line can be passed over, in a file with no header.
pub(super) fn holds_no_data(text: &str) -> bool {
    let opens_list = text.trim_start().starts_with(['[', '{', '(']);
    // The command's own prompts come before its output.
    let is_prompt = text.starts_with("Enter ");
    is_code_fence(text) || is_prompt || (!opens_list && is_empty(content(text)))
}

/// Text that is pasted from Markdown has these around it.
pub(super) fn is_code_fence(text: &str) -> bool {
    text.starts_with("```")
}

/// Fails if a text is too long for any board, before copies are made of it.
pub(super) fn check_length(text: &str) -> Result<()> {
    if text.len() > MAX_BOARD_BYTES {
        return Err(too_many_numbers());
    }
    Ok(())
}

pub(super) fn too_many_numbers() -> Error {
    let side = Size::MAX_SIDE;
    Error::input(format!(
        "there is more than a board of {side}x{side} has, which is the limit"
    ))
}

/// The text with `5` for each `np.int64(5)`.
pub(super) fn without_number_types(text: &str) -> Cow<'_, str> {
    if !text.contains(NUMBER_TYPE_PREFIX) {
        return text.into();
    }
    let mut pieces = text.split(NUMBER_TYPE_PREFIX);
    let mut plain = pieces.next().unwrap_or("").to_string();
    for piece in pieces {
        let call = piece
            .split_once('(')
            .and_then(|(_, rest)| rest.split_once(')'));
        match call.filter(|(number, _)| whole_number(number).is_some()) {
            Some((number, rest)) => plain.extend([number, rest]),
            None => plain.extend([NUMBER_TYPE_PREFIX, piece]),
        }
    }
    plain.into()
}

/// A whole number, perhaps as a spreadsheet or NumPy writes it (`3.0`, `3.`, `3.0e+00`). One that
/// is too large comes out as the largest.
pub(super) fn whole_number(token: &str) -> Option<usize> {
    in_digits(token).or_else(|| with_exponent(token))
}

fn with_exponent(token: &str) -> Option<usize> {
    // Without its sign, the exponent could be hex digits.
    let is_such = token.starts_with(|first: char| first.is_ascii_digit()) && token.contains('+');
    let number: f64 = is_such.then(|| token.parse().ok())??;
    (number.fract() == 0.0).then_some(number as usize)
}

fn in_digits(token: &str) -> Option<usize> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let is_whole = !whole.is_empty()
        && whole.bytes().all(|digit| digit.is_ascii_digit())
        && fraction.bytes().all(|digit| digit == b'0');
    is_whole.then(|| whole.parse().unwrap_or(usize::MAX))
}

/// A tile's number, or 0 for a mark that stands for the blank.
pub(super) fn tile(token: &str) -> Option<usize> {
    whole_number(token).or_else(|| BLANK_TOKENS.contains(&token).then_some(0))
}

/// A tile for each character: a hex digit, or a space or a mark for the blank.
pub(super) fn characters(text: &str) -> Option<Vec<usize>> {
    if text.len() > CELLS_IN_HEX || text.matches(' ').count() > 1 {
        return None;
    }
    let value = |letter: char| match letter.to_digit(HEX) {
        Some(digit) => Some(digit as usize),
        None => BLANK_CHARACTERS.contains(letter).then_some(0),
    };
    text.chars().map(value).collect()
}

/// A whole board in one token, as in `123405786`.
pub(super) fn compact(text: &str, size: Option<Size>) -> Option<Vec<usize>> {
    let values = characters(text)?;
    let cells = values.len();
    if cells == CELLS_IN_DIGITS || cells == CELLS_IN_HEX {
        return Some(values);
    }
    // Other lengths could well be a number or two, so they must be a sound board, with its 0 or
    // of the size given.
    let has_given_size = size.is_some_and(|size| size.cells() == cells);
    let is_plainly_board = cells >= FEWEST_CELLS && text.contains('0') && !text.contains(' ');
    ((has_given_size || is_plainly_board) && is_sound(&values)).then_some(values)
}

/// How many of `values` can stand on one board that has as many cells. With no 0, they may count
/// from 1.
pub(super) fn fitting(values: &[usize]) -> usize {
    let lowest = usize::from(!values.contains(&0));
    let mut seen = vec![false; values.len()];
    for &value in values {
        if let Some(seen) = seen.get_mut(value - lowest) {
            *seen = true;
        }
    }
    seen.into_iter().filter(|&seen| seen).count()
}

/// Whether the values are each tile of a board once.
pub(super) fn is_sound(values: &[usize]) -> bool {
    fitting(values) == values.len()
}

/// `B` is the blank where there is no other, and where it is no name or hex digit.
pub(super) fn is_letter_for_blank(token: &str) -> bool {
    token.eq_ignore_ascii_case("b")
}
