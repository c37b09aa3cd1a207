//! Tables whose first row names their columns.

use super::{
    cells::{DELIMITERS, MAX_COLUMNS, split, unguarded},
    labels::Label,
    lines::{Lines, MAX_LINE_BYTES},
    margins::Margins,
    names::{FieldChoice, FieldName},
    naming::fields_of,
    numbers::Numbers,
    opening::MAX_TITLE_LINES,
    tokens::{self, FEWEST_CELLS, fitting},
};
use crate::error::{Error, Result};

/// How many lines a quoted cell may take: the tallest grid, with a rule or a gap after each row.
const MAX_CELL_LINES: usize = 600;

/// What a row of names says of the rows below it.
pub(super) enum Heading {
    /// They are CSV.
    Delimited(CsvHeader),
    /// Their columns are separated by spaces, as the tiles are, so they are bare numbers.
    Spaced(Margins),
    /// Nothing: it is one name, which labels the board below it.
    Label,
}

pub(super) struct CsvHeader {
    pub names: Vec<String>,
    text: String,
    delimiter: char,
    /// For each column.
    fields: Vec<Option<FieldName>>,
}

fn commonest_delimiter(text: &str) -> Option<char> {
    let present = DELIMITERS
        .into_iter()
        .filter(|&delimiter| text.contains(delimiter));
    present.max_by_key(|&delimiter| text.matches(delimiter).count())
}

/// The names of a line, if it were a header.
pub(super) fn names_in(text: &str) -> Option<Vec<String>> {
    match commonest_delimiter(text) {
        Some(delimiter) => split(text, delimiter, MAX_COLUMNS),
        None => {
            let words = text.split_whitespace().take(MAX_COLUMNS);
            Some(words.map(String::from).collect())
        }
    }
}

impl Heading {
    /// The heading and the number of lines above it, if one comes before the first board.
    pub fn find(lines: &mut Lines, choices: &[FieldChoice]) -> Option<(usize, Heading)> {
        let mut found = None;
        for index in 0..MAX_TITLE_LINES {
            let Some(text) = lines.text(index) else { break };
            let is_label = Label::of(text).is_some() && text.contains([':', '=']);
            if is_label || (is_record(text, index) && !numbers_its_cells(lines, index)) {
                break;
            }
            let is_column = heads_one_column(lines, index, choices);
            let Some(text) = lines.text(index) else { break };
            if text.trim_start().starts_with("# ") {
                continue;
            }
            if let Some((heading, known_names)) = Heading::read(text, choices, is_column) {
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
    fn read(text: &str, choices: &[FieldChoice], is_column: bool) -> Option<(Heading, usize)> {
        let names = names_in(text)?;
        let fields = fields_of(&names, choices);
        let has = |field| fields.contains(&Some(field));
        if !has(FieldName::Board) && !has(FieldName::Scramble) {
            return None;
        }
        let known_names = fields.iter().flatten().count();
        let heading = match commonest_delimiter(text).or(is_column.then_some(',')) {
            Some(delimiter) => Heading::Delimited(CsvHeader {
                names,
                text: text.into(),
                delimiter,
                fields,
            }),
            None if Label::of(text).is_some() => Heading::Label,
            // Otherwise any sentence with `board` in it would be one.
            None if known_names < fields.len() => return None,
            // These would be dropped, so the caller must name the columns.
            None if has(FieldName::Goal) || has(FieldName::Rows) || has(FieldName::Columns) => {
                return None;
            }
            None => Heading::Spaced(Margins {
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
fn is_record(text: &str, index: usize) -> bool {
    if text.trim_start().starts_with(['{', '[']) {
        return true;
    }
    let Ok(Numbers { values, name, .. }) = Numbers::read(text, None) else {
        return false;
    };
    let is_like_board = values.len() >= FEWEST_CELLS && 2 * fitting(&values) > values.len();
    is_like_board || (index == 0 && name.is_none())
}

/// Whether the line at `index` is a header such as `,0,1,2,...`, though it looks like a board.
fn numbers_its_cells(lines: &mut Lines, index: usize) -> bool {
    let is_boxed = |text: &str| text.trim_start().starts_with('|');
    let text = lines
        .text(index)
        .filter(|text| text.contains(DELIMITERS) && !is_boxed(text));
    let names = text.and_then(names_in).unwrap_or_default();
    let fields = fields_of(&names, &[]);
    let cells = fields
        .iter()
        .filter(|&&field| field == Some(FieldName::Board));
    // Under a first column with no name there is an index, unless all the lines are just indented.
    let is_indented = |next: &str| next.trim_start_matches(' ').starts_with(DELIMITERS);
    cells.count() >= FEWEST_CELLS && lines.text(index + 1).is_some_and(|next| !is_indented(next))
}

/// Whether the line at `index` heads a table of one column, which shows no delimiter: the caller
/// has chosen its name, or a quoted cell of several lines comes next.
fn heads_one_column(lines: &mut Lines, index: usize, choices: &[FieldChoice]) -> bool {
    let text = lines.text(index).unwrap_or("");
    if choices.iter().any(|choice| choice.is_for(text)) {
        return true;
    }
    let opens_cell = |next: &str| next.starts_with('"') && has_odd_quotes(next);
    Label::of(text).is_some() && lines.text(index + 1).is_some_and(opens_cell)
}

fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

impl CsvHeader {
    /// Where the board starts.
    fn board_column(&self) -> usize {
        let is_board = |field| matches!(field, Some(FieldName::Board | FieldName::Scramble));
        self.fields.iter().copied().position(is_board).unwrap_or(0)
    }

    /// Whether a line is a row, or starts one.
    pub fn is_data(&self, text: &str) -> bool {
        if text.trim_start_matches([' ', '"']).starts_with('#') {
            return self.is_row_like_comment(text);
        }
        !tokens::is_code_fence(text) && (!tokens::is_empty(text) || has_odd_quotes(text))
    }

    fn is_row_like_comment(&self, text: &str) -> bool {
        let column = self.board_column();
        if column == 0 || text.starts_with("# ") {
            return false;
        }
        let cells = split(text, self.delimiter, MAX_COLUMNS).unwrap_or_default();
        let is_board = |cell: &String| Numbers::read(cell, None).is_ok();
        let runs_on = text.starts_with('"') && has_odd_quotes(text);
        runs_on || cells.get(column).is_some_and(is_board)
    }

    /// Takes the next row, as a cell for each name. A repeat of the header, as in joined files,
    /// gives `None`.
    pub fn take_row(&self, lines: &mut Lines) -> Option<Result<Vec<String>>> {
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

    fn read_row(&self, text: &str) -> Result<Vec<String>> {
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
        let spilled = cells.len().saturating_sub(self.fields.len());
        if spilled > 0 {
            let column = self.board_column();
            let tiles: Vec<String> = cells.drain(column..=column + spilled).collect();
            cells.insert(column, tiles.join(" "));
        }
        cells.resize(self.fields.len(), String::new());
        if let Some(column) = self
            .fields
            .iter()
            .position(|&field| field == Some(FieldName::Id))
        {
            cells[column] = id_in(&cells[column], text).into();
        }
        Ok(cells)
    }
}

/// The id in a cell of `row`. Spaces around it are padding, unless they were inside its quotes.
fn id_in<'a>(cell: &'a str, row: &str) -> &'a str {
    let trimmed = cell.trim();
    let was_quoted = || row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    unguarded(if trimmed != cell && was_quoted() {
        cell
    } else {
        trimmed
    })
}
