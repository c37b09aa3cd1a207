//! Grids that show their blank as a gap: an empty cell, or spaces under the other rows' tiles.

use super::{
    cells::DELIMITERS,
    grid::flat_line,
    lines::Lines,
    size_hint::SizeHint,
    tokens::{self, is_separator, is_sound},
};
use crate::puzzle::{Board, Size};
use std::{collections::HashSet, ops::Range};

struct GridRow {
    /// Among the coming lines.
    index: usize,
    values: Vec<usize>,
}

/// Takes the next grid, if it lacks only its blank, and shows where that is.
pub(super) fn take(lines: &mut Lines, hint: SizeHint) -> Option<Board> {
    let rows = rows_without_blank(lines, hint.given)?;
    let heights = (2..=rows.len()).rev();
    let (rows, short) = heights
        .map(|height| &rows[..height])
        .find_map(|rows| Some((rows, lone_short_row(rows)?)))?;

    let mut text_of = |row: &GridRow| Some(tokens::content(lines.text(row.index)?).to_string());
    let mut texts: Vec<String> = rows.iter().map(&mut text_of).collect::<Option<_>>()?;
    let short_text = texts.remove(short);
    let column = empty_cell(&short_text, &texts[0]).or_else(|| bare_column(&short_text, &texts))?;

    let width = rows[short].values.len() + 1;
    let mut values = values_of(rows);
    values.insert(short * width + column, 0);
    let breaks: Vec<usize> = (1..rows.len()).map(|row| row * width).collect();
    let board = hint.board(&values, &breaks).ok()?;
    lines.skip(rows[rows.len() - 1].index + 1);
    Some(board)
}

fn values_of(rows: &[GridRow]) -> Vec<usize> {
    rows.iter().flat_map(|row| &row.values).copied().collect()
}

/// The coming rows, up to the first that cannot be in the same grid, unless a blank is among them.
fn rows_without_blank(lines: &mut Lines, given: Option<Size>) -> Option<Vec<GridRow>> {
    let most_rows = given.map_or(Size::MAX_SIDE, Size::rows);
    let most_columns = given.map_or(Size::MAX_SIDE, Size::columns);
    let mut rows: Vec<GridRow> = Vec::new();
    let mut seen = HashSet::new();
    let mut from = 0;
    while rows.len() < most_rows
        && let Some(row) = flat_line(lines, from)
        && row.numbers.name.is_none()
        && row.numbers.values.len() <= most_columns
        && row.numbers.values.iter().all(|&value| seen.insert(value))
    {
        if seen.contains(&0) {
            return None;
        }
        from = row.lines;
        rows.push(GridRow {
            index: row.lines - 1,
            values: row.numbers.values,
        });
    }
    Some(rows)
}

/// The one row that is a tile short, if the rows hold every tile but the blank.
fn lone_short_row(rows: &[GridRow]) -> Option<usize> {
    let width = rows.iter().map(|row| row.values.len()).max()?;
    let count: usize = rows.iter().map(|row| row.values.len()).sum();
    if count + 1 != rows.len() * width || !is_sound(&values_of(rows)) {
        return None;
    }
    rows.iter().position(|row| row.values.len() < width)
}

/// The column in which a row has an empty cell, and a `full` one has a tile.
fn empty_cell(short: &str, full: &str) -> Option<usize> {
    let has_as_many = |&delimiter: &char| {
        full.contains(delimiter)
            && full.matches(delimiter).count() == short.matches(delimiter).count()
    };
    let delimiter = DELIMITERS.into_iter().find(has_as_many)?;
    let cells = full.split(delimiter).zip(short.split(delimiter));
    let mut under_tiles = cells.filter(|(full, _)| !tokens::is_empty(full));
    under_tiles.position(|(_, short)| tokens::is_empty(short))
}

/// The column under which a row has only spaces. A row that merely ends early shows none: its
/// spaces may have been squeezed out.
fn bare_column(short: &str, full_rows: &[String]) -> Option<usize> {
    let mut columns = spans(&full_rows[0]);
    for row in &full_rows[1..] {
        for (column, span) in columns.iter_mut().zip(spans(row)) {
            *column = column.start.min(span.start)..column.end.max(span.end);
        }
    }
    let own = spans(short);
    let is_bare = |column: &Range<usize>| {
        let overlaps = |span: &Range<usize>| span.start < column.end && column.start < span.end;
        !own.iter().any(overlaps)
    };
    let bare: Vec<usize> = (0..columns.len())
        .filter(|&column| is_bare(&columns[column]))
        .collect();
    match bare[..] {
        [gap] if gap <= own.len() && short.chars().count() > columns[gap].start => Some(gap),
        _ => None,
    }
}

/// The characters that each tile of a row takes.
fn spans(row: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, letter) in row.chars().enumerate() {
        match spans.last_mut() {
            _ if is_separator(letter) => {}
            Some(span) if span.end == at => span.end += 1,
            _ => spans.push(at..at + 1),
        }
    }
    spans
}
