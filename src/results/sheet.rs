//! Records as lines of text, JSON or CSV, in which users' text stays text.

use super::{
    format::Format,
    text::{printable, printable_json, printable_lines},
};
use crate::input::guarded;
use serde::Serialize;
use serde_json::{Map, Value};
use std::borrow::Cow;

/// Small, since a writer is made for each line.
const BUFFER_BYTES: usize = 512;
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

    /// Its fields.
    pub fn columns(&self) -> &[&'static str] {
        &self.columns
    }

    /// The line of names, or nothing for JSON.
    pub fn header(&self) -> String {
        match self.format {
            Format::Json => String::new(),
            Format::Text | Format::Csv => self.join(self.columns.iter().copied()),
        }
    }

    /// The line of a record, with its end. The record is a struct or a map. Of its fields, those
    /// that the sheet lacks are left out; the sheet's that it lacks are empty.
    pub fn line(&self, record: &impl Serialize) -> String {
        self.line_of_fields(fields_of(record))
    }

    pub(super) fn line_of_fields(&self, mut fields: Map<String, Value>) -> String {
        let mut take = |name: &str| fields.get_mut(name).map(Value::take).unwrap_or_default();
        let names = self.columns.iter();
        if self.format != Format::Json {
            return self.join(names.map(|name| self.cell(&take(name))));
        }
        let object = Value::Object(names.map(|&name| (name.into(), take(name))).collect());
        format!("{}\n", printable_json(&object.to_string()))
    }

    /// A value as it stands in a cell. The items of a list have spaces between them, and those of
    /// an object colons.
    fn cell(&self, value: &Value) -> String {
        let cells = |values: &mut dyn Iterator<Item = &Value>| -> Vec<String> {
            values.map(|value| self.cell(value)).collect()
        };
        match (value, self.format) {
            (Value::Null, _) => String::new(),
            (Value::Bool(true), Format::Text) => "yes".into(),
            (Value::Bool(false), Format::Text) => "no".into(),
            (Value::Bool(truth), _) => truth.to_string(),
            (Value::String(text), _) => self.text(text).into(),
            (Value::Array(items), _) => cells(&mut items.iter()).join(" "),
            (Value::Object(fields), _) => cells(&mut fields.values()).join(":"),
            (Value::Number(number), _) => match number.as_f64() {
                Some(small) if small.abs() < SMALL_NUMBER => small.to_string(),
                _ => number.to_string(),
            },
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

    fn join(&self, cells: impl Iterator<Item: AsRef<[u8]>>) -> String {
        // Quoting `#` keeps a row from being read as a comment.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter())
            .comment(Some(b'#'))
            .buffer_capacity(BUFFER_BYTES)
            .from_writer(Vec::new());
        // Writing text to memory cannot fail.
        writer.write_record(cells).ok();
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}

pub(super) fn fields_of(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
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
