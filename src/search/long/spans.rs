//! Names the parts of an iteration, in a way that depends on no table, view or pruner.
//!
//! Sort all move sequences of the bound's length as words. A subtree is then a run of them: those
//! with one prefix. A **span** is any run, from one **mark** up to another.
//!
//! Of the shortest solutions, every pruner spares the one that sorts first, and no view prunes a
//! solution. So a span that was searched in vain lacks that solution, whatever route searched it,
//! and spans of different routes from one end add up to a proof.

use super::super::move_string::MoveString;
use crate::puzzle::Move;
use serde::{Deserialize, Serialize};

/// A place among the sorted sequences.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Mark {
    /// Before all that begin with these moves.
    Before(MoveString),
    End,
}

impl Mark {
    pub const START: Mark = Mark::Before(MoveString(Vec::new()));
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Span {
    pub from: Mark,
    pub to: Mark,
}

impl Span {
    /// Whether it is sure to have all the sequences that begin with `prefix`.
    fn covers(&self, prefix: &[Move]) -> bool {
        let starts_before = match &self.from {
            Mark::Before(from) => **from <= *prefix,
            Mark::End => false,
        };
        let ends_after = match &self.to {
            Mark::Before(to) => **to > *prefix && !to.starts_with(prefix),
            Mark::End => true,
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn covers(&self, prefix: &[Move]) -> bool {
        self.0.iter().any(|span| span.covers(prefix))
    }

    /// Whether they cover the whole iteration.
    pub fn is_whole(&self) -> bool {
        self.covers(&[])
    }
}
