//! The tables of [`Classes`] and [`Orders`] for several sizes of pattern, end to end.
//!
//! A search ranks states of different patterns side by side in one vector. With these, it works out
//! keys for all the lanes alike, and a key leads to its entry without naming the pattern.

use super::{
    cells::{MAX_CELLS, PADDED_CELLS, members},
    classes::{CellSetClasses, CellSetIndex, Classes},
    orders::{Orders, targets},
    rotation::{MAX_TILES, Rotation},
};
use crate::{
    machine::{Lanes, lock, prefetch},
    puzzle::Size,
    store::BitArray,
};
use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};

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
        let classes = members(sizes).map(|tiles| Classes::of(board, tiles as usize));
        RankTables {
            orders: OrderTable::new(board, sizes),
            classes: match board.cells() {
                ..=DIRECT_CELLS => AnyClassTable::Direct(DirectClasses::new(classes)),
                _ => AnyClassTable::Indexed(IndexedClasses::new(classes)),
            },
        }
    }
}

/// The orders of up to so many tiles fit in 16 bits.
const MAX_NARROW_TILES: u32 = 8;
/// The entries for k tiles start at this times 4^k, which leaves room for those of fewer tiles.
const FIRST_ENTRY: u32 = 32;

/// Rotates orders. The new order is an entry XORed with a remainder, which is the old order's lane.
pub(crate) struct OrderTable {
    /// A 0 for all moves that keep the order, which are most. Then the entries of [`Orders`] for
    /// each size: in one `u16` if they fit, and otherwise in two.
    halves: BitArray,
    targets: u32,
}

impl OrderTable {
    fn new(board: Size, sizes: u32) -> OrderTable {
        let mut halves: Vec<u16> = Vec::new();
        for tiles in members(sizes) {
            let first = (FIRST_ENTRY as usize) << (2 * tiles);
            assert!(
                halves.len() <= first,
                "a table's board is at most five wide"
            );
            halves.resize(first, 0);
            let entries = Orders::of(board, tiles as usize).all_rotated();
            match tiles {
                ..=MAX_NARROW_TILES => halves.extend(entries.iter().map(|&order| order as u16)),
                _ => halves.extend_from_slice(bytemuck::cast_slice(entries)),
            }
        }
        // Two halves are read for every entry.
        halves.push(0);
        OrderTable {
            halves: BitArray::copy_of(&halves),
            targets: targets(board) as u32,
        }
    }

    /// The keys and the remainders for a vector of `orders`, each of so many `tiles`.
    #[inline(always)]
    pub fn keys<L: Lanes>(&self, tiles: L, orders: L, rotations: Rotation<L>) -> [L; 2] {
        let Rotation { from, to } = rotations;
        let lane_bits = tiles >> 1;
        let sequences = orders.shift_right(lane_bits);
        let entries = (sequences * tiles + from) * L::splat(self.targets) + to - from;
        let is_wide = tiles.exceeds(L::splat(MAX_NARROW_TILES));
        let first = L::splat(FIRST_ENTRY).shift_left(tiles + tiles);
        let is_kept = from.equals(to);
        let none = L::splat(0);
        [
            is_kept.select(none, first + entries + (entries & is_wide)),
            orders ^ is_kept.select(none, sequences.shift_left(lane_bits)),
        ]
    }

    #[inline(always)]
    pub fn borrowed(&self) -> RotatedOrders<'_> {
        RotatedOrders(self.halves.words())
    }
}

/// The entries of an [`OrderTable`], as an address that a loop can keep in a register.
#[derive(Clone, Copy)]
pub(crate) struct RotatedOrders<'a>(&'a [u16]);

impl RotatedOrders<'_> {
    /// The bits of the entries for so many `tiles`.
    pub fn mask(tiles: usize) -> u32 {
        match tiles as u32 {
            ..=MAX_NARROW_TILES => u16::MAX.into(),
            _ => u32::MAX,
        }
    }

    /// Prefetches a key's entry.
    #[inline(always)]
    pub fn prepare(self, key: u32) {
        prefetch(self.0, key as usize);
    }

    #[inline(always)]
    pub fn order(self, key: u32, mask: u32, remainder: u32) -> u32 {
        let halves = &self.0[key as usize..key as usize + 2];
        (bytemuck::pod_read_unaligned::<u32>(bytemuck::cast_slice(halves)) & mask) ^ remainder
    }
}

/// Numbers classes in three steps, so that a caller can take many through each.
pub(crate) trait ClassTable: Copy {
    /// Two keys for each lane's class: of patterns of so many `tiles`, on `cells`, with the blank
    /// on `blanks`. Bits beyond the cells of the largest board are ignored.
    fn keys<L: Lanes>(self, tiles: L, cells: L, blanks: L) -> [L; 2];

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

/// Room for the high cells of every size. It is a power of two, so that a key needs no bounds check.
const HIGH_ENTRIES: usize = (MAX_TILES + 1).next_power_of_two() << CellSetIndex::HIGH_CELLS;

/// The cell sets of every size, found as [`Classes`] finds them.
pub(crate) struct IndexedClasses {
    /// The low cells' share of a cell set's index is the same for every size.
    by_low: Box<[u16; 1 << CellSetIndex::LOW_CELLS]>,
    /// The high cells' share of the index, for each size.
    by_high: Box<[u32; HIGH_ENTRIES]>,
    /// The cell sets' classes take megabytes and are read at random, so they are kept on huge
    /// pages.
    cell_set_classes: BitArray,
    dominoes: [u8; PADDED_CELLS],
}

impl IndexedClasses {
    fn new(all: impl Iterator<Item = &'static Classes>) -> IndexedClasses {
        let mut by_high = bytemuck::zeroed_vec(HIGH_ENTRIES);
        let mut by_low = Box::new([0; _]);
        let mut cell_set_classes = Vec::new();
        let mut dominoes = [0; _];
        for classes in all {
            dominoes = classes.dominoes();
            let index = classes.index();
            let first = cell_set_classes.len() as u32;
            let own = &mut by_high[classes.tiles() << CellSetIndex::HIGH_CELLS..];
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
    by_high: &'a [u32; HIGH_ENTRIES],
    cell_set_classes: &'a [CellSetClasses],
    dominoes: &'a [u8; PADDED_CELLS],
}

impl ClassTable for IndexedRef<'_> {
    #[inline(always)]
    fn keys<L: Lanes>(self, tiles: L, cells: L, blanks: L) -> [L; 2] {
        let cells = cells & L::splat((1 << MAX_CELLS) - 1);
        [
            (tiles << MAX_CELLS as u32) | cells,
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
