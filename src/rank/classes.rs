//! The classes of a pattern's states: which cells are occupied, and which free region holds the blank.

use super::Rotation;
use crate::{control::lock, puzzle::Size};
use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};

/// The most cells of a board whose classes can be listed.
pub(crate) const MAX_CELLS: usize = 25;

/// The members of a set of cells, ascending.
#[inline(always)]
pub(crate) fn cells_of(mut cells: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros());
        cells &= cells.wrapping_sub(1);
        cell
    })
}

/// A board of at most [`MAX_CELLS`] cells, for arithmetic on sets of them.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    width: u32,
    all: u32,
    first_column: u32,
    odd_cells: u32,
}

/// A set of occupied cells, and the free region that holds the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub cells: u32,
    pub region: u32,
}

/// A pattern tile's move out of a class.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// The cells occupied afterwards.
    pub cells: u32,
    /// The cell that the tile left.
    pub blank: u32,
    pub rotation: Rotation,
}

impl Shape {
    pub fn new(size: Size) -> Shape {
        let cells_where = |test: &dyn Fn(usize) -> bool| {
            (0..size.cells())
                .map(|cell| u32::from(test(cell)) << cell)
                .sum()
        };
        Shape {
            width: size.columns() as u32,
            all: cells_where(&|_| true),
            first_column: cells_where(&|cell| size.locate(cell).1 == 0),
            odd_cells: cells_where(&|cell| size.colour(cell) == 1),
        }
    }

    /// `cells` moved up, left, right and down.
    #[inline(always)]
    fn shifted(self, cells: u32) -> [u32; 4] {
        let inner = !self.first_column;
        [
            cells >> self.width,
            (cells & inner) >> 1,
            cells << 1 & inner,
            cells << self.width,
        ]
    }

    /// The free cells that a blank on `cell` reaches without moving the tiles on `occupied`.
    #[inline(always)]
    pub fn region(self, occupied: u32, cell: u32) -> u32 {
        let mut region = 1 << cell;
        loop {
            let [up, left, right, down] = self.shifted(region);
            let grown = (region | up | left | right | down) & self.all & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// The free regions, by their lowest cells.
    #[inline(always)]
    fn regions(self, occupied: u32) -> impl Iterator<Item = u32> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let region = (free != 0).then(|| self.region(occupied, free.trailing_zeros()))?;
            free ^= region;
            Some(region)
        })
    }

    /// Every move changes this, so it gives the parity of a distance.
    #[inline(always)]
    pub fn colour(self, occupied: u32) -> usize {
        (occupied & self.odd_cells).count_ones() as usize % 2
    }

    /// Calls `visit` for each move out of `class`.
    #[inline(always)]
    pub fn edges(self, class: Class, mut visit: impl FnMut(Edge)) {
        let back = [self.width, 1, u32::MAX, self.width.wrapping_neg()];
        for (movers, back) in self.shifted(class.region).into_iter().zip(back) {
            for from in cells_of(movers & class.cells) {
                let to = from.wrapping_add(back);
                let cells = class.cells ^ 1 << from ^ 1 << to;
                visit(Edge {
                    cells,
                    blank: from,
                    rotation: Rotation::of(class.cells, from, to),
                });
            }
        }
    }

    /// Every set of `tiles` cells, ascending as numbers.
    fn layouts(self, tiles: usize) -> impl Iterator<Item = u32> {
        let next = |&cells: &u32| {
            let carried = cells + (cells & cells.wrapping_neg());
            Some(carried | (cells ^ carried) >> (cells.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << tiles) - 1), next)
            .take_while(move |&cells| cells <= self.all)
    }
}

/// One set of occupied cells.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(crate) struct Layout {
    /// Four bits for each domino of the board: which of the layout's regions it lies in. Two free neighbours are in
    /// one region, so one number serves both cells.
    regions: u64,
    first_class: u32,
}

impl Layout {
    /// A placeholder.
    pub const NONE: Layout = Layout {
        regions: 0,
        first_class: 0,
    };

    /// The number of the class whose blank is on a free cell of a [`domino`](Classes::domino).
    #[inline(always)]
    pub fn class(&self, domino: u8) -> usize {
        self.first_class as usize + (self.regions >> (domino % 64) & 15) as usize
    }
}

const LOW_BITS: u32 = 12;

/// A layout's index is the sum of one entry for its high cells and one for its low cells.
struct Index {
    by_low: [u16; 1 << LOW_BITS],
    by_high: [u32; 1 << (MAX_CELLS as u32 - LOW_BITS)],
}

/// The layouts of some [`Classes`], to be kept beside a hot loop's other data.
#[derive(Clone, Copy)]
pub(crate) struct Layouts<'a> {
    index: &'a Index,
    layouts: &'a [Layout],
}

impl<'a> Layouts<'a> {
    /// The layout of k occupied `cells`.
    #[inline(always)]
    pub fn get(self, cells: u32) -> &'a Layout {
        let Index { by_low, by_high } = self.index;
        &self.layouts[by_high[(cells >> LOW_BITS) as usize % by_high.len()] as usize
            + usize::from(by_low[cells as usize % by_low.len()])]
    }
}

