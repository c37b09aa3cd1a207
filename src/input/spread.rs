//! Spreads a line over the columns that the caller has named.

use super::{
    cells::{self, DELIMITERS, MAX_COLUMNS},
    columns::{Column, Columns},
    fields::Fields,
    move_style::MoveStyle,
    named::read_size,
    names::FieldName,
    numbers::Numbers,
    shapes::with_row_marks,
    size_hint::SizeHint,
    tokens::{self, FEWEST_CELLS, fitting, is_separator, tile},
};
use crate::{
    error::{Detail, Error, Result},
    puzzle::{Goal, Size},
};
use std::collections::HashSet;

/// A word this long is a board, and not one of its tiles, unless it has a decimal point.
const SHORTEST_BOARD_IN_WORD: usize = 6;
/// Numbers with no more faults than this are a faulty board, and not a smaller one and some more.
const MOST_FAULTS: usize = 2;

/// The fields of a line.
pub(super) fn fields(
    line: &str,
    columns: Columns,
    hint: SizeHint,
    style: MoveStyle,
) -> Result<Fields> {
    tokens::check_length(line)?;
    let line = tokens::without_number_types(line);
    let values = match by_cells(&line, columns) {
        Some(cells) => cells,
        None => by_words(&line, columns, hint, style)?,
    };
    let mut fields = Fields::default();
    for (column, value) in columns.list().iter().zip(values) {
        let field = match column {
            Column::Id => FieldName::Id,
            Column::Size => FieldName::Size,
            Column::Board => FieldName::Board,
            Column::Goal => FieldName::Goal,
            Column::Length => FieldName::Length,
            Column::Moves if columns.has(Column::Board) => FieldName::Moves,
            Column::Moves => FieldName::Scramble,
            Column::Ignored | Column::Rest => continue,
        };
        fields.add(field, value);
    }
    Ok(fields)
}

/// Whether a line holds two boards, sound or not, and so is not just one or a row of one.
pub(super) fn holds_pair(line: &str, columns: Columns) -> bool {
    if by_cells(line, columns).is_some() {
        return true;
    }
    let text = tokens::content(line);
    let words = text.split(|letter| is_separator(letter) || letter == '/');
    let tiles: Vec<usize> = words.filter_map(tile).take(MAX_COLUMNS * 2).collect();
    let distinct: HashSet<usize> = tiles.iter().copied().collect();
    tiles.len() >= 2 * FEWEST_CELLS && distinct.len() <= tiles.len() / 2 + MOST_FAULTS
}

/// A value for each column, if some separator parts the columns and not the tiles.
fn by_cells(line: &str, columns: Columns) -> Option<Vec<String>> {
    let has_rest = columns.has(Column::Rest);
    // Then the first of the moves would pass for them all.
    if has_rest && columns.has(Column::Moves) {
        return None;
    }
    let named = columns.list().len() - usize::from(has_rest);
    // Before the rest, four tiles are likelier to be a row.
    let fewest_tiles = FEWEST_CELLS + usize::from(has_rest);
    let is_board = |cell: &str| {
        let numbers = Numbers::read(cell, None);
        numbers.is_ok_and(|numbers| numbers.values.len() >= fewest_tiles)
    };
    let suits = |(column, cell): (&Column, &String)| match column {
        Column::Board => is_board(cell),
        Column::Goal => is_board(cell) || is_goal_name(cell),
        _ => true,
    };
    let fits = |cells: &Vec<String>| {
        let has_each = cells.len() == named || (has_rest && cells.len() > named);
        has_each && columns.list().iter().zip(cells).all(suits)
    };
    let text = if line.contains('"') {
        line
    } else {
        tokens::content(line)
    };
    let present = DELIMITERS.into_iter().filter(|&mark| text.contains(mark));
    let delimited = present.filter_map(|mark| cells::split(text, mark, MAX_COLUMNS));
    let words = || text.split_whitespace().take(named + 1).map(String::from);
    let mut splits = delimited.chain(std::iter::once_with(|| words().collect()));
    let cells = splits.find(fits)?;
    Some(cells.iter().map(|cell| cell.trim().into()).collect())
}

fn is_goal_name(text: &str) -> bool {
    let is_name = |goal: &Goal| goal.to_string().eq_ignore_ascii_case(text.trim());
    Goal::NAMED.iter().any(is_name)
}

#[derive(Clone, Copy)]
struct LineWord<'a> {
    text: &'a str,
    /// Whether a slash comes before it.
    starts_row: bool,
}

fn words_of(text: &str) -> Vec<LineWord<'_>> {
    let mut words = Vec::new();
    let mut starts_row = false;
    for token in text.split(is_separator) {
        // A word with several slashes is a whole board, and one slash parts two rows.
        let most_pieces = if token.matches('/').count() == 1 {
            2
        } else {
            1
        };
        for (index, text) in token.splitn(most_pieces, '/').enumerate() {
            starts_row |= index > 0;
            if !text.is_empty() {
                words.push(LineWord { text, starts_row });
                starts_row = false;
            }
        }
    }
    words
}

