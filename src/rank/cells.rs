//! Sets of cells as the bits of an integer, and the moves of a pattern's tiles on them.

use super::rotation::{MAX_TILES, Rotation};
use crate::puzzle::{Move, Size};

/// The directions that a tile can slide, in the order of a set's bits: down, right, left and up.
pub(super) const WAYS: usize = 4;
/// Each way has a set of cells.
const WAY_BITS: usize = u32::BITS as usize;

/// Slides, each known by its way and by the cell that it leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SlideSet(u128);

impl SlideSet {
    pub const NONE: SlideSet = SlideSet(0);

    /// Takes the cells that are left in each direction.
    #[inline(always)]
    pub(super) fn new(cells: [u32; WAYS]) -> SlideSet {
        let placed = |way: usize| u128::from(cells[way]) << (way * WAY_BITS);
        SlideSet((0..WAYS).map(placed).sum())
    }

    /// All slides from one cell.
    #[inline(always)]
    pub fn leaving(cell: u32) -> SlideSet {
        SlideSet::new([1 << cell; WAYS])
    }

    #[inline(always)]
    pub fn with(self, other: SlideSet) -> SlideSet {
        SlideSet(self.0 | other.0)
    }

    #[inline(always)]
    pub fn within(self, other: SlideSet) -> SlideSet {
        SlideSet(self.0 & other.0)
    }

    #[inline(always)]
    pub fn without(self, other: SlideSet) -> SlideSet {
        SlideSet(self.0 & !other.0)
    }

    /// This set, unless it is empty.
    #[inline(always)]
    pub fn or_else(self, other: SlideSet) -> SlideSet {
        if self == SlideSet::NONE { other } else { self }
    }

    /// The set of its first slide alone.
    #[inline(always)]
    pub fn first(self) -> SlideSet {
        SlideSet(self.0 & self.0.wrapping_neg())
    }

    /// The way of its first slide, and the cell that it leaves.
    #[inline(always)]
    pub(super) fn way_and_cell(self) -> (usize, u32) {
        let bit = self.0.trailing_zeros() as usize;
        (bit / WAY_BITS % WAYS, (bit % WAY_BITS) as u32)
    }
}

/// The most cells of a board whose classes can be listed.
pub(crate) const MAX_CELLS: usize = 25;
/// The length of an array by cell: a power of two, so that a masked index needs no bounds check.
pub(crate) const PADDED_CELLS: usize = MAX_CELLS.next_power_of_two();
/// The most moves out of a class.
pub(crate) const MAX_EDGES: usize = MAX_TILES * Move::ALL.len();

/// The members of a set of small numbers, ascending.
#[inline(always)]
pub(crate) fn members(set: impl Into<u64>) -> impl Iterator<Item = u32> {
    let mut set: u64 = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros());
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// A set of occupied cells, and the free region that holds the blank.
///
/// ```text
/// . x .     The tiles on x leave two regions: the first cell alone, and all the rest. So these
/// x x .     cells make two classes.
/// . . .
/// ```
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

/// A board of at most [`MAX_CELLS`] cells, for arithmetic on sets of them.
#[derive(Clone, Copy)]
pub(crate) struct CellMasks {
    width: u32,
    all: u32,
    first_column: u32,
    odd_cells: u32,
}

impl CellMasks {
    pub fn new(size: Size) -> CellMasks {
        let cells_where = |test: &dyn Fn(usize) -> bool| {
            let cells = (0..size.cells()).filter(|&cell| test(cell));
            cells.map(|cell| 1 << cell).sum()
        };
        CellMasks {
            width: size.columns() as u32,
            all: cells_where(&|_| true),
            first_column: cells_where(&|cell| cell % size.columns() == 0),
            odd_cells: cells_where(&|cell| size.colour(cell) == 1),
        }
    }

    /// `cells` moved up, left, right and down.
    #[inline(always)]
    fn shifted(self, cells: u32) -> [u32; WAYS] {
        let inner = !self.first_column;
        [
            cells >> self.width,
            (cells & inner) >> 1,
            (cells << 1) & inner,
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
    pub(super) fn regions(self, occupied: u32) -> impl Iterator<Item = u32> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let region = (free != 0).then(|| self.region(occupied, free.trailing_zeros()))?;
            free ^= region;
            Some(region)
        })
    }

    /// The parity of the occupied cells that are odd on a chessboard. Every move changes it, so it
    /// gives the parity of a distance.
    #[inline(always)]
    pub fn colour(self, occupied: u32) -> usize {
        (occupied & self.odd_cells).count_ones() as usize % 2
    }

    /// For each direction, the cells of the tiles that can slide so. One above the region moves
    /// down into it, and so on.
    #[inline(always)]
    fn movers(self, class: Class) -> [u32; WAYS] {
        self.shifted(class.region)
            .map(|beside| beside & class.cells)
    }

    #[inline(always)]
    fn edge_from(self, cells: u32, way: usize, from: u32) -> Edge {
        let width = self.width as i32;
        let to = from.wrapping_add_signed([width, 1, -1, -width][way]);
        Edge {
            cells: cells ^ (1 << from) ^ (1 << to),
            blank: from,
            rotation: Rotation::of(cells, from, to),
        }
    }

    /// Calls `visit` for each move out of `class`.
    #[inline(always)]
    pub fn edges(self, class: Class, mut visit: impl FnMut(Edge)) {
        for (way, movers) in self.movers(class).into_iter().enumerate() {
            for from in members(movers) {
                visit(self.edge_from(class.cells, way, from));
            }
        }
    }

    /// The moves out of `class`.
    #[inline(always)]
    pub fn slides(self, class: Class) -> SlideSet {
        SlideSet::new(self.movers(class))
    }

    /// The effect of the first of `slides` on a pattern on `cells`.
    #[inline(always)]
    pub fn edge(self, cells: u32, slides: SlideSet) -> Edge {
        let (way, from) = slides.way_and_cell();
        self.edge_from(cells, way, from)
    }

    /// The slides that bring a tile nearer to `home`.
    pub fn slides_towards(self, home: u32) -> SlideSet {
        let first = |count: u32| !u32::MAX.unbounded_shl(count);
        let columns = |count: u32| self.first_column * first(count);
        let column = home % self.width;
        let row_start = home - column;
        SlideSet::new([
            first(row_start),
            columns(column),
            !columns(column + 1),
            !first(row_start + self.width),
        ])
    }

    /// Every set of so many cells, ascending as numbers (by Gosper's method).
    pub(super) fn sets_of(self, count: usize) -> impl Iterator<Item = u32> {
        let next = |&cells: &u32| {
            // The top bit of the lowest run of ones moves up, and the rest go to the bottom.
            let carried = cells + (cells & cells.wrapping_neg());
            let rest = (cells ^ carried) >> (cells.trailing_zeros() + 2);
            Some(carried | rest)
        };
        let first = (1 << count) - 1;
        std::iter::successors(Some(first), next).take_while(move |&cells| cells <= self.all)
    }
}
