//! A legal arrangement of tiles.

use super::{Cell, Move, Position, Size};
use crate::error::{Error, Result};
use std::fmt;

/// A tile's number; 0 is the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(pub(crate) u16);

impl Tile {
    /// The empty cell.
    pub const BLANK: Tile = Tile(0);

    /// The number on the tile.
    #[inline]
    pub fn number(self) -> usize {
        self.0.into()
    }
}

/// Every tile exactly once on a rectangle. Prints with `/` between rows, and parses from that and from most other
/// ways to write a board.
///
/// ```
/// use slidetile::{Board, Move};
///
/// let board: Board = "[[1, 2, 3], [4, 0, 5], [7, 8, 6]]".parse()?;
/// assert_eq!(board.play(&[Move::Right, Move::Down])?.to_string(), "1 2 3/4 5 6/7 8 0");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Box<[Tile]>,
    blank: Cell,
}

impl Board {
    /// Takes the tiles by rows, with 0 for the blank.
    pub fn new(size: Size, numbers: &[usize]) -> Result<Board> {
        let cells = size.cells();
        if numbers.len() != cells {
            return Err(Error::input(format!(
                "a {size} board has {cells} cells, but there are {}",
                numbers.len()
            )));
        }
        let mut times = vec![0u32; cells];
        numbers
            .iter()
            .filter(|&&number| number < cells)
            .for_each(|&number| times[number] += 1);
        if !times.contains(&0) {
            return Ok(Board::from_permutation(size, numbers.iter().copied()));
        }
        let too_large = format!("too large for a {size} board");
        let faults = [
            describe(
                numbers.iter().copied().filter(|&number| number >= cells),
                &too_large,
            ),
            describe((0..cells).filter(|&number| times[number] > 1), "repeated"),
            describe((0..cells).filter(|&number| times[number] == 0), "missing"),
        ];
        Err(Error::input(
            faults
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" and "),
        ))
    }

    /// Takes numbers that are known to be each of `0..cells` once.
    pub(crate) fn from_permutation(size: Size, numbers: impl Iterator<Item = usize>) -> Board {
        let tiles: Box<[Tile]> = numbers.map(|number| Tile(number as u16)).collect();
        let blank = tiles
            .iter()
            .position(|&tile| tile == Tile::BLANK)
            .expect("a permutation holds 0");
        Board {
            size,
            tiles,
            blank: Cell(blank as u16),
        }
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles by rows.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Where the blank is.
    pub fn blank(&self) -> Cell {
        self.blank
    }

    /// The board after one move, unless that takes the blank off the edge.
    pub fn moved(&self, way: Move) -> Option<Board> {
        let mut board = self.clone();
        board.slide(way).then_some(board)
    }

    /// The board after all of `moves`. The error names the first illegal one.
    pub fn play(&self, moves: &[Move]) -> Result<Board> {
        let mut board = self.clone();
        match moves.iter().position(|&way| !board.slide(way)) {
            None => Ok(board),
            Some(index) => {
                let edge = ["top", "left", "right", "bottom"][moves[index] as usize];
                Err(Error::input(format!(
                    "move {} is illegal: it takes the blank off the {edge} edge",
                    index + 1
                )))
            }
        }
    }

    /// Whether some moves lead to `goal`. They do for half of all boards of its size.
    pub fn can_reach(&self, goal: &Board) -> bool {
        self.size == goal.size && Position::new(self, goal).is_solvable()
    }

    pub(crate) fn check_goal(&self, goal: &Board) -> Result<()> {
        if self.size == goal.size {
            return Ok(());
        }
        Err(Error::input(format!(
            "the board is {} but the goal is {}",
            self.size, goal.size
        )))
    }

    /// Makes a move if it is legal.
    pub(crate) fn slide(&mut self, way: Move) -> bool {
        let Some(next) = self.size.step(self.blank.index(), way) else {
            return false;
        };
        self.tiles.swap(self.blank.index(), next);
        self.blank = Cell(next as u16);
        true
    }
}

/// `4 is repeated`, or `1, 2, 3 and 7 more are missing`.
fn describe(numbers: impl Iterator<Item = usize>, fault: &str) -> Option<String> {
    let numbers: Vec<usize> = numbers.collect();
    let name = |&number: &usize| {
        if number == 0 {
            "0 (the blank)".into()
        } else {
            number.to_string()
        }
    };
    let shown = numbers
        .iter()
        .take(5)
        .map(name)
        .collect::<Vec<_>>()
        .join(", ");
    match numbers.len() {
        0 => None,
        1 => Some(format!("{shown} is {fault}")),
        2..=5 => Some(format!("{shown} are {fault}")),
        count => Some(format!("{shown} and {} more are {fault}", count - 5)),
    }
}

/// One line with `/` between rows; with `{:#}`, an aligned grid.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (between_rows, width) = if f.alternate() {
            ("\n", (self.tiles.len() - 1).ilog10() as usize + 1)
        } else {
            ("/", 0)
        };
        for (row, tiles) in self.tiles.chunks(self.size.columns()).enumerate() {
            for (column, tile) in tiles.iter().enumerate() {
                f.write_str(if column > 0 {
                    " "
                } else {
                    ["", between_rows][row.min(1)]
                })?;
                write!(f, "{:width$}", tile.0)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Board({self})")
    }
}
