//! Maps a position on the user's board to a state of a pattern on the table's own.

use super::pattern::Pattern;
use crate::{
    puzzle::{Position, Size, Symmetry},
    rank::{MAX_TILES, Orders, PADDED_CELLS, members},
};

/// A state of a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    /// The cells that its tiles are on.
    pub cells: u32,
    pub blank: u32,
    pub order: u32,
}

/// Some of a board's tiles, and the table that serves them.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    /// The tiles' home cells on the board.
    pub cells: u32,
    pub pattern: Pattern,
    /// Leads from the board to the table's own.
    pub symmetry: Symmetry,
}

impl Placed {
    /// The tiles on `cells` of a board, by way of each of its rotations and reflections.
    pub(super) fn all(size: Size, cells: u32, home: usize) -> impl Iterator<Item = Placed> {
        Symmetry::all().map(move |symmetry| Placed {
            cells,
            pattern: Pattern::turned(size, cells, home, symmetry),
            symmetry,
        })
    }

    /// The one of [`all`](Self::all) whose table is stored. Its board is no wider than tall, which
    /// makes the fewest moves vertical.
    pub(super) fn canonical(size: Size, cells: u32, home: usize) -> Placed {
        Placed::all(size, cells, home)
            .min_by_key(|placed| (placed.pattern.size.columns(), placed.pattern))
            .expect("there are eight symmetries")
    }
}

/// Finds the [`Entry`] of some placed tiles from scratch.
#[derive(Clone)]
pub(crate) struct Projection {
    /// Where each cell of the board is on the table's own.
    images: [u8; PADDED_CELLS],
    /// The tiles, by their number in the table.
    tiles: Vec<u8>,
    orders: &'static Orders,
}

impl Projection {
    pub fn new(size: Size, placed: Placed) -> Projection {
        let mut images = [0; PADDED_CELLS];
        for (cell, image) in images[..size.cells()].iter_mut().enumerate() {
            *image = placed.symmetry.cell(size, cell) as u8;
        }
        let mut tiles: Vec<u8> = members(placed.cells).map(|tile| tile as u8).collect();
        tiles.sort_unstable_by_key(|&tile| images[usize::from(tile)]);
        Projection {
            images,
            tiles,
            orders: placed.pattern.orders(),
        }
    }

    /// The projection for positions on the table's own board.
    pub(super) fn direct(pattern: Pattern) -> Projection {
        let placed = Placed {
            cells: pattern.cells,
            pattern,
            symmetry: Symmetry::IDENTITY,
        };
        Projection::new(pattern.size, placed)
    }

    /// Where a cell of the board is on the table's own.
    #[inline(always)]
    pub fn image(&self, cell: usize) -> u32 {
        self.images[cell].into()
    }

    /// [`image`](Self::image) for every cell.
    pub fn images(&self) -> [u8; PADDED_CELLS] {
        self.images
    }

    /// Where each tile is on the table's own board, by its number there.
    #[inline(always)]
    pub(super) fn cells(&self, position: &Position) -> impl Iterator<Item = u32> {
        let cell_of = |&tile: &u8| self.image(position.cells[usize::from(tile)].into());
        self.tiles.iter().map(cell_of)
    }

    #[inline(always)]
    pub fn entry(&self, position: &Position) -> Entry {
        let cells: u32 = self.cells(position).map(|cell| 1 << cell).sum();
        let mut order = [0; MAX_TILES];
        for (number, cell) in (0..).zip(self.cells(position)) {
            let earlier = cells & ((1 << cell) - 1);
            order[earlier.count_ones() as usize] = number;
        }
        Entry {
            cells,
            blank: self.image(position.blank),
            order: self.orders.rank(&order[..self.tiles.len()]),
        }
    }
}
