//! Stage 3: finds the lines that are the rows of one grid.
//!
//! A board has each tile once. So the rows of a grid share no tile, while two boards share most of
//! theirs. That holds for faulty boards too, so one bad token does not cut a grid in two. Where tiles
//! may be repeated, a grid has the height of its goal.

use super::{
    lines::{Ahead, Lines},
    tiles::{Known, hex_digit},
    tokens::{Line, Row},
};
use crate::puzzle::{ANY_TILE, Size};
use hashbrown::HashSet;
use std::sync::Arc;

/// A token with this many letters is a word of a caption, sooner than a faulty tile.
const LETTERS_OF_WORD: usize = 3;

/// Gives a line as a row, if it can be one.
pub(super) type AsRow = fn(&Arc<Line>) -> Option<Arc<Line>>;

/// A line as a row with a token a tile. One of them may be a word, for a faulty tile.
pub(super) fn as_row(line: &Arc<Line>) -> Option<Arc<Line>> {
    let row = line.row();
    let is_long = |text: &str| text.matches(char::is_alphabetic).count() >= LETTERS_OF_WORD;
    let words = row.tokens_with_texts();
    let words = words.filter(|(token, text)| token.is_word && is_long(text));
    let is_caption = line.tokens().leading_words > 0 && row.numbers().count() <= 1;
    let has_few_words = words.count() <= usize::from(!is_caption);
    let is_flat = line.tokens().tag.is_none() && row.split_rows().len() == 1;
    ((1..=Size::MAX_SIDE).contains(&row.len()) && is_flat && has_few_words).then(|| line.clone())
}

/// The tiles of a row, for telling whether another row repeats them. All blank marks are alike.
fn tiles(row: Row) -> impl Iterator<Item = Option<usize>> {
    let tokens = row
        .tokens_with_texts()
        .filter(|&(_, text)| text != ANY_TILE);
    tokens.map(|(token, text)| token.number.or_else(|| hex_digit(text)))
}

/// Whether most tiles of the `second` row are in the `first`, so that they are two boards.
pub(super) fn repeats(first: Row, second: Row) -> bool {
    let seen: HashSet<_> = tiles(first).collect();
    2 * tiles(second).filter(|tile| seen.contains(tile)).count() > second.len()
}

/// The rows of the grid that starts with the line `first`. If its height is known, no line after
/// the grid is waited for.
pub(super) fn grid_rows(
    lines: &mut Lines,
    first: &Ahead,
    known: Known,
    as_row: AsRow,
) -> Vec<Ahead> {
    let fits = |size: &Size| known.may_repeat && size.columns() == first.width();
    let of_goal = known.size.or(known.likely_size).filter(fits);
    let height = known.size.or(of_goal).map(Size::rows);
    let respelled = |ahead: Ahead| as_row(&ahead.line).map(|line| Ahead { line, ..ahead });
    let mut rows = Vec::from_iter(respelled(first.clone()));
    let mut seen = HashSet::with_capacity(first.width().min(Size::MAX_SIDE).pow(2));
    seen.extend(rows.iter().flat_map(|it| tiles(it.line.row())));
    while let Some(last) = rows.last()
        && rows.len() < height.unwrap_or(Size::MAX_SIDE + 1)
        && let Some(row) = lines.data_from(last.end).and_then(respelled)
    {
        let width = rows[0].width().max(last.width());
        let is_repeated = |&tile: &Option<usize>| !seen.insert(tile) && of_goal.is_none();
        let repeated = tiles(row.line.row()).filter(is_repeated).count();
        let continues = 2 * repeated <= row.width() && row.width().abs_diff(width) <= 1;
        let is_named = |row: &Ahead| row.line.tokens().name.is_some();
        let is_heading = |row: &Ahead| row.line.is_words() || is_named(row);
        let is_new_heading = row.line.label().is_some() || (is_named(&row) && !is_named(last));
        let mut row_below = || {
            let below = lines.data_from(row.end).and_then(respelled);
            below.filter(|below| !below.line.is_words())
        };
        let belongs = if is_heading(&row) || is_heading(last) {
            continues && row.width() == last.width() && !is_new_heading
        } else if row.after_gap {
            // Either each row has a gap before it, or this gap ends the grid.
            continues && row_below().is_none_or(|below| below.after_gap)
        } else if row.width() == 1 && width > 2 {
            // One number above a row is the next board's size.
            repeated == 0 && row_below().is_none()
        } else {
            // A row of new tiles, or a row that is left over, is this grid's fault.
            let is_last_of_kind = row.width() == width && rows.len() > 1;
            continues || repeated == 0 || (is_last_of_kind && row_below().is_none())
        };
        if !belongs {
            break;
        }
        rows.push(row);
    }
    rows
}
