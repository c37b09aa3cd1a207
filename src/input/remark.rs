//! What the reader says of how it has taken an input.

use crate::{error::excerpt, puzzle::Size};
use std::fmt;

/// The most remarks on one input.
const MAX_REMARKS: usize = 20;

/// Something that a [`Reader`](crate::Reader) has inferred or ignored. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The topic, so that a program can say which of its options would change the reading.
    pub topic: Topic,
    text: String,
}

/// The topic of a [`Remark`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Which numbers of a line are its board, and what size that has.
    Lines,
    /// Each grid is a board of its own, and not the goal of the one before.
    Grids,
    /// A line holds several boards, none of which is a goal.
    SeveralOnLine,
    /// Tiles that show no shape are a square.
    Square,
    /// This size, above tiles that show no rows, has its rows first.
    Sides(Size),
    /// The meanings of the fields of CSV or JSON.
    Fields,
    /// The ignored field of this name holds a board. The name is empty for ignored columns.
    IgnoredBoard(String),
    /// This line counts from 0. It is taken as tiles, though it may number the columns.
    PossibleHeader(usize),
    /// The text is not UTF-8, so an id that is not ASCII may be garbled.
    Encoding,
    /// Something that no option changes: a title, a count, or which cell is the blank.
    Other,
}

impl Remark {
    /// Whether another reading is about as likely, so that even a quiet program should show it.
    pub fn is_doubt(&self) -> bool {
        use Topic::{Encoding, IgnoredBoard, PossibleHeader, SeveralOnLine};
        let may_hide_board = matches!(self.topic, IgnoredBoard(_) | PossibleHeader(_));
        may_hide_board || matches!(self.topic, SeveralOnLine | Encoding)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The remarks on one input, each once.
#[derive(Default)]
pub(super) struct Remarks<'a> {
    pub made: Vec<Remark>,
    pub listener: Option<Listener<'a>>,
}

type Listener<'a> = Box<dyn FnMut(&Remark) + Send + 'a>;

impl Remarks<'_> {
    pub fn add(&mut self, topic: Topic, text: impl Into<String>) {
        let text = text.into();
        let mut remark = Remark { topic, text };
        if self.made.len() >= MAX_REMARKS && !remark.is_doubt() {
            remark.topic = Topic::Other;
            remark.text = "more of the input is ignored in such ways".into();
        }
        if self.made.len() < 2 * MAX_REMARKS && !self.made.contains(&remark) {
            self.listener.iter_mut().for_each(|tell| tell(&remark));
            self.made.push(remark);
        }
    }

    pub fn ignore(&mut self, line: usize, text: &str) {
        let text = excerpt(text.trim());
        self.add(Topic::Other, format!("ignoring {text} on line {line}"));
    }
}
