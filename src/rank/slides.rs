//! Sets of slides as the bits of an integer.

/// The ways that a tile can slide, in the order of a set's bits: down, right, left and up.
pub(super) const WAYS: usize = 4;
/// Each way has a set of cells.
const WAY_BITS: usize = u32::BITS as usize;

/// Slides, each known by its way and by the cell that it leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SlideSet(u128);

impl SlideSet {
    pub const NONE: SlideSet = SlideSet(0);

    /// From the cells that are left in each way.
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
