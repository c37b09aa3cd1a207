//! Sequences of moves as text.

use super::moves::Move;
use crate::{
    choice,
    error::{Error, Result, excerpt},
};
use std::{fmt::Write, str::FromStr};

/// The most moves in one sequence, once its runs are written out.
pub(super) const MAX_MOVES: usize = 1 << 27;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Notation {
    /// The blank's.
    #[default]
    Blank,
    /// The sliding tile's, as speed-sliders write.
    Tile,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Notation] = &[Self::Blank, Self::Tile];

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The move that a letter stands for, or the letter for a move: the mapping is its own inverse.
    pub fn translate(self, way: Move) -> Move {
        match self {
            Notation::Blank => way,
            Notation::Tile => way.opposite(),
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

    /// Reads letters or words in either case, each perhaps followed by a count, with any
    /// separators.
    pub fn read(self, text: &str) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        let mut rest = text.trim_start_matches(is_between_moves);
        while !rest.is_empty() {
            let Some((way, after_move)) = split_off_move(rest) else {
                return Err(Error::input(format!(
                    "move {} cannot be read at {}: write U, D, L or R, each perhaps with a count",
                    moves.len() + 1,
                    excerpt(rest)
                )));
            };
            let (count, after_count) = split_off_count(after_move);
            if count > MAX_MOVES - moves.len() || moves.try_reserve(count).is_err() {
                return Err(too_many_moves());
            }
            moves.extend(std::iter::repeat_n(self.translate(way), count));
            rest = after_count.trim_start_matches(is_between_moves);
        }
        Ok(moves)
    }
}

pub(super) fn is_between_moves(letter: char) -> bool {
    letter.is_whitespace() || ",;.->[]()\"'".contains(letter)
}

pub(super) fn too_many_moves() -> Error {
    Error::input(format!(
        "there are too many moves: the limit is {MAX_MOVES}"
    ))
}

/// The move whose word or letter `text` starts with, and the rest.
fn split_off_move(text: &str) -> Option<(Move, &str)> {
    let after = |name: &str| {
        let (start, rest) = text.split_at_checked(name.len())?;
        start.eq_ignore_ascii_case(name).then_some(rest)
    };
    Move::ALL.into_iter().find_map(|way| {
        let after_letter = after(&way.word()[..1])?;
        Some((way, after(way.word()).unwrap_or(after_letter)))
    })
}

/// The number that `text` starts with, or else 1, and the rest.
fn split_off_count(text: &str) -> (usize, &str) {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    match text.split_at(length) {
        ("", rest) => (1, rest),
        (digits, rest) => (digits.parse().unwrap_or(usize::MAX), rest),
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Notation> {
        choice::parse("notation", Notation::ALL, text)
    }
}
