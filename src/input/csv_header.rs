//! Tables whose first row names their columns.

use super::{
    cells::{DELIMITERS, MAX_COLUMNS, split, unguarded},
    columns::Columns,
    fields::{FieldName, Fields},
    lines::{Lines, MAX_LINE_BYTES},
    numbers::Numbers,
    tokens::{FEWEST_CELLS, fitting},
};
use crate::error::{Error, Result};

/// How many lines a title and its header may take.
const MAX_TITLE_LINES: usize = 32;
/// How many lines a quoted cell may take: the tallest grid, with a rule or a gap after each row.
const MAX_CELL_LINES: usize = 600;

/// What a row of names says of the rows below it.
pub(super) enum Heading {
    /// They are CSV.
    Delimited(CsvHeader),
    /// Their columns are separated by spaces, as the tiles are, so they are bare numbers.
    Spaced(Columns),
}

pub(super) struct CsvHeader {
    text: String,
    delimiter: char,
    /// For each column.
    fields: Vec<Option<FieldName>>,
}

impl Heading {
    /// The heading and the number of lines above it, if one comes before the first board.
    pub fn find(lines: &mut Lines) -> Option<(usize, Heading)> {
        let mut found = None;
        for index in 0..MAX_TITLE_LINES {
            let Some(text) = lines.text(index) else { break };
            if is_data(text, index) {
                break;
            }
            if text.trim_start().starts_with("# ") {
                continue;
            }
            if let Some((heading, known_names)) = Heading::read(text) {
                found = Some((index, heading));
                // A lone name can still turn out to be a title.
                if known_names > 1 {
                    break;
                }
            }
        }
        found
    }

    /// The heading, and how many of its names are known.
    fn read(text: &str) -> Option<(Heading, usize)> {
        let present = DELIMITERS
            .into_iter()
            .filter(|&delimiter| text.contains(delimiter));
        let delimiter = present.max_by_key(|&delimiter| text.matches(delimiter).count());
        let names = match delimiter {
            Some(delimiter) => split(text, delimiter, MAX_COLUMNS)?,
            None => text
                .split_whitespace()
                .take(MAX_COLUMNS)
                .map(String::from)
                .collect(),
        };
        let fields = fields_of(&names)?;
        let known_names = fields.iter().flatten().count();
        let has = |field| fields.contains(&Some(field));
        let heading = match delimiter {
            Some(delimiter) => Heading::Delimited(CsvHeader {
                text: text.into(),
                delimiter,
                fields,
            }),
            // Otherwise any sentence with `board` in it would be one.
            None if known_names < fields.len() => return None,
            None => Heading::Spaced(Columns {
                id: has(FieldName::Id),
                length: has(FieldName::Length)
                    || has(FieldName::Expected)
                    || has(FieldName::Optimal),
            }),
        };
        Some((heading, known_names))
    }
}

/// Whether the line at `index` is a record, which no header comes after.
fn is_data(text: &str, index: usize) -> bool {
    if text.trim_start().starts_with(['{', '[']) {
        return true;
    }
    let Ok(Numbers { values, name, .. }) = Numbers::read(text, None) else {
        return false;
    };
    let is_like_board = values.len() >= FEWEST_CELLS && 2 * fitting(&values) > values.len();
    is_like_board || (index == 0 && name.is_none())
}

/// The field of each column, if they hold a board: in one column, or a tile in each of several.
fn fields_of(names: &[String]) -> Option<Vec<Option<FieldName>>> {
    let mut fields: Vec<_> = names.iter().map(|name| FieldName::of(name)).collect();
    if fields.contains(&Some(FieldName::Board)) {
        return Some(fields);
    }
    let mut cells = 0;
    for (field, name) in fields.iter_mut().zip(names) {
        if names_a_cell(name.trim()) {
            *field = Some(FieldName::Board);
            cells += 1;
        }
    }
    (cells >= FEWEST_CELLS).then_some(fields)
}

/// Such as `t0`, `t1` and so on.
fn names_a_cell(name: &str) -> bool {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    stem.len() < name.len()
        && stem.starts_with(char::is_alphabetic)
        && !stem.contains(['/', '\t', ',', ';'])
}

impl CsvHeader {
    fn first_board_column(&self) -> Option<usize> {
        self.fields
            .iter()
            .position(|&field| field == Some(FieldName::Board))
    }

    /// Whether a line is a row, although it starts as a comment does.
    pub fn is_row(&self, text: &str) -> bool {
        let Some(column @ 1..) = self.first_board_column() else {
            return false;
        };
        let cells = split(text, self.delimiter, MAX_COLUMNS).unwrap_or_default();
        let is_board = |cell: &String| Numbers::read(cell, None).is_ok();
        !text.starts_with("# ") && cells.get(column).is_some_and(is_board)
    }

    /// Takes the next row. A repeat of the header, as in joined files, gives `None`.
    pub fn take_row(&self, lines: &mut Lines) -> Option<Result<Fields>> {
        let text = lines.next()?.text;
        if text == self.text {
            return None;
        }
        Some(
            self.join_quoted_lines(text, lines)
                .and_then(|text| self.read_row(&text)),
        )
    }

    /// Adds the lines that a quoted cell runs on into.
    fn join_quoted_lines(&self, mut text: String, lines: &mut Lines) -> Result<String> {
        let has_odd_quotes = |text: &str| text.matches('"').count() % 2 == 1;
        let opens_cell =
            || text.starts_with('"') || text.contains(&format!("{}\"", self.delimiter));
        if !has_odd_quotes(&text) || !opens_cell() {
            return Ok(text);
        }
        let closing = (0..MAX_CELL_LINES)
            .map_while(|index| lines.text(index).map(has_odd_quotes))
            .position(|closes| closes)
            .ok_or_else(|| Error::input("a quote is never closed"))?;
        for line in (0..=closing).filter_map(|_| lines.next()) {
            text.extend(["\n", &line.text]);
        }
        Ok(text)
    }

    fn read_row(&self, text: &str) -> Result<Fields> {
        let cells = split(text, self.delimiter, MAX_COLUMNS);
        let Some(mut cells) = cells.filter(|_| text.len() <= MAX_LINE_BYTES) else {
            return Err(Error::input(format!(
                "a row may have at most {MAX_COLUMNS} columns"
            )));
        };
        while cells.len() > self.fields.len() && cells[cells.len() - 1].trim().is_empty() {
            cells.pop();
        }
        // A board whose tiles are separated as the columns are has spilled over into more cells.
        let mut spilled = cells.len().saturating_sub(self.fields.len());
        let mut cells = cells.into_iter();
        let mut tiles = Vec::new();
        let mut fields = Fields::default();
        for &field in &self.fields {
            let cell = cells.next().unwrap_or_default();
            match field {
                Some(FieldName::Board) => {
                    tiles.push(cell);
                    tiles.extend(cells.by_ref().take(std::mem::take(&mut spilled)));
                }
                Some(FieldName::Id) => fields.add(FieldName::Id, unguarded(cell.trim())),
                Some(field) => fields.add(field, cell),
                None => {}
            }
        }
        fields.add(FieldName::Board, tiles.join(" "));
        Ok(fields)
    }
}
