//! The forms of output.

use crate::{
    choice,
    error::{Error, Result},
};
use std::str::FromStr;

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
