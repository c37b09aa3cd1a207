//! Records as lines of text, JSON or CSV, in which users' text stays text.

use super::text::{printable, printable_json, printable_lines};
use crate::{
    choice,
    error::{Error, Result},
    formula_guard::guarded,
};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::{borrow::Cow, str::FromStr};

/// A form of output.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// For people: a table with tabs between its columns.
    #[default]
    Text,
    /// One object a line.
    Json,
    /// CSV, with a header.
    Csv,
}

impl Format {
    /// Every format.
    pub const ALL: &[Format] = &[Self::Text, Self::Json, Self::Csv];

    /// The name in options, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Format> {
        choice::parse("format", Format::ALL, text)
    }
}

/// The common kinds are borrowed, since making a [`Value`] of a row takes longer than solving an
/// easy board.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum FieldValue<'a> {
    Text(&'a str),
    Other(Value),
}

impl<'a> FieldValue<'a> {
    pub fn text(text: Option<&'a str>) -> Self {
        text.map_or(FieldValue::Other(Value::Null), FieldValue::Text)
    }

    pub fn of(value: impl Serialize) -> Self {
        FieldValue::Other(serde_json::to_value(value).unwrap_or_default())
    }
}

/// Small, since a writer is made for each line.
const BUFFER_BYTES: usize = 1000;
/// A number below this is written out in full, where JSON might give it an exponent.
const SMALL_NUMBER: f64 = 1e-3;

/// Writes records that have the same fields, one a line.
///
/// No text in a record can act on a terminal or be run by a spreadsheet.
///
/// ```
/// use slidetile::results::{Format, Sheet};
///
/// #[derive(serde::Serialize)]
/// struct Label {
///     id: &'static str,
///     length: usize,
/// }
///
/// let sheet = Sheet::new(Format::Csv, ["id", "length"]);
/// assert_eq!(sheet.header(), "id,length\n");
/// assert_eq!(sheet.line(&Label { id: "=1+1", length: 31 }), "'=1+1,31\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sheet {
    format: Format,
    columns: Vec<&'static str>,
}

impl Sheet {
    /// A sheet of these fields, in this order.
    pub fn new(format: Format, columns: impl IntoIterator<Item = &'static str>) -> Sheet {
        Sheet {
            format,
            columns: columns.into_iter().collect(),
        }
    }

    /// The form of its lines.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The sheet's fields.
    pub fn columns(&self) -> &[&'static str] {
        &self.columns
    }

    /// The same sheet, with one more field after the others.
    #[must_use]
    pub fn with(mut self, column: &'static str) -> Sheet {
        self.columns.push(column);
        self
    }

    /// A sheet of only the fields with these `names`, in their order.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Sheet> {
        let mut columns = Vec::new();
        for name in names {
            let column = choice::parse("field", &self.columns, name.as_ref().trim())?;
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        Ok(Sheet::new(self.format, columns))
    }

    /// The line of names, or nothing for JSON.
    pub fn header(&self) -> String {
        match self.format {
            Format::Json => String::new(),
            Format::Text | Format::Csv => self.cells(FieldValue::Text),
        }
    }

    /// The line of a record, with its end. The record is a struct or a map. Of its fields, those
    /// that the sheet lacks are left out; the sheet's that it lacks are empty.
    pub fn line(&self, record: &impl Serialize) -> String {
        let fields = serde_json::to_value(record).unwrap_or_default();
        self.line_of_fields(|name| FieldValue::Other(fields[name].clone()))
    }

    /// The line of the record that has a `field` for each name.
    pub(super) fn line_of_fields<'a>(
        &self,
        field: impl Fn(&'static str) -> FieldValue<'a>,
    ) -> String {
        match self.format {
            Format::Json => self.object(field),
            Format::Text | Format::Csv => self.cells(field),
        }
    }

