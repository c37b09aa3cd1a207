//! Records whose values have names: CSV with a header, JSON objects, and lines of `Name: value`.

use super::{
    Columns,
    line::{self, Numbers},
    text::{Lines, MAX_LINE_BYTES},
};
use crate::error::{Error, Result};
use serde_json::Value;

/// The most columns of a table: a tile in each, and some more.
const MAX_COLUMNS: usize = 70_000;
/// How many lines a title and its header may take.
const MAX_TITLE_LINES: usize = 32;
/// How many lines a quoted cell may take.
const MAX_CELL_LINES: usize = 600;

/// Each field that is read, with the names that people give it.
const NAMES: [(&str, &[&str]); 11] = [
    (
        "id",
        &[
            "id",
            "name",
            "label",
            "no",
            "number",
            "instanceid",
            "puzzleid",
            "boardid",
        ],
    ),
    (
        "board",
        &[
            "board",
            "puzzle",
            "tiles",
            "state",
            "start",
            "startstate",
            "initial",
            "initialstate",
            "scramble",
            "grid",
        ],
    ),
    ("goal", &["goal", "goalstate", "target"]),
    ("size", &["size"]),
    (
        "length",
        &[
            "length",
            "len",
            "optimallength",
            "solutionlength",
            "distance",
            "cost",
            "depth",
        ],
    ),
    ("expected", &["expected", "expectedlength"]),
    ("optimal", &["optimal"]),
    ("moves", &["moves", "solution"]),
    ("solutions", &["solutions"]),
    ("notation", &["notation"]),
    ("status", &["status"]),
];

fn field_named(name: &str) -> Option<&'static str> {
    let name: String = name
        .chars()
        .take(64)
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    NAMES
        .iter()
        .find(|known| known.1.contains(&&*name))
        .map(|known| known.0)
}

/// A whole number, also with an exponent.
fn length(text: &str) -> Option<usize> {
    text.parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number))
        .map(|number| number as usize)
}

/// The named values of one record.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<(&'static str, String)>);

impl Fields {
    /// A value that is there and is not a mark for a missing one.
    pub fn get(&self, field: &str) -> Option<&str> {
        let marks: &[&str] = if field == "id" {
            &[""]
        } else {
            &["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"]
        };
        let is_missing = |value: &str| {
            marks
                .iter()
                .any(|mark| value.trim().eq_ignore_ascii_case(mark))
        };
        self.0
            .iter()
            .find(|entry| entry.0 == field)
            .map(|entry| &*entry.1)
            .filter(|value| !is_missing(value))
    }

    /// The length that the board is known to need. A result's length counts only if it is called optimal.
    pub fn expected(&self) -> Result<Option<usize>> {
        let number = |field: &str| {
            let not_whole = |value: &str| {
                Error::input(format!(
                    "the {field} {} is not a whole number",
                    super::text::excerpt(value)
                ))
            };
            self.get(field)
                .map(|value| length(value.trim()).ok_or_else(|| not_whole(value)))
                .transpose()
        };
        match self
            .get("optimal")
            .map(|value| value.trim().to_lowercase())
            .as_deref()
        {
            Some("false" | "no") => number("expected"),
            Some("0") if self.get("length").is_some() => number("expected"),
            Some("true" | "yes") | None => Ok(number("expected")?.or(number("length")?)),
            Some(_) => Ok(number("expected")?
                .or(number("length")?)
                .or(number("optimal")?)),
        }
    }

    pub fn from_json(text: &str) -> Result<Fields> {
        let object: serde_json::Map<String, Value> = serde_json::from_str(text)
            .map_err(|error| Error::input(format!("this is not JSON: {error}")))?;
        let text_of = |value: Value| match value {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        };
        Ok(Fields(
            object
                .into_iter()
                .filter_map(|(name, value)| Some((field_named(&name)?, text_of(value))))
                .collect(),
        ))
    }

