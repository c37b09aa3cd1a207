//! Goals, named or given as a board.

use super::{Board, Move, Size};
use crate::error::{Error, Result};
use std::fmt;

/// The arrangement to reach. Parses from `last`, `first`, `spiral` or a board.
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
    pub(crate) const NAMED: [Goal; 3] = [Goal::Last, Goal::First, Goal::Spiral];

    /// The goal as a board of `size`. Fails if the goal is a board of another size.
    pub fn board(&self, size: Size) -> Result<Board> {
        let cells = size.cells();
        match self {
            Goal::Last => Ok(Board::from_permutation(size, (1..cells).chain([0]))),
            Goal::First => Ok(Board::from_permutation(size, 0..cells)),
            Goal::Spiral => Ok(spiral(size)),
            Goal::Board(board) if board.size() == size => Ok(board.clone()),
            Goal::Board(board) => Err(Error::input(format!(
                "the board is {size} but the goal is {}",
                board.size()
            ))),
        }
    }

    /// The goal that `board` is, by name if it has one.
    pub fn of(board: &Board) -> Goal {
        let named = Goal::NAMED
            .into_iter()
            .find(|goal| goal.board(board.size()).is_ok_and(|named| named == *board));
        named.unwrap_or_else(|| Goal::Board(board.clone()))
    }

    /// The size that the goal fixes, if it does.
    pub fn size(&self) -> Option<Size> {
        if let Goal::Board(board) = self {
            Some(board.size())
        } else {
            None
        }
    }
}

fn spiral(size: Size) -> Board {
    let mut numbers = vec![0; size.cells()];
    let mut ways = [Move::Right, Move::Down, Move::Left, Move::Up]
        .into_iter()
        .cycle()
        .peekable();
    let mut cell = 0;
    for number in 1..size.cells() {
        numbers[cell] = number;
        while let Some(&way) = ways.peek() {
            if let Some(next) = size.step(cell, way).filter(|&next| numbers[next] == 0) {
                cell = next;
                break;
            }
            ways.next();
        }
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
