//! What a table is a table of.

use crate::{
    puzzle::{Cell, Size, Symmetry},
    rank::{CellMasks, Classes, MAX_CELLS, MAX_TILES, Orders, members},
};
use std::fmt;

/// The home cells of a group of tiles, and of the blank. Tile names play no part, so one table
/// serves every goal.
///
/// It prints as a grid with `/` between rows, `x` for the tiles' homes and `0` for the blank's:
/// `xxx0/xxxx/..../....`. The table's own board may be the user's board turned or reflected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub(super) size: Size,
    pub(super) cells: u32,
    /// The lowest cell of the free region that holds the blank's home. All homes in a region have
    /// the same table.
    pub(super) blank: u32,
}

impl Pattern {
    /// Checks a pattern that was read from a file.
    pub(super) fn new(size: Size, cells: u32, blank: u32) -> Option<Pattern> {
        let pattern = Pattern { size, cells, blank };
        let is_sound = size.cells() <= MAX_CELLS
            && cells >> size.cells() == 0
            && (1..=MAX_TILES).contains(&pattern.tiles())
            && (blank as usize) < size.cells()
            && !pattern.has_home(blank as usize);
        is_sound.then_some(pattern)
    }

    /// The pattern of the tiles on `cells`, once a board has been turned by `symmetry`.
    pub(super) fn turned(size: Size, cells: u32, home: usize, symmetry: Symmetry) -> Pattern {
        let region = CellMasks::new(size).region(cells, home as u32);
        Pattern {
            size: symmetry.size(size),
            cells: symmetry.cells(size, cells),
            blank: symmetry.cells(size, region).trailing_zeros(),
        }
    }

    /// The size of the table's own board.
    pub fn size(self) -> Size {
        self.size
    }

    /// The number of tiles.
    pub fn tiles(self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The tiles' homes on the table's own board, ascending.
    pub fn cells(self) -> Vec<Cell> {
        members(self.cells)
            .map(|cell| Cell::new(cell as usize))
            .collect()
    }

    /// The blank's home there. Any cell that it reaches without moving those tiles would serve too.
    pub fn blank(self) -> Cell {
        Cell::new(self.blank as usize)
    }

    /// The number of entries, one bit each.
    pub fn entries(self) -> u64 {
        let orders: u64 = (1..=self.tiles() as u64).product();
        self.classes().count() as u64 * orders
    }

    /// The table's name in a folder. It holds the format's version, so that releases can share one.
    pub fn file_name(self) -> String {
        let Pattern { size, cells, blank } = self;
        format!("{size}-{}tiles-{cells:x}-{blank}.v1.pdb", self.tiles())
    }

    /// Whether one of the pattern's tiles belongs on `cell`.
    pub(super) fn has_home(self, cell: usize) -> bool {
        (self.cells >> cell) & 1 == 1
    }

    pub(super) fn classes(self) -> &'static Classes {
        Classes::of(self.size, self.tiles())
    }

    pub(super) fn orders(self) -> &'static Orders {
        Orders::of(self.tiles())
    }

    /// The class of the goal. Its order is 0.
    pub(super) fn goal_class(self) -> usize {
        self.classes().number(self.cells, self.blank)
    }

    /// The colour of the classes whose states can be at `distance`.
    pub(super) fn colour_at(self, distance: usize) -> usize {
        (self.classes().masks.colour(self.cells) + distance) % 2
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for cell in 0..self.size.cells() {
            if cell > 0 && cell % self.size.columns() == 0 {
                f.write_str("/")?;
            }
            f.write_str(match cell {
                _ if cell == self.blank as usize => "0",
                _ if self.has_home(cell) => "x",
                _ => ".",
            })?;
        }
        Ok(())
    }
}
