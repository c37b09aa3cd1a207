//! The tables of [`Classes`] and [`Orders`] for several sizes of pattern, end to end.
//!
//! A search ranks states of different patterns side by side in one vector. With these, it works out
//! keys for all the lanes alike, and a key leads to its entry without naming the pattern.

use super::{
    cells::{MAX_CELLS, PADDED_CELLS, members},
    classes::{CellSetClasses, CellSetIndex, Classes},
    orders::Orders,
    rotation::{MAX_TILES, Rotation},
};
use crate::{
    machine::{Lanes, WordTable, lock, prefetch},
    puzzle::Size,
    store::BitArray,
};
use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};

/// A number for each size of pattern. The index is the pattern's tiles less one.
type BySize = WordTable;

pub(crate) struct RankTables {
    pub orders: OrderTable,
    pub classes: AnyClassTable,
}

/// The [`ClassTable`] that suits a board.
pub(crate) enum AnyClassTable {
    Direct(DirectClasses),
    Indexed(IndexedClasses),
}

impl RankTables {
    /// The rank tables for patterns whose numbers of tiles are the set `sizes`, made once.
    pub fn of(board: Size, sizes: u32) -> &'static RankTables {
        static ALL: Mutex<BTreeMap<(Size, u32), &OnceLock<RankTables>>> =
            Mutex::new(BTreeMap::new());
        let once = *lock(&ALL)
            .entry((board, sizes))
            .or_insert_with(|| Box::leak(Box::default()));
        once.get_or_init(|| RankTables::new(board, sizes))
    }

    fn new(board: Size, sizes: u32) -> RankTables {
        let sizes = || members(sizes).map(|tiles| tiles as usize);
        let classes = sizes().map(|tiles| Classes::of(board, tiles));
        RankTables {
            orders: OrderTable::new(sizes()),
            classes: match board.cells() {
                ..=DIRECT_CELLS => AnyClassTable::Direct(DirectClasses::new(classes)),
                _ => AnyClassTable::Indexed(IndexedClasses::new(classes)),
            },
        }
    }
}

/// Room for the entries of all sizes. It is a power of two, so that a key needs no bounds check.
const ORDER_ENTRIES: usize = 1 << 18;

/// Rotates orders. The new order is an entry XORed with a remainder, which is the old order's lane.
pub(crate) struct OrderTable {
    /// A 0 for all moves that keep the order, which are most. Then, for each size and sequence,
    /// what each rotation makes of lane 0. A search tries many rotations of one order, so they lie
    /// together.
    entries: Box<[u16; ORDER_ENTRIES]>,
    firsts: BySize,
    lane_bits: BySize,
}

impl OrderTable {
    fn new(sizes: impl Iterator<Item = usize>) -> OrderTable {
        let mut rank_tables = OrderTable {
            entries: bytemuck::zeroed_box(),
            firsts: [0; _],
            lane_bits: [0; _],
        };
        let mut next = Rotation::COUNT;
        for tiles in sizes {
            let orders = Orders::of(tiles);
            rank_tables.firsts[tiles - 1] = next as u32;
            rank_tables.lane_bits[tiles - 1] = orders.lane_bits() as u32;
            for sequence in 0..orders.sequences() {
                let order = (sequence << orders.lane_bits()) as u16;
                for (entry, rotation) in rank_tables.entries[next..].iter_mut().zip(Rotation::all())
                {
                    *entry = orders.rotated(order, rotation);
                }
                next += Rotation::COUNT;
            }
        }
        rank_tables
    }

    /// The keys and the remainders for a vector of `orders`, of patterns of `sizes` tiles less one.
    #[inline(always)]
    pub fn keys<L: Lanes>(&self, sizes: L, orders: L, rotations: L) -> [L; 2] {
        let lane_bits = sizes.look_up_words(&self.lane_bits);
        let sequences = orders.shift_right(lane_bits);
        let rows = sizes.look_up_words(&self.firsts) + (sequences << Rotation::COUNT.ilog2());
        let is_kept = Rotation::keep_orders(rotations);
        let none = L::splat(0);
        [
            is_kept.select(none, rows + rotations),
            orders ^ is_kept.select(none, sequences.shift_left(lane_bits)),
        ]
    }

    #[inline(always)]
    pub fn borrowed(&self) -> RotatedOrders<'_> {
        RotatedOrders(&self.entries)
    }
}

/// The entries of an [`OrderTable`], as an address that a loop can keep in a register.
#[derive(Clone, Copy)]
pub(crate) struct RotatedOrders<'a>(&'a [u16; ORDER_ENTRIES]);

impl RotatedOrders<'_> {
    /// Prefetches a key's entry.
    #[inline(always)]
    pub fn prepare(self, key: u32) {
        prefetch(self.0, key as usize);
    }

    #[inline(always)]
    pub fn order(self, key: u32, remainder: u32) -> u32 {
        u32::from(self.0[key as usize % ORDER_ENTRIES]) ^ remainder
    }
}

/// Numbers classes in three steps, so that a caller can take many through each.
pub(crate) trait ClassTable: Copy {
    /// Two keys for each lane's class: of patterns of `sizes` tiles less one, on `cells`, with
    /// the blank on `blanks`. Bits beyond the cells of the largest board are ignored.
    fn keys<L: Lanes>(self, sizes: L, cells: L, blanks: L) -> [L; 2];

    /// Prefetches the entry of a class's first key, and may replace that key.
    fn prepare(self, key: &mut u32);

    fn number(self, keys: [u32; 2]) -> usize;
}

/// The most cells of a board whose every class can have an entry: 1 MB of them.
const DIRECT_CELLS: usize = 16;
const DIRECT_DOMINOES: usize = DIRECT_CELLS / 2;
const DIRECT_ENTRIES: usize = DIRECT_DOMINOES << DIRECT_CELLS;

