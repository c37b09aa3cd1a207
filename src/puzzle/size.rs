//! The rectangle, and its cells.

use super::moves::Move;
use crate::error::{Error, Result};
use std::{fmt, str::FromStr};

/// The shortest side. On a single line, tiles cannot pass each other.
const MIN_SIDE: usize = 2;

/// A place on a board, numbered by rows from 0.
///
/// ```text
/// 0 1 2
/// 3 4 5
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    pub(crate) fn new(index: usize) -> Cell {
        Cell(index as u16)
    }

    /// The cell's index in [`Board::tiles`](crate::Board::tiles).
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Rows and columns, each from 2 to [`Size::MAX_SIDE`].
///
/// ```
/// use slidetile::Size;
///
/// assert_eq!("3x4".parse::<Size>()?, Size::new(3, 4)?);
/// assert_eq!("5".parse::<Size>()?.cells(), 25);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    rows: u8,
    columns: u8,
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: usize = u8::MAX as usize;

    /// Checks both sides.
    pub fn new(rows: usize, columns: usize) -> Result<Size> {
        let refuse = |rule| Err(Error::input(format!("{rows}x{columns}: {rule}")));
        if rows.min(columns) < MIN_SIDE {
            return refuse(format!("a side must be at least {MIN_SIDE}"));
        }
        match (rows.try_into(), columns.try_into()) {
            (Ok(rows), Ok(columns)) => Ok(Size { rows, columns }),
            _ => refuse(format!("a side must be at most {}", Size::MAX_SIDE)),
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

    /// The sizes that have so many cells, by ascending rows.
    pub(crate) fn all_with(cells: usize) -> impl Iterator<Item = Size> {
        let tallest = Size::MAX_SIDE.min(cells / MIN_SIDE);
        let heights = (MIN_SIDE..=tallest).filter(move |&rows| cells.is_multiple_of(rows));
        heights.filter_map(move |rows| Size::new(rows, cells / rows).ok())
    }

    #[inline]
    pub(crate) fn longer_side(self) -> usize {
        self.rows().max(self.columns())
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
        // A division of 32 bits is the quicker one.
        let row = cell as u32 / u32::from(self.columns);
        let column = cell as u32 % u32::from(self.columns);
        (row as usize, column as usize)
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub(crate) fn step(self, cell: usize, way: Move) -> Option<usize> {
        let column = || self.locate(cell).1;
        match way {
            Move::Up => cell.checked_sub(self.columns()),
            Move::Left => (column() > 0).then(|| cell - 1),
            Move::Right => (column() + 1 < self.columns()).then_some(cell + 1),
            Move::Down => Some(cell + self.columns()).filter(|&below| below < self.cells()),
        }
    }

    /// The cell next to `cell`, for a move known to stay on the board.
    #[inline(always)]
    pub(crate) fn beside(self, cell: usize, way: Move) -> usize {
        let width = self.columns() as isize;
        let offsets = [-width, -1, 1, width];
        cell.wrapping_add_signed(offsets[way as usize])
    }

    /// The legal moves of a blank on `cell`, each with the cell that it leads to.
    #[inline]
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = (Move, usize)> {
        Move::ALL
            .into_iter()
            .filter_map(move |way| Some((way, self.step(cell, way)?)))
    }

    /// The cells from the one next to `cell` to the edge of the board.
    pub(crate) fn ray(self, cell: usize, way: Move) -> impl Iterator<Item = usize> {
        let onward = move |&cell: &usize| self.step(cell, way);
        std::iter::successors(onward(&cell), onward)
    }

    /// Rows apart plus columns apart.
    #[inline]
    pub(crate) fn distance(self, from: usize, to: usize) -> usize {
        let (from_row, from_column) = self.locate(from);
        let (to_row, to_column) = self.locate(to);
        from_row.abs_diff(to_row) + from_column.abs_diff(to_column)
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