    /// Takes a block of `Name: value` lines that starts with a board, as `solve` prints them.
    pub fn take_block(lines: &mut Lines) -> Option<Fields> {
        let entry = |lines: &mut Lines| {
            lines
                .peek(0)?
                .text
                .split_once(':')
                .map(|(name, value)| (field_named(name), name.len(), value.trim().to_string()))
        };
        let (Some("board"), ..=5, board) = entry(lines)? else {
            return None;
        };
        let mut fields = Fields(vec![("board", board)]);
        lines.skip(1);
        while let Some((name, _, value)) = entry(lines).filter(|entry| entry.0 != Some("board")) {
            // What follows a comma explains the value.
            let value = if name == Some("goal") {
                &value
            } else {
                value.split(", ").next().unwrap_or("")
            };
            fields.0.extend(name.map(|name| (name, value.into())));
            lines.skip(1);
        }
        Some(fields)
    }
}

/// The fields of a line of CSV, unless there are more than `most`.
pub(super) fn split(text: &str, delimiter: char, most: usize) -> Option<Vec<String>> {
    if !text.contains('"') {
        return Some(
            text.split(delimiter)
                .take(most + 1)
                .map(String::from)
                .collect::<Vec<_>>(),
        )
        .filter(|fields| fields.len() <= most);
    } else if text.matches(delimiter).count() > most + 3 * MAX_COLUMNS {
        return None;
    }
    // People put a space before an opening quote, where CSV allows none.
    let text = text
        .trim_start_matches(' ')
        .replace(&format!("{delimiter} \""), &format!("{delimiter}\""));
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter as u8)
        .buffer_capacity(256)
        .from_reader(text.as_bytes());
    let record = reader.records().next()?.ok()?;
    (record.len() <= most).then(|| record.iter().map(String::from).collect())
}

/// The first row of a table.
pub(super) struct Header {
    text: String,
    /// `None` if the columns are separated by spaces, as the tiles are.
    delimiter: Option<char>,
    fields: Vec<Option<&'static str>>,
}

impl Header {
    fn read(text: &str) -> Option<Header> {
        let delimiter = ['\t', ';', '|', ',']
            .into_iter()
            .filter(|&delimiter| text.contains(delimiter))
            .max_by_key(|&delimiter| text.matches(delimiter).count());
        let names = delimiter.map_or_else(
            || {
                Some(
                    text.split_whitespace()
                        .take(MAX_COLUMNS)
                        .map(String::from)
                        .collect(),
                )
            },
            |delimiter| split(text, delimiter, MAX_COLUMNS),
        )?;
        let mut fields: Vec<_> = names.iter().map(|name| field_named(name)).collect();
        if !fields.contains(&Some("board")) {
            // A column for each cell, such as t0, t1 and so on.
            let is_cell = |name: &String| {
                let stem = name
                    .trim()
                    .trim_end_matches(|last: char| last.is_ascii_digit());
                stem.len() < name.trim().len()
                    && stem.starts_with(char::is_alphabetic)
                    && !stem.contains(['/', '\t', ',', ';'])
            };
            fields
                .iter_mut()
                .zip(&names)
                .filter(|(_, name)| is_cell(name))
                .for_each(|(field, _)| *field = Some("board"));
            fields
                .iter()
                .filter(|&&field| field == Some("board"))
                .nth(3)?;
        }
        (delimiter.is_some() || !fields.contains(&None)).then(|| Header {
            text: text.into(),
            delimiter,
            fields,
        })
    }

