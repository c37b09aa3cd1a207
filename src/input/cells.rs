//! The cells of a line of CSV.

use csv_core::ReadRecordResult;
use std::{borrow::Cow, cell::RefCell};

/// From the one that is least likely to stand inside a cell.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The most columns of a table: a tile in each, and some more.
pub(super) const MAX_COLUMNS: usize = 70_000;
/// Quoted cells may hold the delimiters of a few boards.
const MAX_QUOTED_DELIMITERS: usize = 3 * MAX_COLUMNS;

thread_local! {
    /// One for each delimiter. A reader takes far longer to set up than to read a line.
    static READERS: RefCell<[csv_core::Reader; DELIMITERS.len()]> =
        RefCell::new(DELIMITERS.map(reader_for));
}

fn reader_for(delimiter: char) -> csv_core::Reader {
    csv_core::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .build()
}

/// The cells of a line, unless there are more than `most`.
pub(super) fn split(text: &str, delimiter: char, most: usize) -> Option<Vec<String>> {
    let cells: Vec<String> = if text.contains('"') {
        // A cell has two quotes and a delimiter.
        if text.matches([delimiter, '"']).count() > 3 * most + MAX_QUOTED_DELIMITERS {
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
    let text = without_spaces_before_quotes(text, delimiter);
    let which = DELIMITERS.iter().position(|&known| known == delimiter)?;
    // The reader wants room to spare in both.
    let mut bytes = vec![0; text.len() + 1];
    let mut ends = vec![0; text.matches(delimiter).count() + 2];
    let count = READERS.with_borrow_mut(|readers| {
        let reader = &mut readers[which];
        reader.reset();
        let (ending, _, written, count) =
            reader.read_record(text.as_bytes(), &mut bytes, &mut ends);
        if ending == ReadRecordResult::Record {
            return count;
        }
        // No more input ends the last cell.
        let (_, _, _, last) = reader.read_record(&[], &mut bytes[written..], &mut ends[count..]);
        count + last
    });
    let starts = [0].into_iter().chain(ends.iter().copied());
    let cell = |(start, &end): (usize, &usize)| String::from_utf8(bytes[start..end].into()).ok();
    starts.zip(&ends[..count]).map(cell).collect()
}

/// People put a space before an opening quote, where CSV allows none.
fn without_spaces_before_quotes(text: &str, delimiter: char) -> String {
    let mut pieces: Vec<&str> = text.split('"').collect();
    let closed = pieces.len() - 1;
    for (index, outside) in pieces[..closed].iter_mut().enumerate().step_by(2) {
        let unspaced = outside.trim_end_matches(' ');
        if unspaced.ends_with(delimiter) || (index == 0 && unspaced.is_empty()) {
            *outside = unspaced;
        }
    }
    pieces.join("\"")
}

/// The quoted cell that a line starts with, and the rest of the line.
pub(super) fn leading_quoted(line: &str) -> Option<(String, &str)> {
    let mut rest = line.trim_start().strip_prefix('"')?;
    let mut cell = String::new();
    loop {
        let (piece, after) = rest.split_once('"')?;
        cell += piece;
        match after.strip_prefix('"') {
            Some(more) => rest = more,
            None => return Some((cell, after)),
        }
        cell.push('"');
    }
}

/// Whether a spreadsheet would run the text as a formula, or it looks like such a text guarded.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

/// A cell, with an apostrophe before it if a spreadsheet would otherwise run it.
pub(crate) fn guarded(cell: Cow<str>) -> Cow<str> {
    if needs_guard(&cell) {
        format!("'{cell}").into()
    } else {
        cell
    }
}

/// The inverse of [`guarded`].
pub(super) fn unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => rest,
        _ => cell,
    }
}
