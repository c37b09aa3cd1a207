//! The fields of a record, and the names that people give them.

use crate::{
    choice,
    error::{Error, Result},
};
use std::{fmt, str::FromStr};
use strum::VariantArray;

/// Only so much of a name is looked at. No known name is near as long.
const MAX_NAME_CHARACTERS: usize = 64;

/// A board's or a goal's name may be one of these stems with one of these nouns, as in
/// `final_state`.
const START_STEMS: [&str; 4] = ["start", "starting", "initial", "scrambled"];
const GOAL_STEMS: [&str; 6] = ["goal", "target", "final", "end", "ending", "solved"];
const BOARD_NOUNS: [&str; 8] = [
    "state",
    "board",
    "grid",
    "puzzle",
    "tiles",
    "position",
    "config",
    "configuration",
];

/// The fields that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum FieldName {
    Id,
    Board,
    Goal,
    Size,
    Rows,
    Columns,
    Length,
    Expected,
    Optimal,
    /// A solution.
    Moves,
    /// Moves that make the board of the goal.
    Scramble,
    Solutions,
    Notation,
    Metric,
    Status,
    /// What the caller has asked to be ignored.
    #[strum(serialize = "_")]
    Unwanted,
}

/// How surely a name means its field. Of two names for one field, the surer counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Chosen,
    Usual,
    /// The name has other meanings too.
    Likely,
}

/// A name in lower case, with only its letters and digits.
pub(super) fn plain(name: &str) -> String {
    name.chars()
        .take(MAX_NAME_CHARACTERS)
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl FieldName {
    fn usual_names(self) -> &'static [&'static str] {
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
            FieldName::Metric => &["metric"],
            FieldName::Status => &["status"],
            FieldName::Rows | FieldName::Columns | FieldName::Scramble | FieldName::Unwanted => &[],
        }
    }

    fn is_likely_name(self, plain: &str) -> bool {
        let is_noun_after = |stem| {
            let noun = plain.strip_prefix(stem);
            noun.is_some_and(|noun| BOARD_NOUNS.contains(&noun))
        };
        match self {
            FieldName::Board => START_STEMS.into_iter().any(is_noun_after),
            FieldName::Goal => GOAL_STEMS.into_iter().any(is_noun_after),
            FieldName::Size => ["shape", "dims", "dimensions"].contains(&plain),
            FieldName::Rows => ["rows", "nrows", "numrows", "height"].contains(&plain),
            FieldName::Columns => ["columns", "cols", "ncols", "numcols", "width"].contains(&plain),
            _ => false,
        }
    }

    /// The field that a name in an input suggests.
    pub fn suggested_by(name: &str) -> Option<(FieldName, Certainty)> {
        let plain = plain(name);
        FieldName::VARIANTS.iter().find_map(|&field| {
            if field.usual_names().contains(&&*plain) {
                return Some((field, Certainty::Usual));
            }
            field
                .is_likely_name(&plain)
                .then_some((field, Certainty::Likely))
        })
    }

    pub fn of(name: &str) -> Option<FieldName> {
        FieldName::suggested_by(name).map(|(field, _)| field)
    }
}

/// Says what a field of CSV or JSON holds. It parses from, and prints as, `WHAT=NAME`.
///
/// `WHAT` is `board`, `goal`, `id`, `length`, `size` or `moves`, as in [`Columns`](crate::Columns),
/// or `_` for a field to be ignored.
///
/// ```
/// use slidetile::{Instance, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.fields = vec!["board=question".parse()?, "_=depth".parse()?];
/// let instance = Instance::parse(r#"{"question": "1 2/0 3", "depth": 9}"#, options)?;
/// assert_eq!(instance.expected, None);
/// assert_eq!(instance.boards?.0.to_string(), "1 2/0 3");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldChoice {
    pub(super) field: FieldName,
    pub(super) name: String,
}

impl FieldChoice {
    const FIELDS: [FieldName; 7] = [
        FieldName::Board,
        FieldName::Goal,
        FieldName::Id,
        FieldName::Length,
        FieldName::Size,
        FieldName::Moves,
        FieldName::Unwanted,
    ];

    pub(super) fn is_for(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }
}

impl FromStr for FieldChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<FieldChoice> {
        let Some((field, name)) = text.split_once('=') else {
            return Err(Error::input("write WHAT=NAME, such as board=question"));
        };
        Ok(FieldChoice {
            field: choice::parse("field", &FieldChoice::FIELDS, field.trim())?,
            name: name.trim().into(),
        })
    }
}

impl fmt::Display for FieldChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.field, self.name)
    }
}
