//! A single move.

use crate::{
    choice,
    error::{Error, Result},
};
use std::str::FromStr;

/// The way the blank goes. The tile that slides goes the [opposite](Move::opposite) way.
///
/// A move parses from its letter or its word, in any case.
///
/// ```
/// use slidetile::Move;
///
/// assert_eq!("u".parse::<Move>()?, Move::Up);
/// assert_eq!("Left".parse::<Move>()?.opposite().letter(), 'R');
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
pub enum Move {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
}

impl Move {
    /// The four moves, in the order that searches try them.
    pub const ALL: [Move; 4] = [Move::Up, Move::Left, Move::Right, Move::Down];

    /// The moves in the order `UDLR`, in which results list best moves.
    pub const IN_LETTER_ORDER: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

    /// The bits of a move's number. Inverting both gives the opposite move, and inverting the low
    /// one gives the move on the transposed board.
    pub(crate) const BITS: u32 = 2;
    pub(crate) const MASK: usize = (1 << Move::BITS) - 1;

    /// The move that undoes this one.
    #[inline]
    #[must_use]
    pub fn opposite(self) -> Move {
        Move::from_bits(Move::MASK - self as usize)
    }

    /// `U`, `L`, `R` or `D`.
    pub fn letter(self) -> char {
        match self {
            Move::Up => 'U',
            Move::Left => 'L',
            Move::Right => 'R',
            Move::Down => 'D',
        }
    }

    /// `Up`, `Left`, `Right` or `Down`.
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// The edge of the board that the move leads to.
    pub(super) fn edge(self) -> &'static str {
        match self {
            Move::Up => "top",
            Move::Left => "left",
            Move::Right => "right",
            Move::Down => "bottom",
        }
    }

    #[inline(always)]
    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Move::Up | Move::Down)
    }

    /// The same move, once rows and columns are exchanged.
    pub(crate) fn transposed(self) -> Move {
        Move::from_bits(self as usize ^ 1)
    }

    /// The move whose number is in the low bits.
    #[inline(always)]
    pub(crate) fn from_bits(bits: usize) -> Move {
        Move::ALL[bits & Move::MASK]
    }

    /// Turns a path into the one that walks it backwards.
    pub fn retrace(path: &mut [Move]) {
        path.reverse();
        for way in path {
            *way = way.opposite();
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move> {
        let is_letter = |way: &Move| text.eq_ignore_ascii_case(&way.word()[..1]);
        match Move::ALL.into_iter().find(is_letter) {
            Some(way) => Ok(way),
            None => choice::parse("move", &Move::ALL, text),
        }
    }
}
