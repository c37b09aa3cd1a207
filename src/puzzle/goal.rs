//! Goals, named or given as a board.

use super::{board::Board, moves::Move, size::Size};
use crate::error::Result;
use std::fmt;

/// The arrangement to reach. Parses from `last`, `first`, `spiral` or a board.
///
/// ```text
/// Last      First     Spiral
/// 1 2 3     _ 1 2     1 2 3
/// 4 5 6     3 4 5     8 _ 4
/// 7 8 _     6 7 8     7 6 5
/// ```
///
/// ```
/// use slidetile::Goal;
///
/// let board = "spiral".parse::<Goal>()?.board("3x3".parse()?)?;
/// assert_eq!(board.to_string(), "1 2 3/8 0 4/7 6 5");
/// assert_eq!(Goal::of(&board), Goal::Spiral);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `1 2 ... 0`, as the puzzle is sold.
    #[default]
    Last,
    /// `0 1 2 ...`, as in research papers.
    First,
    /// Clockwise from the first cell inwards, ending on the blank.
    Spiral,
    /// Any board.
    Board(Board),
}

impl Goal {
    /// The goals that have names, and suit every size.
    pub const NAMED: &[Goal] = &[Goal::Last, Goal::First, Goal::Spiral];

    /// The goal as a board of `size`. Fails if the goal is a board of another size.
    pub fn board(&self, size: Size) -> Result<Board> {
        let cells = size.cells();
        match self {
            Goal::Last => Ok(Board::from_permutation(size, (1..cells).chain([0]))),
            Goal::First => Ok(Board::from_permutation(size, 0..cells)),
            Goal::Spiral => Ok(spiral(size)),
            Goal::Board(board) => {
                board.check_is_goal_for(size)?;
                Ok(board.clone())
            }
        }
    }

    /// The goal that `board` is, by name if it has one.
    pub fn of(board: &Board) -> Goal {
        let is_board = |goal: &&Goal| goal.board(board.size()).is_ok_and(|named| named == *board);
        match Goal::NAMED.iter().find(is_board) {
            Some(named) => named.clone(),
            None => Goal::Board(board.clone()),
        }
    }

    /// The size that the goal fixes, if it does.
    pub fn size(&self) -> Option<Size> {
        match self {
            Goal::Board(board) => Some(board.size()),
            _ => None,
        }
    }
}

fn spiral(size: Size) -> Board {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut numbers = vec![0; size.cells()];
    let mut turns = 0;
    let mut cell = 0;
    for number in 1..size.cells() {
        numbers[cell] = number;
        cell = loop {
            match size.step(cell, CLOCKWISE[turns % CLOCKWISE.len()]) {
                Some(ahead) if numbers[ahead] == 0 => break ahead,
                _ => turns += 1,
            }
        };
    }
    Board::from_permutation(size, numbers.into_iter())
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Goal::Last => f.write_str("last"),
            Goal::First => f.write_str("first"),
            Goal::Spiral => f.write_str("spiral"),
            Goal::Board(board) => write!(f, "{board}"),
        }
    }
}