    fn object<'a>(&self, field: impl Fn(&'static str) -> FieldValue<'a>) -> String {
        let mut writer = serde_json::Serializer::new(Vec::with_capacity(BUFFER_BYTES));
        let entries = self.columns.iter().map(|&name| (name, field(name)));
        // Writing text to memory cannot fail.
        writer.collect_map(entries).ok();
        let mut line = String::from_utf8(writer.into_inner()).unwrap_or_default();
        if let Cow::Owned(escaped) = printable_json(&line) {
            line = escaped;
        }
        line + "\n"
    }

    fn cells<'a>(&self, field: impl Fn(&'static str) -> FieldValue<'a>) -> String {
        // Quoting `#` keeps a row from being read as a comment.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter())
            .comment(Some(b'#'))
            .buffer_capacity(BUFFER_BYTES)
            .from_writer(Vec::new());
        let mut cell = Vec::with_capacity(BUFFER_BYTES);
        // Writing text to memory cannot fail.
        for name in &self.columns {
            match field(name) {
                FieldValue::Text(text) => writer.write_field(self.text(text).as_bytes()).ok(),
                FieldValue::Other(value) => {
                    cell.clear();
                    self.write_value(&value, &mut cell);
                    writer.write_field(&cell).ok()
                }
            };
        }
        writer.write_record(None::<&[u8]>).ok();
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }

    /// Adds a value to a cell. The items of a list have spaces between them, and those of an object
    /// colons.
    fn write_value(&self, value: &Value, cell: &mut Vec<u8>) {
        let small = value.as_f64().filter(|number| number.abs() < SMALL_NUMBER);
        match (value, self.format, small) {
            (Value::Null, ..) => {}
            (Value::Bool(true), Format::Text, _) => cell.extend(b"yes"),
            (Value::Bool(false), Format::Text, _) => cell.extend(b"no"),
            (Value::String(text), ..) => cell.extend_from_slice(self.text(text).as_bytes()),
            (Value::Array(items), ..) => self.write_list(items, b' ', cell),
            (Value::Object(fields), ..) => self.write_list(fields.values(), b':', cell),
            (.., Some(small)) => cell.extend(small.to_string().as_bytes()),
            (Value::Bool(_) | Value::Number(_), ..) => {
                serde_json::to_writer(cell, value).ok();
            }
        }
    }

    fn write_list<'a>(
        &self,
        items: impl IntoIterator<Item = &'a Value>,
        gap: u8,
        cell: &mut Vec<u8>,
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                cell.push(gap);
            }
            self.write_value(item, cell);
        }
    }

    /// A text as it stands in a cell.
    pub(super) fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.format {
            Format::Text => printable(text),
            Format::Csv => guarded(printable_lines(text)),
            Format::Json => text.into(),
        }
    }

    pub(super) fn delimiter(&self) -> u8 {
        if self.format == Format::Csv {
            b','
        } else {
            b'\t'
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{ReadOptions, Reader};
    use serde_json::json;

    #[test]
    fn ids_stay_text_and_read_back() {
        for id in [
            "=1+1",
            "@x",
            "-2",
            "'=quoted",
            "a,\"b\"",
            "two\nlines",
            "#7",
            "<b>",
        ] {
            for format in [Format::Csv, Format::Json] {
                let sheet = Sheet::new(format, ["id", "board"]);
                let line = sheet.line(&json!({ "id": id, "board": "1 2/0 3" }));
                assert!(
                    !line
                        .trim_start_matches('"')
                        .starts_with(['=', '@', '-', '+'])
                );
                let text = sheet.header() + &line;
                let instance = Reader::new(text.as_bytes(), ReadOptions::default())
                    .only()
                    .unwrap();
                assert_eq!(instance.id, id);
                assert_eq!(instance.boards.unwrap().0.to_string(), "1 2/0 3");
            }
        }
    }

    #[test]
    fn no_text_acts_on_a_terminal() {
        for &format in Format::ALL {
            let record = json!({ "id": "\u{1b}[2J\u{9b}\u{202e}\r" });
            let line = Sheet::new(format, ["id"]).line(&record);
            let is_plain = line
                .trim_end()
                .chars()
                .all(|letter| letter.is_ascii_graphic());
            assert!(is_plain, "{line:?}");
        }
    }
}
