//! The value of one field of a record.

use serde::Serialize;
use serde_json::Value;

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
