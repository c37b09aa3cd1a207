//! The rectangle, and its cells.

use super::Move;
use crate::error::{Error, Result};
use std::{fmt, str::FromStr};

/// A place on a board, numbered by rows from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(crate) u16);

impl Cell {
    /// The cell's index in [`Board::tiles`](super::Board::tiles).
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Rows and columns, each from 2 to [`Size::MAX_SIDE`]. Parses from `3x4`, or from `4` for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    rows: u8,
    columns: u8,
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: usize = 255;

    /// Checks both sides.
    pub fn new(rows: usize, columns: usize) -> Result<Size> {
        match (u8::try_from(rows), u8::try_from(columns)) {
            (Ok(rows @ 2..), Ok(columns @ 2..)) => Ok(Size { rows, columns }),
            _ if rows.min(columns) < 2 => Err(Error::input(format!(
                "{rows}x{columns}: a side must be at least 2"
            ))),
            _ => Err(Error::input(format!(
                "{rows}x{columns}: a side must be at most {}",
                Size::MAX_SIDE
            ))),
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The number of cells, the blank's included.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    pub(crate) fn transposed(self) -> Size {
        Size {
            rows: self.columns,
            columns: self.rows,
        }
    }

    /// The row and the column of a cell.
    #[inline]
    pub(crate) fn locate(self, cell: usize) -> (usize, usize) {
        (
            (cell as u32 / u32::from(self.columns)) as usize,
            (cell as u32 % u32::from(self.columns)) as usize,
        )
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub(crate) fn step(self, cell: usize, way: Move) -> Option<usize> {
        match way {
            Move::Up => cell.checked_sub(self.columns()),
            Move::Left => (self.locate(cell).1 > 0).then(|| cell - 1),
            Move::Right => (self.locate(cell).1 + 1 < self.columns()).then_some(cell + 1),
            Move::Down => Some(cell + self.columns()).filter(|&below| below < self.cells()),
        }
    }

    /// The cell next to `cell`, for a move known to stay on the board.
    #[inline(always)]
    pub(crate) fn beside(self, cell: usize, way: Move) -> usize {
        cell.wrapping_add(
            [self.columns().wrapping_neg(), usize::MAX, 1, self.columns()][way as usize],
        )
    }

    #[inline]
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        Move::ALL
            .into_iter()
            .filter_map(move |way| Some((way, self.step(cell, way)?)))
    }

    /// Rows apart plus columns apart.
    #[inline]
    pub(crate) fn distance(self, from: usize, to: usize) -> usize {
        let (from, to) = (self.locate(from), self.locate(to));
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    /// The cell's colour on a chessboard: 0 for the first cell's, else 1.
    #[inline]
    pub(crate) fn colour(self, cell: usize) -> usize {
        self.distance(0, cell) % 2
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), columns.trim().parse()) {
            (Ok(rows), Ok(columns)) => Size::new(rows, columns),
            _ => Err(Error::input(format!(
                "{text:?} is not a size: write ROWSxCOLUMNS, such as 4x4"
            ))),
        }
    }
}
