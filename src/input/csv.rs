//! Tables whose first row names their columns.

use super::{
    lines::Lines,
    names::{FieldChoice, FieldName, fields_of},
    tokens::Line,
};
use crate::error::{Error, Result};
use crate::formula_guard::unguarded;
use std::{borrow::Cow, cell::RefCell};

/// From the one that is least likely to stand inside a cell.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// The most columns of a table: a tile in each, and some more.
pub(super) const MAX_COLUMNS: usize = 70_000;
/// How many lines a quoted cell may take: the tallest grid, with a rule or a gap after each row.
const MAX_CELL_LINES: usize = 600;

pub(super) struct Header {
    pub names: Vec<String>,
    text: String,
    delimiter: char,
    board_column: usize,
    id_column: Option<usize>,
}

impl Header {
    /// The header that the next line is, if it names a board among several columns.
    pub fn find(lines: &mut Lines, line: &Line, choices: &[FieldChoice]) -> Option<Header> {
        let delimiter = commonest_delimiter(&line.text);
        let names = names_in(&line.text)?;
        let fields = fields_of(&names, choices);
        let is_board = |field| matches!(field, Some(FieldName::Board | FieldName::Scramble));
        let board_column = fields.iter().copied().position(is_board)?;
        let below = lines.data_from(1).map(|it| it.line).unwrap_or_default();
        let is_chosen = choices.iter().any(|it| it.is_for(&names[board_column]));
        let has_several = names.iter().filter(|name| !name.trim().is_empty()).count() > 1;
        // Under a first column with no name there is an index, unless all lines are just indented.
        let is_indented = below.text.trim_start_matches(' ').starts_with(DELIMITERS);
        let is_header = if !has_several && board_column == 0 {
            // One name is a label, unless a quoted cell of several lines follows.
            below.text.starts_with('"') && has_odd_quotes(&below.text)
        } else if names[0].trim().is_empty() && is_indented {
            has_several && !line.row().has_tiles()
        } else {
            // A title such as `Puzzle, week 3` has one known name, and no table below it.
            let is_table = below.text.contains(delimiter) && !below.is_words();
            is_table || fields.iter().flatten().count() > 1
        };
        let is_labelled_board = names[board_column].contains([':', '=']);
        (is_chosen || (is_header && !is_labelled_board)).then(|| Header {
            id_column: fields.iter().position(|&it| it == Some(FieldName::Id)),
            names,
            text: line.text.clone(),
            delimiter,
            board_column,
        })
    }

    /// Whether a line starts a row. A repeat of the header, as in joined files, does not.
    pub fn is_row(&self, line: &Line) -> bool {
        let text = &line.text;
        if !text.trim_start_matches([' ', '"']).starts_with('#') {
            let is_empty = line.is_empty() || !line.has_data() && !text.contains(char::is_numeric);
            return *text != self.text && (!is_empty || has_odd_quotes(text));
        }
        // An id may start with `#`.
        let cells = split(text, self.delimiter).unwrap_or_default();
        let column = self.board_column;
        let has_digit = |cell: &String| cell.contains(char::is_numeric);
        let has_board = column > 0 && cells.get(column).is_some_and(has_digit);
        !text.starts_with("# ") && (has_board || (text.starts_with('"') && has_odd_quotes(text)))
    }

