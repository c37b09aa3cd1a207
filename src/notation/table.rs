//! Records as lines of text, JSON or CSV, in which users' text stays text.

use serde_json::{Map, Value};
use std::borrow::Cow;

/// A form of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
    /// With a header
    Csv,
}

/// Controls, and the marks that reorder text, would act on a terminal instead of showing.
fn is_active(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

fn escaped(
    text: &str,
    keep: impl Fn(char) -> bool,
    escape: impl Fn(char) -> String,
) -> Cow<'_, str> {
    if text.chars().all(&keep) {
        return text.into();
    }
    text.chars()
        .map(|letter| {
            if keep(letter) {
                letter.to_string()
            } else {
                escape(letter)
            }
        })
        .collect()
}

/// Text that is safe to show on a terminal, on one line.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(
        text,
        |letter| !is_active(letter),
        |letter| letter.escape_default().to_string(),
    )
}

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

/// A cell without the apostrophe that keeps a spreadsheet from running it as a formula.
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| needs_guard(rest))
        .unwrap_or(cell)
}

/// Writes records with the same fields. Text is a table with tabs between its columns.
#[derive(Clone)]
pub struct Table {
    /// The form of the lines.
    pub format: Format,
    /// The fields, in order.
    pub columns: Vec<&'static str>,
}

impl Table {
    /// The line of names, or nothing for JSON.
    pub fn header(&self) -> String {
        if self.format == Format::Json {
            String::new()
        } else {
            self.join(self.columns.iter().map(|&name| name.into()))
        }
    }

    /// The line of a record, which is a JSON object.
    pub fn line(&self, record: Value) -> String {
        let Value::Object(mut fields) = record else {
            return String::new();
        };
        let values = self.columns.iter().map(|&name| {
            (
                name,
                fields.get_mut(name).map(Value::take).unwrap_or_default(),
            )
        });
        if self.format != Format::Json {
            return self.join(values.map(|(_, value)| self.cell(&value)));
        }
        let json = Value::Object(
            values
                .map(|(name, value)| (name.to_string(), value))
                .collect::<Map<_, _>>(),
        )
        .to_string();
        escaped(
            &json,
            |letter| !is_active(letter),
            |letter| format!("\\u{:04x}", u32::from(letter)),
        )
        .into_owned()
            + "\n"
    }

    /// A value as it stands in a cell. The items of a list have spaces between them, and those of an object colons.
    pub(crate) fn cell(&self, value: &Value) -> String {
        let joined = |values: &mut dyn Iterator<Item = &Value>, between| {
            values
                .map(|value| self.cell(value))
                .collect::<Vec<_>>()
                .join(between)
        };
        match (value, self.format) {
            (Value::Null, _) => String::new(),
            (Value::Bool(yes), Format::Text) => if *yes { "yes" } else { "no" }.into(),
            (Value::String(text), Format::Text) => printable(text).into(),
            (Value::String(text), Format::Csv) => {
                let text = escaped(
                    text,
                    |letter| letter == '\n' || !is_active(letter),
                    |letter| letter.escape_default().to_string(),
                );
                if needs_guard(&text) {
                    format!("'{text}")
                } else {
                    text.into()
                }
            }
            (Value::String(text), Format::Json) => text.clone(),
            (Value::Array(items), _) => joined(&mut items.iter(), " "),
            (Value::Object(fields), _) => joined(&mut fields.values(), ":"),
            // Without an exponent.
            (Value::Number(number), _)
                if number.as_f64().is_some_and(|number| number.abs() < 1e-3) =>
            {
                number.as_f64().unwrap_or(0.0).to_string()
            }
            (other, _) => other.to_string(),
        }
    }

    fn delimiter(&self) -> u8 {
        if self.format == Format::Csv {
            b','
        } else {
            b'\t'
        }
    }

    fn join(&self, cells: impl Iterator<Item = String>) -> String {
        // Quoting `#` keeps a row from being read as a comment.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter())
            .comment(Some(b'#'))
            .buffer_capacity(512)
            .from_writer(Vec::new());
        writer.write_record(cells).ok();
        String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
    }

    /// The cells of a line that [`line`](Self::line) wrote, in the order of the columns.
    pub(crate) fn cells(&self, line: &str) -> Option<Vec<String>> {
        if self.format == Format::Json {
            let fields: Map<String, Value> = serde_json::from_str(line).ok()?;
            return self
                .columns
                .iter()
                .map(|&name| Some(self.cell(fields.get(name)?)))
                .collect();
        }
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .delimiter(self.delimiter())
            .buffer_capacity(512)
            .from_reader(line.as_bytes());
        let record = reader.records().next()?.ok()?;
        (record.len() == self.columns.len()).then(|| record.iter().map(String::from).collect())
    }
}