/// The class for each set of cells and each domino. The set tells the pattern's size.
pub(crate) struct DirectClasses {
    numbers: Box<[u16; DIRECT_ENTRIES]>,
    dominoes: [u8; PADDED_CELLS],
}

impl DirectClasses {
    fn new(all: impl Iterator<Item = &'static Classes>) -> DirectClasses {
        let mut numbers = bytemuck::zeroed_vec(DIRECT_ENTRIES);
        let mut dominoes = [0; _];
        for classes in all {
            dominoes = classes.dominoes();
            for (cells, classes_of_set) in classes.all_cell_set_classes() {
                let row = &mut numbers[cells as usize * DIRECT_DOMINOES..][..DIRECT_DOMINOES];
                for (domino, number) in (0..).zip(row) {
                    *number = classes_of_set.class(domino) as u16;
                }
            }
        }
        DirectClasses {
            numbers: numbers.try_into().expect("the lengths agree"),
            dominoes,
        }
    }

    #[inline(always)]
    pub fn borrowed(&self) -> DirectRef<'_> {
        DirectRef {
            numbers: &self.numbers,
            dominoes: &self.dominoes,
        }
    }
}

/// [`DirectClasses`] as addresses that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct DirectRef<'a> {
    numbers: &'a [u16; DIRECT_ENTRIES],
    dominoes: &'a [u8; PADDED_CELLS],
}

#[inline(always)]
fn dominoes_of<L: Lanes>(cells: L, dominoes: &[u8; PADDED_CELLS]) -> L {
    cells.look_up(dominoes) & L::splat(u8::MAX.into())
}

impl ClassTable for DirectRef<'_> {
    #[inline(always)]
    fn keys<L: Lanes>(self, _: L, cells: L, blanks: L) -> [L; 2] {
        let rows = (cells & L::splat((1 << DIRECT_CELLS) - 1)) << DIRECT_DOMINOES.ilog2();
        [rows + dominoes_of(blanks, self.dominoes), L::splat(0)]
    }

    #[inline(always)]
    fn prepare(self, key: &mut u32) {
        prefetch(self.numbers.as_slice(), *key as usize);
    }

    #[inline(always)]
    fn number(self, [key, _]: [u32; 2]) -> usize {
        self.numbers[key as usize % DIRECT_ENTRIES].into()
    }
}

/// The cell sets of every size, found as [`Classes`] finds them.
pub(crate) struct IndexedClasses {
    /// The low cells' share of a cell set's index is the same for every size.
    by_low: Box<[u16; 1 << CellSetIndex::LOW_CELLS]>,
    /// The high cells' share of the index, for each size.
    by_high: Box<[u32; MAX_TILES << CellSetIndex::HIGH_CELLS]>,
    /// The cell sets' classes take megabytes and are read at random, so they are kept on huge
    /// pages.
    cell_set_classes: BitArray,
    dominoes: [u8; PADDED_CELLS],
}

impl IndexedClasses {
    fn new(all: impl Iterator<Item = &'static Classes>) -> IndexedClasses {
        let mut by_high = bytemuck::zeroed_vec(MAX_TILES << CellSetIndex::HIGH_CELLS);
        let mut by_low = Box::new([0; _]);
        let mut cell_set_classes = Vec::new();
        let mut dominoes = [0; _];
        for classes in all {
            dominoes = classes.dominoes();
            let index = classes.index();
            let first = cell_set_classes.len() as u32;
            let own = &mut by_high[(classes.tiles() - 1) << CellSetIndex::HIGH_CELLS..];
            for (entry, &high) in own.iter_mut().zip(&index.by_high) {
                *entry = first + high;
            }
            for (entry, &low) in by_low.iter_mut().zip(&index.by_low) {
                *entry |= low;
            }
            cell_set_classes.extend(
                classes
                    .all_cell_set_classes()
                    .map(|(_, classes_of_set)| classes_of_set),
            );
        }
        IndexedClasses {
            by_low,
            by_high: by_high.try_into().expect("the lengths agree"),
            cell_set_classes: BitArray::copy_of(&cell_set_classes),
            dominoes,
        }
    }

    #[inline(always)]
    pub fn borrowed(&self) -> IndexedRef<'_> {
        IndexedRef {
            by_low: &self.by_low,
            by_high: &self.by_high,
            cell_set_classes: self.cell_set_classes.words(),
            dominoes: &self.dominoes,
        }
    }
}

/// [`IndexedClasses`] as addresses that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct IndexedRef<'a> {
    by_low: &'a [u16; 1 << CellSetIndex::LOW_CELLS],
    by_high: &'a [u32; MAX_TILES << CellSetIndex::HIGH_CELLS],
    cell_set_classes: &'a [CellSetClasses],
    dominoes: &'a [u8; PADDED_CELLS],
}

impl ClassTable for IndexedRef<'_> {
    #[inline(always)]
    fn keys<L: Lanes>(self, sizes: L, cells: L, blanks: L) -> [L; 2] {
        let cells = cells & L::splat((1 << MAX_CELLS) - 1);
        [
            (sizes << MAX_CELLS as u32) | cells,
            dominoes_of(blanks, self.dominoes),
        ]
    }

    #[inline(always)]
    fn prepare(self, key: &mut u32) {
        let low = self.by_low[*key as usize % self.by_low.len()];
        let high = self.by_high[(*key as usize >> CellSetIndex::LOW_CELLS) % self.by_high.len()];
        *key = high + u32::from(low);
        prefetch(self.cell_set_classes, *key as usize);
    }

    #[inline(always)]
    fn number(self, [classes_of_set, domino]: [u32; 2]) -> usize {
        self.cell_set_classes[classes_of_set as usize].class(domino as u8)
    }
}