fn text_of(words: &[LineWord]) -> String {
    let mut text = String::new();
    for word in words {
        match word.starts_row {
            _ if text.is_empty() => {}
            true => text.push('/'),
            false => text.push(' '),
        }
        text += word.text;
    }
    text
}

/// A value for each column, where nothing shows where one ends but how many words it needs.
fn by_words(line: &str, columns: Columns, hint: SizeHint, style: MoveStyle) -> Result<Vec<String>> {
    let quoted_id = cells::leading_quoted(line).filter(|_| columns.list()[0] == Column::Id);
    let (mut values, line) = match quoted_id {
        Some((id, rest)) => (vec![id], rest),
        None => (Vec::new(), line),
    };
    let text = with_row_marks(tokens::content(line));
    let words = words_of(&text);
    let mut left = &words[..];
    let mut cells = hint.given.map(Size::cells);
    for (index, &column) in columns.list().iter().enumerate().skip(values.len()) {
        let later = &columns.list()[index + 1..];
        let count = match column {
            Column::Rest => return Ok(values),
            Column::Moves => move_words(left, later, style),
            Column::Board | Column::Goal if !starts_with_tile(left) => 1,
            Column::Board | Column::Goal => match cells {
                Some(cells) => cells,
                None => *cells.insert(tile_words(left, later, hint)?),
            },
            _ => 1,
        };
        let Some((taken, rest)) = left.split_at_checked(count) else {
            return Err(Error::input(format!(
                "the line ends before its {column} does"
            )));
        };
        let value = text_of(taken);
        if column == Column::Size {
            cells = Some(read_size(&value)?.cells());
        }
        values.push(value);
        left = rest;
    }
    if !left.is_empty() {
        return Err(Error::input(format!("the line holds more than {columns}")));
    }
    Ok(values)
}

fn starts_with_tile(words: &[LineWord]) -> bool {
    words.first().is_some_and(|word| {
        let is_short = word.text.len() < SHORTEST_BOARD_IN_WORD || word.text.contains('.');
        is_short && tile(word.text).is_some()
    })
}

/// How many of `words` are moves, before the `later` columns.
fn move_words(words: &[LineWord], later: &[Column], style: MoveStyle) -> usize {
    let Some(notation) = style.notation() else {
        let singles = later.iter().filter(|&&column| column != Column::Rest);
        let room = words.len().saturating_sub(singles.count());
        let is_move =
            |word: &&LineWord| word.text.starts_with(|first: char| first.is_ascii_digit());
        return words[..room].iter().take_while(is_move).count();
    };
    let is_move = |word: &&LineWord| notation.read(word.text).is_ok();
    words.iter().take_while(is_move).count()
}

/// How many of `words` are a board of unknown size, before the `later` columns.
fn tile_words(words: &[LineWord], later: &[Column], hint: SizeHint) -> Result<usize> {
    let is_open_ended = |column: &Column| matches!(column, Column::Rest | Column::Moves);
    if later.iter().any(is_open_ended) {
        return leading_board(words, hint);
    }
    let is_board = |column: &&Column| matches!(column, Column::Board | Column::Goal);
    let later_boards = later.iter().filter(is_board).count();
    let singles = later.len() - later_boards;
    Ok(words.len().saturating_sub(singles) / (1 + later_boards))
}

/// The cells of the largest board that `words` start with: a square, unless they show rows or the
/// goal has a shape.
fn leading_board(words: &[LineWord], hint: SizeHint) -> Result<usize> {
    let tiles: Vec<usize> = words.iter().map_while(|word| tile(word.text)).collect();
    let shown_width = (1..tiles.len()).find(|&index| words[index].starts_row);
    let cells_with = |rows: usize| rows * shown_width.unwrap_or(rows);
    let likely = hint.likely.map(Size::cells);
    let counts = (2..=Size::MAX_SIDE).map(cells_with).chain(likely);
    let is_board = |&cells: &usize| {
        let faults_allowed = MOST_FAULTS.min(cells / FEWEST_CELLS);
        cells <= tiles.len() && fitting(&tiles[..cells]) + faults_allowed >= cells
    };
    let is_shown = |&cells: &usize| shown_width.is_none_or(|width| words[cells - width].starts_row);
    let largest = counts.filter(is_board).filter(is_shown).max();

    // The tiles may go on to fill a board that is not square.
    let cells = sound_start(&tiles);
    if largest.is_none_or(|largest| cells > largest + 1) {
        let sizes: Vec<String> = Size::all_with(cells).map(|size| size.to_string()).collect();
        if !sizes.is_empty() {
            return Err(Detail::AmbiguousSize { cells, sizes }.into());
        }
    }
    largest.ok_or_else(|| Error::input("no board starts where the columns have one"))
}

/// The most first values that are each tile of some board once.
fn sound_start(values: &[usize]) -> usize {
    let mut seen = HashSet::new();
    let mut highest = 0;
    let mut longest = 0;
    for &value in values {
        if !seen.insert(value) {
            break;
        }
        highest = highest.max(value);
        if highest == seen.len() - 1 {
            longest = seen.len();
        }
    }
    longest
}
