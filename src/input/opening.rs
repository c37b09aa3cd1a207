//! What may come before the first board of an input that has no header: a title, and a count.

use super::{
    cells::DELIMITERS,
    labels::Label,
    lines::Lines,
    numbers::Numbers,
    tokens::{self, FEWEST_CELLS, is_separator, tile, whole_number},
};

/// How many lines a title may take.
pub(super) const MAX_TITLE_LINES: usize = 32;
/// So many digits in a row are a board, sound or not, and not a count or a year.
const DIGITS_OF_BOARD: usize = 8;

/// The lines of words, comments and gaps that come next, if something else follows them.
pub(super) fn title_lines(lines: &mut Lines) -> usize {
    for index in 0..MAX_TITLE_LINES {
        let Some(text) = lines.text(index) else { break };
        if tokens::holds_no_data(text) {
            continue;
        }
        if !is_prose(text) {
            return index;
        }
        // One word straight above a board may as well be a faulty record.
        let is_one_word =
            !tokens::lone_cell(text).contains(|letter| is_separator(letter) || letter == ':');
        if is_one_word
            && !lines
                .text(index + 1)
                .is_some_and(|next| tokens::holds_no_data(next) || is_prose(next))
        {
            return index;
        }
    }
    0
}

/// Whether a line has words, and nothing that looks like even a faulty board.
fn is_prose(line: &str) -> bool {
    let text = tokens::content(line);
    if text.contains(['[', '{']) || text.contains("((") || Label::of(line).is_some() {
        return false;
    }
    let words = || {
        let words = text.split(|letter| is_separator(letter) || letter == '/');
        words.filter(|word| !word.is_empty())
    };
    let is_not_hex = |letter: char| letter.is_alphabetic() && !letter.is_ascii_hexdigit();
    let is_word = |word: &str| word.chars().count() > 1 && word.contains(is_not_hex);
    let is_like_board = |word: &str| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        digits >= DIGITS_OF_BOARD && !word.contains(['-', ':', '.'])
    };
    let tiles = words().filter(|word| tile(word).is_some()).count();
    let starts_as_row = words().take(2).all(|word| tile(word).is_some());
    let has_board =
        Numbers::read(line, None).is_ok_and(|numbers| numbers.values.len() >= FEWEST_CELLS);
    let has_tiles =
        tiles >= FEWEST_CELLS || starts_as_row || has_board || words().any(is_like_board);
    words().any(is_word) && !has_tiles
}

/// The number that is all of the next line, if what follows is not just more such lines.
pub(super) fn lone_number(lines: &mut Lines) -> Option<u64> {
    let number_in = |line: &str| {
        let word = tokens::lone_cell(line);
        (word.len() < DIGITS_OF_BOARD).then(|| whole_number(word))?
    };
    let number = number_in(lines.text(0)?)?;
    if !Numbers::read(lines.text(0)?, None).ok()?.is_flat() {
        return None;
    }
    // One more may be the size of the first board.
    let mut lone_numbers_allowed = 1;
    for index in 1..MAX_TITLE_LINES {
        let text = lines.text(index)?;
        if tokens::holds_no_data(text) {
            continue;
        }
        match number_in(text) {
            None => return Some(number as u64),
            Some(_) if lone_numbers_allowed == 0 => return None,
            Some(_) => lone_numbers_allowed -= 1,
        }
    }
    None
}

/// Whether a line is `0,1,2,...`, as pandas heads the columns of an array.
pub(super) fn numbers_columns(line: &str) -> bool {
    let counts_up = |numbers: Numbers| {
        let count = numbers.values.len();
        let is_bare = numbers.is_flat() && numbers.name.is_none();
        is_bare && count > 1 && numbers.values.into_iter().eq(0..count)
    };
    line.starts_with('0')
        && line.contains(DELIMITERS)
        && Numbers::read(line, None).is_ok_and(counts_up)
}