    /// Takes the row that starts with the next line, which is `first`, and gives its cells.
    pub fn take_row(&self, first: &Line, lines: &mut Lines) -> Result<Vec<String>> {
        lines.skip(1);
        let mut text = Cow::from(&first.text);
        let opens_cell = |cell: &str| cell.starts_with('"');
        if has_odd_quotes(&text) && text.split(self.delimiter).any(opens_cell) {
            let mut below = (0..MAX_CELL_LINES).map_while(|index| lines.peek(index));
            let closing = below.position(|line| has_odd_quotes(&line.text));
            let closing = closing.ok_or_else(|| Error::input("a quote is never closed"))?;
            for line in (0..=closing).filter_map(|_| lines.next()) {
                text.to_mut().extend(["\n", &line.text]);
            }
        }
        let too_wide = || Error::input(format!("a row may have at most {MAX_COLUMNS} columns"));
        let mut cells = split(&text, self.delimiter).ok_or_else(too_wide)?;
        let columns = self.names.len();
        while cells.len() > columns && cells[cells.len() - 1].trim().is_empty() {
            cells.pop();
        }
        // A board whose tiles are separated as the columns are has spilled over into more cells.
        if cells.len() > columns {
            let tiles = self.board_column..=self.board_column + cells.len() - columns;
            let board = cells[tiles.clone()].join(",");
            cells.splice(tiles, [board]);
        }
        cells.resize(columns, String::new());
        if let Some(id) = self.id_column.map(|column| &mut cells[column]) {
            // Spaces around an id are padding, unless they are inside its quotes.
            let is_quoted = || text.contains(&format!("\"{}\"", id.replace('"', "\"\"")));
            let is_padded = id.trim() != id && !is_quoted();
            *id = unguarded(if is_padded { id.trim() } else { id }).into();
        }
        Ok(cells)
    }
}

fn commonest_delimiter(text: &str) -> char {
    let count = |&delimiter: &char| text.matches(delimiter).count();
    DELIMITERS.into_iter().max_by_key(count).unwrap_or(',')
}

/// The names in a line, if it were a header.
pub(super) fn names_in(text: &str) -> Option<Vec<String>> {
    split(text, commonest_delimiter(text))
}

fn has_odd_quotes(text: &str) -> bool {
    memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1
}

thread_local! {
    /// A parser for each delimiter. One takes far longer to set up than to read a line.
    static PARSERS: RefCell<[csv_core::Reader; DELIMITERS.len()]> = RefCell::new(
        DELIMITERS.map(|mark| csv_core::ReaderBuilder::new().delimiter(mark as u8).build()),
    );
}

/// The cells of a line, unless there are too many.
fn split(text: &str, delimiter: char) -> Option<Vec<String>> {
    if !text.contains('"') {
        let cells = text.split(delimiter).take(MAX_COLUMNS + 1);
        return Some(Vec::from_iter(cells.map(String::from))).filter(|it| it.len() <= MAX_COLUMNS);
    }
    // People put a space before an opening quote, where CSV allows none.
    let mut pieces: Vec<&str> = text.splitn(4 * MAX_COLUMNS, '"').collect();
    let closed = pieces.len() - 1;
    for (index, outside) in pieces[..closed].iter_mut().enumerate().step_by(2) {
        let unspaced = outside.trim_end_matches(' ');
        if unspaced.ends_with(delimiter) || (index == 0 && unspaced.is_empty()) {
            *outside = unspaced;
        }
    }
    let text = pieces.join("\"");
    let which = DELIMITERS.iter().position(|&known| known == delimiter)?;
    // The parser wants room to spare in both.
    let mut bytes = vec![0; text.len() + 1];
    let mut ends = vec![0; text.matches(delimiter).take(MAX_COLUMNS).count() + 2];
    let count = PARSERS.with_borrow_mut(|parsers| {
        let parser = &mut parsers[which];
        parser.reset();
        let (_, _, written, count) = parser.read_record(text.as_bytes(), &mut bytes, &mut ends);
        // No more input ends the last cell.
        let (_, _, _, last) = parser.read_record(&[], &mut bytes[written..], &mut ends[count..]);
        count + last
    });
    let starts = [0].into_iter().chain(ends.iter().copied());
    let spans = starts.zip(&ends[..count]).map(|(start, &end)| start..end);
    let cells = spans.map(|span| str::from_utf8(bytes.get(span)?).ok().map(String::from));
    (count <= MAX_COLUMNS).then(|| cells.collect())?
}
