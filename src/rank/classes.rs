//! Numbers the classes of a pattern's states.

use super::cells::{CellMasks, Class, MAX_CELLS, PADDED_CELLS, members};
use crate::{
    machine::{lock, prefetch},
    puzzle::Size,
};
use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Mutex, OnceLock},
};

/// The bits that say which region a domino lies in.
const REGION_BITS: usize = 4;
const REGION_MASK: u64 = (1 << REGION_BITS) - 1;

/// The classes of one set of occupied cells.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, packed(4))]
pub(super) struct CellSetClasses {
    /// For each domino (two neighbouring cells) of the board, which of the free regions it lies in.
    /// Two free neighbours are in one region, so one number serves both cells, and all fit in 64
    /// bits.
    regions: u64,
    first_class: u32,
}

impl CellSetClasses {
    /// The number of the class whose blank is on a free cell of a `domino`.
    #[inline(always)]
    pub fn class(&self, domino: u8) -> usize {
        let shift = u32::from(domino) * REGION_BITS as u32;
        let region = self.regions.wrapping_shr(shift) & REGION_MASK;
        self.first_class as usize + region as usize
    }
}

/// A cell set's index is the sum of one entry for its high cells and one for its low cells. Both
/// tables stay in the cache.
pub(super) struct CellSetIndex {
    pub by_low: [u16; 1 << Self::LOW_CELLS],
    pub by_high: [u32; 1 << Self::HIGH_CELLS],
}

impl CellSetIndex {
    pub const LOW_CELLS: usize = MAX_CELLS / 2;
    pub const HIGH_CELLS: usize = MAX_CELLS - Self::LOW_CELLS;

    /// Takes all the sets of one size, ascending.
    fn new(sets: impl Iterator<Item = u32>) -> Box<CellSetIndex> {
        let mut index = Box::new(CellSetIndex {
            by_low: [0; _],
            by_high: [0; _],
        });
        let mut last_high = None;
        for (number, cells) in (0..).zip(sets) {
            let (low, high) = CellSetIndex::halves(cells);
            if last_high.replace(high) != Some(high) {
                index.by_high[high] = number;
            }
            index.by_low[low] = (number - index.by_high[high]) as u16;
        }
        index
    }

    /// The low cells and the high ones, each masked so that it needs no bounds check.
    #[inline(always)]
    fn halves(cells: u32) -> (usize, usize) {
        let low = cells as usize % (1 << Self::LOW_CELLS);
        let high = (cells as usize >> Self::LOW_CELLS) % (1 << Self::HIGH_CELLS);
        (low, high)
    }
}

/// Numbers the classes of k tiles: those of colour 0 first, then by occupied cells as a number,
/// then by the lowest cell of the region. The table format depends on this order.
pub(crate) struct Classes {
    pub masks: CellMasks,
    tiles: usize,
    index: Box<CellSetIndex>,
    cell_set_classes: Box<[CellSetClasses]>,
    /// The domino of each cell.
    dominoes: [u8; PADDED_CELLS],
    /// The number of classes of each colour.
    by_colour: [usize; 2],
}

/// Cuts a path that snakes along the rows into dominoes, and gives each cell's.
fn dominoes(size: Size) -> [u8; PADDED_CELLS] {
    std::array::from_fn(|cell| {
        let (row, column) = size.locate(cell);
        let along_row = if row % 2 == 0 {
            column
        } else {
            size.columns() - 1 - column
        };
        let along_snake = row * size.columns() + along_row;
        (along_snake / 2) as u8
    })
}

