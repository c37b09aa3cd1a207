//! The named values of a record.

use super::{cells::MAX_COLUMNS, lines::Lines, move_style::MoveStyle, names::FieldName};
use crate::{
    error::{Error, Result, excerpt},
    puzzle::Metric,
};
use serde::de::{self, Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

/// What people write for a value that is missing. An id may be any of them but the first.
const MISSING_MARKS: [&str; 9] = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
/// Below this, a float holds every whole number exactly.
const MAX_WHOLE_NUMBER: f64 = 1e15;

#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<(FieldName, String)>);

impl Fields {
    pub fn add(&mut self, field: FieldName, value: impl Into<String>) {
        self.0.push((field, value.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A value as it is written, if the record has the field at all.
    pub fn written(&self, field: FieldName) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(name, _)| *name == field)?;
        Some(value)
    }

    /// A value that is there and is not a mark for a missing one.
    pub fn get(&self, field: FieldName) -> Option<&str> {
        let value = self.written(field)?;
        let marks = match field {
            FieldName::Id => &MISSING_MARKS[..1],
            _ => &MISSING_MARKS,
        };
        let is_missing = marks
            .iter()
            .any(|mark| value.trim().eq_ignore_ascii_case(mark));
        (!is_missing).then_some(value)
    }

    /// A field that is a whole number, perhaps with an exponent.
    pub fn whole_number(&self, field: FieldName) -> Result<Option<usize>> {
        let Some(value) = self.get(field) else {
            return Ok(None);
        };
        match value.trim().parse::<f64>() {
            Ok(number @ 0.0..MAX_WHOLE_NUMBER) if number.fract() == 0.0 => {
                Ok(Some(number as usize))
            }
            _ => {
                let value = excerpt(value);
                Err(Error::input(format!(
                    "the {field} {value} is not a whole number"
                )))
            }
        }
    }

    /// The length that the board is known to need. A result's length counts only if it is called
    /// optimal, and a field `optimal` that is no yes or no is a length itself.
    pub fn expected(&self) -> Result<Option<usize>> {
        use FieldName::{Expected, Length, Optimal};
        let optimal = self.get(Optimal).map(|value| value.trim().to_lowercase());
        let candidates: &[FieldName] = match optimal.as_deref() {
            Some("false" | "no") => &[Expected],
            Some("0") if self.get(Length).is_some() => &[Expected],
            Some("true" | "yes") | None => &[Expected, Length],
            Some(_) => &[Expected, Length, Optimal],
        };
        let mut first = None;
        for &field in candidates {
            first = first.or(self.whole_number(field)?);
        }
        Ok(first)
    }

    /// The metric that the record names. A field of that name may be about something else.
    pub fn metric(&self) -> Option<Metric> {
        self.get(FieldName::Metric)?.trim().parse().ok()
    }

    /// The style that the record names for its moves, or else `usual`.
    pub fn move_style(&self, usual: MoveStyle) -> Result<MoveStyle> {
        let named = self.get(FieldName::Notation);
        named.map_or(Ok(usual), |name| name.trim().parse())
    }
}

/// Values that bring their own names.
#[derive(Default)]
pub(super) struct Entries<'a> {
    pub names: Vec<String>,
    pub values: Vec<Cow<'a, str>>,
}

/// The entries of a JSON object. A value other than a string stays the text that it is, so that a
/// number keeps its digits, and a long list takes no memory of its own.
pub(super) fn from_json(text: &str) -> Result<Entries<'_>> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let entries = parser.deserialize_map(Entries::default());
    let entries = entries.and_then(|entries| parser.end().map(|()| entries));
    entries.map_err(|error| Error::input(format!("this is not JSON: {error}")))
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            if self.names.len() == MAX_COLUMNS {
                let fault = format!("an object may have at most {MAX_COLUMNS} fields");
                return Err(de::Error::custom(fault));
            }
            self.names.push(name);
            self.values.push(match value.get() {
                "null" => "".into(),
                text if text.starts_with('"') => {
                    Cow::Owned(serde_json::from_str(text).map_err(de::Error::custom)?)
                }
                text => text.into(),
            });
        }
        Ok(self)
    }
}

/// Takes a block of `Name: value` lines that starts with a board, as the command prints them.
/// Where `goals_lead`, a goal is the next block's.
pub(super) fn take_block(lines: &mut Lines, goals_lead: bool) -> Option<Entries<'static>> {
    let (name, board) = lines.text(0)?.split_once(':')?;
    // A longer name, such as `puzzle`, is the label of a line of numbers.
    let starts_block = name.len() <= "Board".len() && FieldName::of(name) == Some(FieldName::Board);
    let runs_on = board.matches('[').count() > board.matches(']').count();
    if !starts_block || runs_on || name.contains(['{', '[']) {
        return None;
    }
    let mut entries = Entries::default();
    while let Some((name, value)) = lines.text(0).and_then(|text| text.split_once(':')) {
        let value = value.trim();
        let value = match FieldName::of(name) {
            Some(FieldName::Board) if !entries.names.is_empty() => break,
            // A goal with no value here is on the lines below.
            Some(FieldName::Goal) if goals_lead || value.is_empty() => break,
            Some(FieldName::Board | FieldName::Goal | FieldName::Size) | None => value,
            // What follows a comma explains the value.
            Some(_) => value.split(", ").next().unwrap_or(""),
        };
        entries.names.push(name.trim().into());
        entries.values.push(value.to_string().into());
        lines.skip(1);
        if entries.names.len() == MAX_COLUMNS {
            break;
        }
    }
    Some(entries)
}
