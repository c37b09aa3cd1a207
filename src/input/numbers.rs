//! One line of plain text: its numbers, its rows, and any name before them.

use crate::{
    error::{Error, excerpt},
    puzzle::Size,
};

/// An id and a length.
pub(super) const MARGINS: usize = 2;
pub(super) const MAX_NUMBERS: usize = Size::MAX_SIDE * Size::MAX_SIDE + MARGINS;
/// An id, a board in one token, and a length.
pub(super) const MOST_TOKENS_WITH_COMPACT: usize = 3;

/// Whether a line shows which of its numbers are the board.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Extent {
    /// It does not: the first may be an id, and the last a length.
    #[default]
    Open,
    /// The values are the board's alone, and this is the length after them.
    Closed { length: Option<usize> },
}

impl Extent {
    pub const BOARD_ALONE: Extent = Extent::Closed { length: None };
}

/// The numbers of a line.
#[derive(Clone, Default)]
pub(super) struct Numbers {
    /// Text before the numbers.
    pub name: Option<String>,
    pub values: Vec<usize>,
    /// The first value as it was written, in case it is an id.
    pub first: String,
    /// How many values come before each break between rows.
    pub breaks: Vec<usize>,
    /// From a tag such as `(3x3)`, or from the name.
    pub size: Option<Size>,
    pub extent: Extent,
}

impl Numbers {
    /// Whether it is bare numbers, which may be a board or a row of one.
    pub fn is_flat(&self) -> bool {
        self.breaks.is_empty() && self.extent == Extent::Open && self.size.is_none()
    }
}

pub(super) fn not_a_tile(text: &str) -> Error {
    Error::input(format!("{} is not a tile's number", excerpt(text)))
}

pub(super) fn not_a_board(text: &str) -> Error {
    Error::input(format!("{} is not a board", excerpt(text)))
}