impl Classes {
    /// The classes of `tiles` tiles on a board, worked out once.
    pub fn of(size: Size, tiles: usize) -> &'static Classes {
        static ALL: Mutex<BTreeMap<(Size, usize), &OnceLock<Classes>>> =
            Mutex::new(BTreeMap::new());
        let once = *lock(&ALL)
            .entry((size, tiles))
            .or_insert_with(|| Box::leak(Box::default()));
        once.get_or_init(|| Classes::new(size, tiles))
    }

    fn new(size: Size, tiles: usize) -> Classes {
        let masks = CellMasks::new(size);
        let dominoes = dominoes(size);
        let mut cell_set_classes = Vec::new();
        let mut by_colour = [0; 2];
        for cells in masks.sets_of(tiles) {
            let count = &mut by_colour[masks.colour(cells)];
            let mut classes_of_set = CellSetClasses {
                regions: 0,
                first_class: *count as u32,
            };
            for (number, region) in (0u64..).zip(masks.regions(cells)) {
                *count += 1;
                // The first region is mostly the largest, and its number is there already.
                if number > 0 {
                    for cell in members(region) {
                        let domino = usize::from(dominoes[cell as usize]);
                        classes_of_set.regions |= number << (domino * REGION_BITS);
                    }
                }
            }
            cell_set_classes.push(classes_of_set);
        }
        // Only now is it known where colour 1 starts.
        for (classes_of_set, cells) in cell_set_classes.iter_mut().zip(masks.sets_of(tiles)) {
            classes_of_set.first_class += (masks.colour(cells) * by_colour[0]) as u32;
        }
        Classes {
            masks,
            tiles,
            index: CellSetIndex::new(masks.sets_of(tiles)),
            cell_set_classes: cell_set_classes.into(),
            dominoes,
            by_colour,
        }
    }

    pub fn count(&self) -> usize {
        self.by_colour[0] + self.by_colour[1]
    }

    /// The numbers of the classes of one colour.
    pub fn of_colour(&self, colour: usize) -> Range<usize> {
        match colour {
            0 => 0..self.by_colour[0],
            _ => self.by_colour[0]..self.count(),
        }
    }

    /// The number of the class with k occupied `cells` and the blank on a free cell.
    #[inline(always)]
    pub fn number(&self, cells: u32, blank: u32) -> usize {
        self.cell_set_classes[self.index_of(cells)]
            .class(self.dominoes[blank as usize % PADDED_CELLS])
    }

    /// Prefetches what [`number`](Self::number) reads for these `cells`.
    #[inline(always)]
    pub fn prepare(&self, cells: u32) {
        prefetch(&self.cell_set_classes, self.index_of(cells));
    }

    /// Where k `cells` are among the [`cell_sets`](Self::cell_sets).
    #[inline(always)]
    pub fn index_of(&self, cells: u32) -> usize {
        let (low, high) = CellSetIndex::halves(cells);
        self.index.by_high[high] as usize + usize::from(self.index.by_low[low])
    }

    /// Every set of k cells.
    pub fn cell_sets(&self) -> impl Iterator<Item = u32> {
        self.masks.sets_of(self.tiles)
    }

    pub fn tiles(&self) -> usize {
        self.tiles
    }

    pub(super) fn index(&self) -> &CellSetIndex {
        &self.index
    }

    pub(super) fn dominoes(&self) -> [u8; PADDED_CELLS] {
        self.dominoes
    }

    /// Each set of k cells with its classes, in the order of the index.
    pub(super) fn all_cell_set_classes(&self) -> impl Iterator<Item = (u32, CellSetClasses)> {
        self.cell_sets().zip(self.cell_set_classes.iter().copied())
    }

    /// Every class, by its number.
    pub fn list(&self) -> Vec<Class> {
        let mut list = Vec::with_capacity(self.count());
        for colour in 0..2 {
            let sets = self.cell_sets();
            for cells in sets.filter(|&cells| self.masks.colour(cells) == colour) {
                list.extend(
                    self.masks
                        .regions(cells)
                        .map(|region| Class { cells, region }),
                );
            }
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::truth::size;

    #[test]
    fn numbers_follow_the_list() {
        for (board, tiles) in [
            ("2x2", 3),
            ("3x3", 8),
            ("4x4", 8),
            ("5x5", 4),
            ("9x2", 8),
            ("7x3", 3),
        ] {
            let classes = Classes::new(size(board), tiles);
            let list = classes.list();
            assert_eq!(list.len(), classes.count());
            for (number, class) in list.iter().enumerate() {
                for blank in members(class.region) {
                    assert_eq!(classes.number(class.cells, blank), number);
                }
            }
        }
    }

    #[test]
    fn the_large_patterns_have_their_known_entry_counts() {
        let entries = |board, tiles| {
            let orders: usize = (1..=tiles).product();
            Classes::new(size(board), tiles).count() * orders
        };
        assert_eq!(entries("4x4", 7), 139_849_920);
        assert_eq!(entries("4x4", 8), 1_425_191_040);
        assert_eq!(entries("5x5", 6), 181_008_000);
        assert_eq!(entries("5x5", 7), 4_066_655_040);
    }
}
