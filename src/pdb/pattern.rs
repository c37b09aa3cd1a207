//! What a table is a table of.

use crate::{
    puzzle::{Size, Symmetry},
    rank::{CellMasks, Classes, MAX_CELLS, MAX_TILES, Orders},
};
use std::fmt;

/// The home cells of a group of tiles, and of the blank. Tile names play no part, so one table serves every goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub(crate) size: Size,
    pub(crate) cells: u32,
    /// The lowest cell of the free region that holds the blank's home. All homes in a region have the same table.
    pub(crate) blank: u32,
}

impl Pattern {
    /// Checks a pattern that was read from a file.
    pub(crate) fn new(size: Size, cells: u32, blank: u32) -> Option<Pattern> {
        let fits = size.cells() <= MAX_CELLS
            && cells >> size.cells() == 0
            && (blank as usize) < size.cells();
        let sound = fits
            && (1..=MAX_TILES).contains(&(cells.count_ones() as usize))
            && cells >> blank & 1 == 0;
        sound.then_some(Pattern { size, cells, blank })
    }

    /// The one pattern that stands for all rotations and reflections of this one, and the symmetry that leads to it.
    /// It is no wider than tall, which makes the fewest moves vertical.
    pub(crate) fn canonical(size: Size, cells: u32, home: usize) -> (Pattern, Symmetry) {
        let region = CellMasks::new(size).region(cells, home as u32);
        let turned = Symmetry::all().map(|symmetry| {
            let (cells, blank) = (
                symmetry.cells(size, cells),
                symmetry.cells(size, region).trailing_zeros(),
            );
            (
                Pattern {
                    size: symmetry.size(size),
                    cells,
                    blank,
                },
                symmetry,
            )
        });
        turned
            .min_by_key(|(pattern, _)| (pattern.size.columns(), *pattern))
            .expect("there are eight symmetries")
    }

    /// The board's size.
    pub fn size(self) -> Size {
        self.size
    }

    /// The number of tiles.
    pub fn tiles(self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The number of entries, one bit each.
    pub fn entries(self) -> u64 {
        self.classes().count() as u64 * (1..=self.tiles() as u64).product::<u64>()
    }

    pub(crate) fn classes(self) -> &'static Classes {
        Classes::of(self.size, self.tiles())
    }

    pub(crate) fn orders(self) -> &'static Orders {
        Orders::of(self.tiles())
    }

    /// The class of the goal. Its order is 0.
    pub(crate) fn goal_class(self) -> usize {
        self.classes().number(self.cells, self.blank)
    }

    /// The table's name in a folder. It holds the format's version, so that releases can share a folder.
    pub fn file_name(self) -> String {
        format!(
            "{}-{}tiles-{:x}-{}.v1.pdb",
            self.size,
            self.tiles(),
            self.cells,
            self.blank
        )
    }
}

/// A grid with `/` between rows: `x` for the pattern's cells, `0` for the blank's.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (0..self.size.cells()).try_for_each(|cell| {
            let mark = if cell == self.blank as usize {
                '0'
            } else {
                ['.', 'x'][self.cells as usize >> cell & 1]
            };
            write!(
                f,
                "{}{mark}",
                if cell > 0 && cell % self.size.columns() == 0 {
                    "/"
                } else {
                    ""
                }
            )
        })
    }
}
