//! The named values of a record.

use super::lines::Lines;
use crate::error::{Error, Result, excerpt};
use serde_json::{Map, Value};

/// The fields that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum FieldName {
    Id,
    Board,
    Goal,
    Size,
    Length,
    Expected,
    Optimal,
    Moves,
    Solutions,
    Notation,
    Status,
}

/// Only so much of a name is looked at. No known name is near as long.
const MAX_NAME_CHARACTERS: usize = 64;
/// What people write for a value that is missing. An id may be any of them but the first.
const MISSING_MARKS: [&str; 9] = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
/// Below this, a float holds every whole number exactly.
const MAX_LENGTH: f64 = 1e15;

impl FieldName {
    /// The names that people give the field, in lower case and with only letters and digits.
    fn aliases(self) -> &'static [&'static str] {
        match self {
            FieldName::Id => &[
                "id",
                "name",
                "label",
                "no",
                "number",
                "instanceid",
                "puzzleid",
                "boardid",
            ],
            FieldName::Board => &[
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
            FieldName::Goal => &["goal", "goalstate", "target"],
            FieldName::Size => &["size"],
            FieldName::Length => &[
                "length",
                "len",
                "optimallength",
                "solutionlength",
                "distance",
                "cost",
                "depth",
            ],
            FieldName::Expected => &["expected", "expectedlength"],
            FieldName::Optimal => &["optimal"],
            FieldName::Moves => &["moves", "solution"],
            FieldName::Solutions => &["solutions"],
            FieldName::Notation => &["notation"],
            FieldName::Status => &["status"],
        }
    }

    /// The field that a name in an input stands for.
    pub fn of(name: &str) -> Option<FieldName> {
        let plain: String = name
            .chars()
            .take(MAX_NAME_CHARACTERS)
            .filter(|letter| letter.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
        let mut all = <FieldName as strum::VariantArray>::VARIANTS.iter().copied();
        all.find(|field| field.aliases().contains(&&*plain))
    }
}

/// If a field is there twice, the first counts.
#[derive(Clone, Debug, Default)]
pub(super) struct Fields(Vec<(FieldName, String)>);

impl Fields {
    pub fn add(&mut self, field: FieldName, value: impl Into<String>) {
        self.0.push((field, value.into()));
    }

    /// A value that is there and is not a mark for a missing one.
    pub fn get(&self, field: FieldName) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(name, _)| *name == field)?;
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
    fn length(&self, field: FieldName) -> Result<Option<usize>> {
        let Some(value) = self.get(field) else {
            return Ok(None);
        };
        match value.trim().parse::<f64>() {
            Ok(number @ 0.0..MAX_LENGTH) if number.fract() == 0.0 => Ok(Some(number as usize)),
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
            first = first.or(self.length(field)?);
        }
        Ok(first)
    }

    pub fn from_json(text: &str) -> Result<Fields> {
        let object: Map<String, Value> = serde_json::from_str(text)
            .map_err(|error| Error::input(format!("this is not JSON: {error}")))?;
        let mut fields = Fields::default();
        for (name, value) in object {
            let Some(field) = FieldName::of(&name) else {
                continue;
            };
            match value {
                Value::String(text) => fields.add(field, text),
                Value::Null => fields.add(field, ""),
                other => fields.add(field, other.to_string()),
            }
        }
        Ok(fields)
    }

    /// Takes a block of `Name: value` lines that starts with a board, as the command prints them.
    pub fn take_block(lines: &mut Lines) -> Option<Fields> {
        let (name, board) = lines.text(0)?.split_once(':')?;
        // A longer name, such as `puzzle`, is the label of a line of numbers.
        if name.len() > "Board".len() || FieldName::of(name) != Some(FieldName::Board) {
            return None;
        }
        let mut fields = Fields::default();
        fields.add(FieldName::Board, board.trim());
        lines.skip(1);
        while let Some((name, value)) = lines.text(0).and_then(|text| text.split_once(':')) {
            let value = value.trim();
            match FieldName::of(name) {
                Some(FieldName::Board) => break,
                Some(FieldName::Goal) => fields.add(FieldName::Goal, value),
                // What follows a comma explains the value.
                Some(field) => fields.add(field, value.split(", ").next().unwrap_or("")),
                None => {}
            }
            lines.skip(1);
        }
        Some(fields)
    }
}
