//! Names the parts of an iteration, in a way that depends on no table, view or pruner.
//!
//! Sort all paths of the bound's length as words. A subtree is then a range of them: those with one
//! prefix. A span is any such range.
//!
//! Of the shortest solutions, every pruner keeps the one that sorts first, and no heuristic prunes
//! a solution. So a span without a result lacks that solution, whatever tables it was searched
//! with, and the spans of different runs from one end add up to a proof.

use crate::{error::Error, puzzle::Move};
use serde::{Deserialize, Serialize};

/// The base in which a multi-tile step is one digit.
const DIGIT_BASE: u32 = 10;

/// Leads from a node to one of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Move(Move),
    /// In the multi-tile metric: the axis of the last push, and then each row or column.
    Number(u8),
}

/// The path from the root to a subtree. It is stored as a letter or digit for each step.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Prefix(pub Vec<Step>);

impl Prefix {
    pub fn of_moves(moves: &[Move]) -> Prefix {
        Prefix(moves.iter().copied().map(Step::Move).collect())
    }

    pub fn of_numbers(numbers: &[u8]) -> Prefix {
        Prefix(numbers.iter().copied().map(Step::Number).collect())
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.0.iter().filter_map(|&step| match step {
            Step::Move(way) => Some(way),
            Step::Number(_) => None,
        })
    }

    pub fn numbers(&self) -> impl Iterator<Item = u8> {
        self.0.iter().filter_map(|&step| match step {
            Step::Move(_) => None,
            Step::Number(number) => Some(number),
        })
    }
}

impl From<Prefix> for String {
    fn from(prefix: Prefix) -> String {
        let character = |step| match step {
            Step::Move(way) => way.letter(),
            Step::Number(number) => char::from(b'0' + number),
        };
        prefix.0.into_iter().map(character).collect()
    }
}

impl TryFrom<String> for Prefix {
    type Error = Error;

    fn try_from(text: String) -> Result<Prefix, Error> {
        let step = |character: char| match character.to_digit(DIGIT_BASE) {
            Some(digit) => Ok(Step::Number(digit as u8)),
            None => character.to_string().parse().map(Step::Move),
        };
        text.chars().map(step).collect::<Result<_, _>>().map(Prefix)
    }
}

/// A place among the sorted paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Boundary {
    /// Before all paths that begin with this prefix.
    Before(Prefix),
    End,
}

impl Boundary {
    pub const START: Boundary = Boundary::Before(Prefix(Vec::new()));
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub from: Boundary,
    pub to: Boundary,
}

impl Span {
    pub const WHOLE: Span = Span {
        from: Boundary::START,
        to: Boundary::End,
    };

    /// Whether the span is sure to have all paths that begin with `prefix`.
    fn covers(&self, prefix: &Prefix) -> bool {
        let starts_before = match &self.from {
            Boundary::Before(from) => from <= prefix,
            Boundary::End => false,
        };
        let ends_after = match &self.to {
            Boundary::Before(to) => to > prefix && !to.0.starts_with(&prefix.0),
            Boundary::End => true,
        };
        starts_before && ends_after
    }
}

/// Spans in order, with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Spans(Vec<Span>);

impl Spans {
    pub fn add(&mut self, span: Span) {
        self.0.push(span);
        self.0.sort_by(|one, other| one.from.cmp(&other.from));
        self.0.dedup_by(|later, earlier| {
            let touches = later.from <= earlier.to;
            if touches && later.to > earlier.to {
                earlier.to = later.to.clone();
            }
            touches
        });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn covers(&self, prefix: &Prefix) -> bool {
        self.0.iter().any(|span| span.covers(prefix))
    }

    /// Whether they cover the whole iteration.
    pub fn is_whole(&self) -> bool {
        self.covers(&Prefix::default())
    }
}
