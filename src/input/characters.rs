//! Small boards that are written row by row with a character a tile, and rows with dashes in them.

use super::{
    lines::Lines,
    size_hint::SizeHint,
    tokens::{self, CELLS_IN_HEX, characters, is_sound, tile},
};
use crate::puzzle::Board;

/// Two words of two digits each are likelier to be two tiles.
const FEWEST_IN_ROW: usize = 3;
/// A longer number between dashes is more likely a year.
const MOST_DIGITS_BETWEEN_DASHES: usize = 3;

/// The board of some rows, if they are equally long and make a sound one.
fn sound_board(rows: &[Vec<usize>], hint: SizeHint) -> Option<Board> {
    let width = rows.first()?.len();
    let values = rows.concat();
    let is_board = rows.len() > 1 && rows.iter().all(|row| row.len() == width) && is_sound(&values);
    let breaks: Vec<usize> = (1..rows.len()).map(|row| row * width).collect();
    is_board.then(|| hint.board(&values, &breaks).ok())?
}

/// A board whose rows are words, as in `123 405 786` or `1234-5678-9ABC-DEF0`.
pub(super) fn board_in_words(line: &str, hint: SizeHint) -> Option<Board> {
    let text = tokens::lone_cell(line);
    // A character between each two rows, of which there are at most half as many as cells.
    if text.len() > CELLS_IN_HEX + CELLS_IN_HEX / 2 {
        return None;
    }
    // Where it can be, a lone space or dash is the blank.
    if tokens::compact(text, hint.given).is_some_and(|values| is_sound(&values)) {
        return None;
    }
    let row = |word: &str| (word.len() >= FEWEST_IN_ROW).then(|| characters(word))?;
    let words = text.split([' ', '-', ',', '|']);
    sound_board(&words.map(row).collect::<Option<Vec<_>>>()?, hint)
}

/// The board whose rows are the next lines, a word each, and the number of those lines.
pub(super) fn board_in_lines(lines: &mut Lines, hint: SizeHint) -> Option<(Board, usize)> {
    let mut row_at = |index| {
        let word = tokens::lone_cell(lines.text(index)?);
        (!word.is_empty() && !word.contains(' ')).then(|| characters(word))?
    };
    let mut rows = vec![row_at(0)?];
    let width = rows[0].len();
    let most_rows = match hint.given {
        Some(size) if size.columns() != width => return None,
        Some(size) => size.rows(),
        None => CELLS_IN_HEX / width,
    };
    let mut tallest = None;
    while width > 1
        && rows.len() < most_rows
        && let Some(row) = row_at(rows.len())
    {
        rows.push(row);
        tallest = sound_board(&rows, hint)
            .map(|board| (board, rows.len()))
            .or(tallest);
    }
    tallest
}

/// The tiles of a line that is nothing but those and dashes between them, as in `4-5-_`.
pub(super) fn dashed_tiles(text: &str) -> Option<Vec<usize>> {
    let text = text.trim();
    let short_tile = |word: &str| (word.len() <= MOST_DIGITS_BETWEEN_DASHES).then(|| tile(word))?;
    text.contains('-')
        .then(|| text.split('-').map(short_tile).collect())?
}
