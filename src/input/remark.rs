//! What the reader says of how it has taken an input.

use crate::{error::excerpt, puzzle::Size, units::counted};
use std::fmt;

/// The most remarks on one input, and the most names that one of them prints.
const MAX_REMARKS: usize = 20;
const NAMES_LISTED: usize = 12;

/// Something that a [`Reader`](crate::Reader) has inferred, or has passed over. It prints as a
/// plain statement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// Lines of bare numbers are taken to hold a board each.
    #[non_exhaustive]
    Lines {
        /// What they hold, as [`Columns`](crate::Columns).
        columns: String,
        /// Of the first board.
        size: Size,
    },
    /// Lines of bare numbers are taken as the rows of boards.
    #[non_exhaustive]
    Grids {
        /// Of the first board.
        size: Size,
    },
    /// Tiles that show no shape, and would fill others too, are taken as a square.
    #[non_exhaustive]
    Square {
        /// That of the first board.
        size: Size,
    },
    /// A gap in a grid is taken as its blank.
    Gap,
    /// A lone number is taken as the number of boards.
    #[non_exhaustive]
    Count {
        /// Its line, from 1.
        line: usize,
        /// The number.
        boards: u64,
    },
    /// The second of two boards is taken as the goal of the first.
    #[non_exhaustive]
    SecondIsGoal {
        /// Where it starts, from 1.
        line: usize,
    },
    /// Some fields are known by other names than their own, or are not known.
    #[non_exhaustive]
    Fields {
        /// Names in the input, each with the field that it is taken for.
        taken: Vec<(String, &'static str)>,
        /// The names of those that are ignored.
        ignored: Vec<String>,
    },
    /// Some text belongs to no record, such as a title.
    #[non_exhaustive]
    IgnoredText {
        /// Its line, from 1.
        line: usize,
        /// Its start, in quotes.
        excerpt: String,
    },
    /// A field that is ignored holds a board, which may be meant as the goal.
    #[non_exhaustive]
    IgnoredBoard {
        /// Its name.
        name: String,
    },
    /// A line that counts from 0 is taken as tiles, though it may number the columns.
    #[non_exhaustive]
    PossibleHeader {
        /// That line, from 1.
        line: usize,
    },
    /// There is more to remark on, and the reader has said enough.
    Further,
}

impl Remark {
    /// Whether another reading is about as likely, so that even a quiet program should show it.
    pub fn is_doubt(&self) -> bool {
        matches!(
            self,
            Remark::IgnoredBoard { .. } | Remark::PossibleHeader { .. }
        )
    }

    pub(super) fn ignored_text(line: usize, text: &str) -> Remark {
        let excerpt = excerpt(text.trim());
        Remark::IgnoredText { line, excerpt }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Remark::Lines { columns, size } => {
                write!(f, "reading each line as {columns} (the first is a {size})")
            }
            Remark::Grids { size } => {
                write!(f, "reading each grid as a board (the first is a {size})")
            }
            Remark::Square { size } => write!(
                f,
                "taking tiles that show no shape as a square (the first is a {size})"
            ),
            Remark::Gap => write!(f, "taking the gap in a grid as its blank"),
            Remark::Count { line, boards } => {
                let boards = counted(*boards, "board");
                write!(f, "taking line {line} to announce {boards}")
            }
            Remark::SecondIsGoal { line } => {
                write!(f, "taking the second board, on line {line}, as the goal")
            }
            Remark::Fields { taken, ignored } => f.write_str(&on_fields(taken, ignored)),
            Remark::IgnoredText { line, excerpt } => {
                write!(f, "ignoring {excerpt} on line {line}")
            }
            Remark::IgnoredBoard { name } => {
                write!(f, "the ignored field {} holds a board", excerpt(name))
            }
            Remark::PossibleHeader { line } => {
                write!(f, "taking line {line} as tiles, though it may be a header")
            }
            Remark::Further => write!(f, "more of the input is ignored in such ways"),
        }
    }
}

/// `taking "depth" as the optimal length; ignoring "nodes", "time"`
fn on_fields(taken: &[(String, &str)], ignored: &[String]) -> String {
    let taking = |(name, field): &(String, &str)| match *field {
        "length" | "expected" => format!("{} as the optimal length", excerpt(name)),
        _ => format!("{} as the {field}", excerpt(name)),
    };
    let mut clauses = Vec::new();
    if !taken.is_empty() {
        clauses.push(format!("taking {}", listed(taken.iter().map(taking))));
    }
    if !ignored.is_empty() {
        let names = ignored.iter().map(|name| excerpt(name));
        clauses.push(format!("ignoring {}", listed(names)));
    }
    clauses.join("; ")
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let unlisted = items.len().saturating_sub(NAMES_LISTED);
    let first: Vec<String> = items.take(NAMES_LISTED).collect();
    match unlisted {
        0 => first.join(", "),
        _ => format!("{} and {unlisted} more", first.join(", ")),
    }
}

/// The remarks on one input, each once.
#[derive(Default)]
pub(super) struct Remarks {
    made: Vec<Remark>,
    /// How many of them have been passed on.
    told: usize,
}

impl Remarks {
    pub fn add(&mut self, remark: Remark) {
        let remark = if self.made.len() < MAX_REMARKS {
            remark
        } else {
            Remark::Further
        };
        if !self.made.contains(&remark) {
            self.made.push(remark);
        }
    }

    /// Those made since the last call.
    pub fn take_new(&mut self) -> &[Remark] {
        let told = std::mem::replace(&mut self.told, self.made.len());
        &self.made[told..]
    }
}