    /// The header and the number of lines above it, if one comes before the first board.
    pub fn find(lines: &mut Lines) -> Option<(usize, Header)> {
        let mut best: Option<(usize, Header)> = None;
        for index in 0..MAX_TITLE_LINES {
            let Some(text) = lines.peek(index).map(|line| &*line.text) else {
                break;
            };
            let is_data = |numbers: Numbers| {
                numbers.values.len() >= 4 && line::fit(&numbers.values) * 2 > numbers.values.len()
                    || index == 0 && numbers.name.is_none()
            };
            if text.trim_start().starts_with(['{', '['])
                || Numbers::read(text, None).is_ok_and(is_data)
            {
                break;
            }
            let known = |header: &Header| header.fields.iter().flatten().count();
            match Header::read(text).filter(|_| !text.trim_start().starts_with("# ")) {
                Some(header) if known(&header) > 1 => return Some((index, header)),
                // A lone name can still turn out to be a title.
                header => best = header.map(|header| (index, header)).or(best),
            }
        }
        best
    }

    /// The columns, if the rows are plain lines and not CSV.
    pub fn plain_columns(&self) -> Option<Columns> {
        let has = |wanted: &[&str]| {
            self.fields
                .iter()
                .flatten()
                .any(|field| wanted.contains(field))
        };
        self.delimiter.is_none().then(|| Columns {
            id: has(&["id"]),
            length: has(&["length", "expected", "optimal"]),
        })
    }

    /// Whether a line is a row, although it starts as a comment does.
    pub fn is_row(&self, text: &str) -> bool {
        let cells = self
            .delimiter
            .and_then(|delimiter| split(text, delimiter, MAX_COLUMNS))
            .unwrap_or_default();
        let board = self
            .fields
            .iter()
            .position(|&field| field == Some("board"))
            .and_then(|at| cells.get(at).filter(|_| at > 0));
        !text.starts_with("# ") && board.is_some_and(|board| Numbers::read(board, None).is_ok())
    }

    /// Takes the next row. A repeat of the header, as in joined files, gives `None`.
    pub fn take_row(&self, lines: &mut Lines) -> Option<Result<Fields>> {
        let (delimiter, mut text) = (self.delimiter?, lines.next()?.text);
        if text == self.text {
            return None;
        }
        let is_odd = |text: &str| text.matches('"').count() % 2 == 1;
        if is_odd(&text) && (text.starts_with('"') || text.contains(&format!("{delimiter}\""))) {
            let closing = (0..MAX_CELL_LINES)
                .map_while(|index| lines.peek(index).map(|line| is_odd(&line.text)))
                .position(|closes| closes);
            let Some(closing) = closing else {
                return Some(Err(Error::input("a quote is never closed")));
            };
            (0..=closing)
                .filter_map(|_| lines.next())
                .for_each(|line| text.extend(["\n", &line.text]));
        }
        let Some(mut cells) =
            split(&text, delimiter, MAX_COLUMNS).filter(|_| text.len() <= MAX_LINE_BYTES)
        else {
            return Some(Err(Error::input(format!(
                "a row may have at most {MAX_COLUMNS} columns"
            ))));
        };
        while cells.len() > self.fields.len()
            && cells.pop_if(|cell| cell.trim().is_empty()).is_some()
        {}
        // A board whose tiles are separated as the columns are has spilled over into more cells.
        let (surplus, mut cells, mut fields) = (
            cells.len().saturating_sub(self.fields.len()),
            cells.into_iter(),
            Fields::default(),
        );
        for &field in &self.fields {
            let is_first_board =
                field == Some("board") && !fields.0.iter().any(|entry| entry.0 == "board");
            let value = cells
                .by_ref()
                .take(if is_first_board { 1 + surplus } else { 1 })
                .collect::<Vec<_>>()
                .join(" ");
            match (
                field,
                fields.0.iter_mut().find(|entry| Some(entry.0) == field),
            ) {
                (Some("board"), Some(board)) => board.1.extend([" ", &value]),
                (Some("id"), None) => fields
                    .0
                    .push(("id", super::table::unguarded(value.trim()).into())),
                (Some(field), None) => fields.0.push((field, value)),
                _ => {}
            }
        }
        Some(Ok(fields))
    }
}
