//! Sequences of moves as text.

use super::text::excerpt;
use crate::{
    error::{Error, Result},
    puzzle::Move,
};
use std::{fmt::Write, str::FromStr};

/// The most moves in one sequence, once its runs are written out.
const MAX_MOVES: usize = 1 << 27;

/// Whose way a move's letter names.
///
/// ```
/// use slidetile::Notation;
///
/// let moves = Notation::Blank.read("Right, Right, Down")?;
/// assert_eq!(Notation::Blank.write(&moves), "RRD");
/// assert_eq!(Notation::Tile.write_runs(&moves), "L2U");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The blank's.
    #[default]
    Blank,
    /// The sliding tile's, as speed-sliders write.
    Tile,
}

impl Notation {
    /// The name in options and results.
    pub fn name(self) -> &'static str {
        ["blank", "tile"][self as usize]
    }

    /// The move that a letter stands for, or the letter for a move: the mapping is its own inverse.
    pub fn translate(self, way: Move) -> Move {
        if self == Notation::Tile {
            way.opposite()
        } else {
            way
        }
    }

    /// A letter for each move.
    pub fn write(self, moves: &[Move]) -> String {
        moves
            .iter()
            .map(|&way| self.translate(way).letter())
            .collect()
    }

    /// A letter for each run of moves, with its length if that is more than one.
    pub fn write_runs(self, moves: &[Move]) -> String {
        let mut text = String::new();
        for run in moves.chunk_by(Move::eq) {
            text.push(self.translate(run[0]).letter());
            if run.len() > 1 {
                write!(text, "{}", run.len()).ok();
            }
        }
        text
    }

    /// Reads letters or words in either case, each perhaps followed by a count, with any separators.
    pub fn read(self, text: &str) -> Result<Vec<Move>> {
        let is_separator = |letter: char| letter.is_whitespace() || ",;.->[]()\"'".contains(letter);
        let (mut moves, mut rest) = (Vec::new(), text.trim_start_matches(is_separator));
        while !rest.is_empty() {
            let starts_with = |name: &str| {
                rest.get(..name.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(name))
            };
            let Some(way) = Move::ALL
                .into_iter()
                .find(|way| starts_with(&way.word()[..1]))
            else {
                let (number, rest) = (moves.len() + 1, excerpt(rest));
                return Err(Error::input(format!(
                    "move {number} cannot be read at {rest}: write U, D, L or R, each perhaps with a count"
                )));
            };
            rest = &rest[if starts_with(way.word()) {
                way.word().len()
            } else {
                1
            }..];
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let count = if digits == 0 {
                1
            } else {
                rest[..digits].parse().unwrap_or(usize::MAX)
            };
            if count > MAX_MOVES - moves.len() || moves.try_reserve(count).is_err() {
                return Err(Error::input(format!(
                    "there are too many moves: the limit is {MAX_MOVES}"
                )));
            }
            moves.extend(std::iter::repeat_n(self.translate(way), count));
            rest = rest[digits..].trim_start_matches(is_separator);
        }
        Ok(moves)
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Notation> {
        let found = [Notation::Blank, Notation::Tile]
            .into_iter()
            .find(|notation| notation.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            Error::input(format!(
                "the notation {} is neither blank nor tile",
                excerpt(text)
            ))
        })
    }
}
