//! Sequences of moves as text: as letters, or as the numbers of the tiles that slide.

use super::{board::Board, moves::Move, size::Size};
use crate::{
    choice,
    error::{Detail, Error, ErrorKind, Result, excerpt},
    units,
};
use std::{
    fmt::{self, Write},
    str::FromStr,
};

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

/// The copies of a text of moves that are in memory while its row is written.
const TEXT_COPIES: usize = 2;

/// How moves are written. Numbers mean something only beside the board that the moves start from.
///
/// ```
/// use slidetile::{Board, Move, MoveStyle, Notation};
///
/// let board: Board = "1 2 3/4 0 5/7 8 6".parse()?;
/// let moves = MoveStyle::Numbers.read(&board, "5 6")?;
/// assert_eq!(moves, [Move::Right, Move::Down]);
/// assert_eq!(MoveStyle::Letters(Notation::Tile).write(&board, &moves)?, "LU");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveStyle {
    /// A move is the letter of a way.
    Letters(Notation),
    /// A move is the number of the tile that slides.
    Numbers,
}

impl MoveStyle {
    /// Every style.
    pub const ALL: &[MoveStyle] = &[
        Self::Letters(Notation::Blank),
        Self::Letters(Notation::Tile),
        Self::Numbers,
    ];

    /// The name in options and results, which it prints as and parses from: `number`, or that of
    /// the notation.
    pub fn name(self) -> &'static str {
        match self {
            MoveStyle::Letters(notation) => notation.name(),
            MoveStyle::Numbers => "number",
        }
    }

    /// The notation of its letters, if it has any.
    pub fn notation(self) -> Option<Notation> {
        match self {
            MoveStyle::Letters(notation) => Some(notation),
            MoveStyle::Numbers => None,
        }
    }

    /// The `moves` from `start`. Numbers have spaces between them, and an illegal move has none.
    pub fn write(self, start: &Board, moves: &[Move]) -> Result<String> {
        if let MoveStyle::Letters(notation) = self {
            return Ok(notation.write(moves));
        }
        start.play(moves)?;
        let mut board = start.clone();
        let mut buffer = itoa::Buffer::new();
        let mut text = String::new();
        for &way in moves {
            let entered = board.blank().index();
            board.slide(way);
            text.push_str(buffer.format(board.tiles()[entered].number()));
            text.push(' ');
        }
        text.pop();
        Ok(text)
    }

    /// Fails unless a row with so many `moves` on a board of `size` can be written within `memory`
    /// bytes, and read back.
    pub fn check_fits(self, size: Size, moves: usize, memory: u64) -> Result<()> {
        if moves > MAX_MOVES {
            return Err(too_many_moves());
        }
        let bytes_per_move = match self {
            MoveStyle::Letters(_) => 1,
            MoveStyle::Numbers => format!("{} ", size.cells() - 1).len(),
        };
        let needed = (moves * (size_of::<Move>() + TEXT_COPIES * bytes_per_move)) as u64;
        if needed <= memory {
            return Ok(());
        }
        let fault = format!(
            "writing {} takes {}, which is over the memory limit of {}",
            units::counted(moves as u64, "move"),
            units::bytes(needed),
            units::bytes(memory)
        );
        Err(Error::new(ErrorKind::Limit, fault))
    }

    /// Reads moves from `start`, with any separators. It is an error if a number's tile is not
    /// beside the blank.
    pub fn read(self, start: &Board, text: &str) -> Result<Vec<Move>> {
        if let MoveStyle::Letters(notation) = self {
            return notation.read(text);
        }
        let mut board = start.clone();
        let mut moves = Vec::new();
        let words = text.split(is_between_moves).filter(|word| !word.is_empty());
        for (number, word) in (1..).zip(words) {
            let Ok(tile) = word.parse() else {
                let word = excerpt(word);
                let fault =
                    format!("move {number} cannot be read at {word}: write a tile's number");
                return Err(Error::input(fault));
            };
            if number > MAX_MOVES {
                return Err(too_many_moves());
            }
            let way = way_to(&board, tile).ok_or(Detail::TileNotBeside { number, tile })?;
            board.slide(way);
            moves.push(way);
        }
        Ok(moves)
    }
}

/// The move that slides the tile with this `number`.
fn way_to(board: &Board, number: usize) -> Option<Move> {
    let mut neighbours = board.size().neighbours(board.blank().index());
    let (way, _) = neighbours.find(|&(_, cell)| board.tiles()[cell].number() == number)?;
    Some(way)
}

impl Default for MoveStyle {
    fn default() -> MoveStyle {
        Notation::default().into()
    }
}

impl From<Notation> for MoveStyle {
    fn from(notation: Notation) -> MoveStyle {
        MoveStyle::Letters(notation)
    }
}

impl From<MoveStyle> for &'static str {
    fn from(style: MoveStyle) -> &'static str {
        style.name()
    }
}

impl fmt::Display for MoveStyle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for MoveStyle {
    type Err = Error;

    fn from_str(text: &str) -> Result<MoveStyle> {
        choice::parse("notation", MoveStyle::ALL, text)
    }
}