/// Numbers the classes of k tiles: those of colour 0 first, then by occupied cells as a number, then by the lowest
/// cell of the region. The table format depends on this order.
pub(crate) struct Classes {
    pub shape: Shape,
    tiles: usize,
    index: Box<Index>,
    layouts: Box<[Layout]>,
    /// Where each cell's domino is in [`Layout::regions`].
    domino: [u8; 32],
    by_colour: [usize; 2],
}

impl Classes {
    /// The classes of `tiles` tiles on a board, worked out once.
    pub fn of(size: Size, tiles: usize) -> &'static Classes {
        static ALL: Mutex<BTreeMap<(Size, usize), &OnceLock<Classes>>> =
            Mutex::new(BTreeMap::new());
        let slot = *lock(&ALL)
            .entry((size, tiles))
            .or_insert_with(|| Box::leak(Box::default()));
        slot.get_or_init(|| Classes::new(size, tiles))
    }

    fn new(size: Size, tiles: usize) -> Classes {
        let shape = Shape::new(size);
        let domino: [u8; 32] = std::array::from_fn(|cell| {
            let (row, column) = size.locate(cell);
            let along_snake = row * size.columns()
                + if row % 2 == 0 {
                    column
                } else {
                    size.columns() - 1 - column
                };
            (along_snake / 2 * 4) as u8
        });
        let mut index = Box::new(Index {
            by_low: [0; _],
            by_high: [0; _],
        });
        let Index { by_low, by_high } = &mut *index;
        let (mut layouts, mut by_colour, mut last_high) = (Vec::new(), [0; 2], usize::MAX);
        for cells in shape.layouts(tiles) {
            let high = (cells >> LOW_BITS) as usize;
            if std::mem::replace(&mut last_high, high) != high {
                by_high[high] = layouts.len() as u32;
            }
            by_low[cells as usize % (1 << LOW_BITS)] =
                (layouts.len() as u32 - by_high[high]) as u16;
            let count = &mut by_colour[shape.colour(cells)];
            let mut layout = Layout {
                regions: 0,
                first_class: *count as u32,
            };
            for (index, region) in shape.regions(cells).enumerate() {
                *count += 1;
                if index > 0 {
                    cells_of(region)
                        .for_each(|cell| layout.regions |= (index as u64) << domino[cell as usize]);
                }
            }
            layouts.push(layout);
        }
        for (layout, cells) in layouts.iter_mut().zip(shape.layouts(tiles)) {
            layout.first_class += (shape.colour(cells) * by_colour[0]) as u32;
        }
        Classes {
            shape,
            tiles,
            index,
            layouts: layouts.into(),
            domino,
            by_colour,
        }
    }

    pub fn count(&self) -> usize {
        self.by_colour[0] + self.by_colour[1]
    }

    /// The numbers of the classes of one colour.
    pub fn of_colour(&self, colour: usize) -> std::ops::Range<usize> {
        if colour == 0 {
            0..self.by_colour[0]
        } else {
            self.by_colour[0]..self.count()
        }
    }

    /// The number of the class with k occupied `cells` and the blank on a free cell.
    #[inline(always)]
    pub fn number(&self, cells: u32, blank: u32) -> usize {
        self.layouts().get(cells).class(self.domino(blank))
    }

    #[inline(always)]
    pub fn layouts(&self) -> Layouts<'_> {
        Layouts {
            index: &self.index,
            layouts: &self.layouts,
        }
    }

    #[inline(always)]
    pub fn domino(&self, cell: u32) -> u8 {
        self.domino[cell as usize % 32]
    }

    /// Every class, by its number.
    pub fn list(&self) -> Vec<Class> {
        let of_colour = |colour| {
            self.shape
                .layouts(self.tiles)
                .filter(move |&cells| self.shape.colour(cells) == colour)
        };
        let classes = |cells| {
            self.shape
                .regions(cells)
                .map(move |region| Class { cells, region })
        };
        of_colour(0).chain(of_colour(1)).flat_map(classes).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_list() {
        for (size, tiles) in [
            ("2x2", 3),
            ("3x3", 8),
            ("4x4", 8),
            ("5x5", 4),
            ("9x2", 8),
            ("7x3", 3),
        ] {
            let classes = Classes::new(size.parse().unwrap(), tiles);
            let list = classes.list();
            assert_eq!(list.len(), classes.count());
            for (number, class) in list.iter().enumerate() {
                assert!(
                    cells_of(class.region)
                        .all(|blank| classes.number(class.cells, blank) == number)
                );
            }
        }
    }

    #[test]
    fn the_large_patterns_have_their_known_entry_counts() {
        let entries = |size: &str, tiles| {
            Classes::new(size.parse().unwrap(), tiles).count() * (1..=tiles).product::<usize>()
        };
        assert_eq!(
            [entries("4x4", 7), entries("4x4", 8)],
            [139_849_920, 1_425_191_040]
        );
        assert_eq!(
            [entries("5x5", 6), entries("5x5", 7)],
            [181_008_000, 4_066_655_040]
        );
    }
}
