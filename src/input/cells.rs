//! The cells of a line of CSV.

use std::borrow::Cow;

/// From the one that is least likely to stand inside a cell.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The most columns of a table: a tile in each, and some more.
pub(super) const MAX_COLUMNS: usize = 70_000;
/// Quoted cells may hold the delimiters of a few boards.
const MAX_QUOTED_DELIMITERS: usize = 3 * MAX_COLUMNS;
/// Small, since a reader is made for each line.
const BUFFER_BYTES: usize = 256;

/// The cells of a line, unless there are more than `most`.
pub(super) fn split(text: &str, delimiter: char, most: usize) -> Option<Vec<String>> {
    let cells: Vec<String> = if text.contains('"') {
        if text.matches(delimiter).count() > most + MAX_QUOTED_DELIMITERS {
            return None;
        }
        split_quoted(text, delimiter)?
    } else {
        text.split(delimiter)
            .take(most + 1)
            .map(String::from)
            .collect()
    };
    (cells.len() <= most).then_some(cells)
}

fn split_quoted(text: &str, delimiter: char) -> Option<Vec<String>> {
    // People put a space before an opening quote, where CSV allows none.
    let spaced = format!("{delimiter} \"");
    let text = text
        .trim_start_matches(' ')
        .replace(&spaced, &format!("{delimiter}\""));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter as u8)
        .buffer_capacity(BUFFER_BYTES)
        .from_reader(text.as_bytes());
    let record = reader.records().next()?.ok()?;
    Some(record.iter().map(String::from).collect())
}

/// Whether a spreadsheet would run the text as a formula, or it looks like such a text guarded.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

/// A cell, with an apostrophe before it if a spreadsheet would otherwise run it.
pub(crate) fn guarded(cell: Cow<str>) -> String {
    if needs_guard(&cell) {
        format!("'{cell}")
    } else {
        cell.into()
    }
}

/// The inverse of [`guarded`].
pub(super) fn unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => rest,
        _ => cell,
    }
}
