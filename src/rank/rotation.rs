//! What a tile's move does to the order of a pattern's tiles.

use crate::machine::Lanes;

/// The most tiles in a pattern. A table of ten has 3.6 million entries for each class.
pub(crate) const MAX_TILES: usize = 10;

/// The tile at one place of an order goes to another, and those between close up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rotation<Place = u8> {
    pub(super) from: Place,
    pub(super) to: Place,
}

impl Rotation {
    /// The rotation when the tile on cell `from`, one of the occupied `cells`, slides to cell `to`.
    #[inline(always)]
    pub fn of(cells: u32, from: u32, to: u32) -> Rotation {
        let below = |cell: u32| !u32::MAX.wrapping_shl(cell);
        let others = cells & !1u32.wrapping_shl(from);
        Rotation {
            from: (others & below(from)).count_ones() as u8,
            to: (others & below(to)).count_ones() as u8,
        }
    }

    /// The place that the tile leaves, and the one that it takes.
    pub fn places(self) -> (usize, usize) {
        (self.from.into(), self.to.into())
    }

    #[inline(always)]
    pub fn keeps_order(self) -> bool {
        self.from == self.to
    }
}

impl<L: Lanes> Rotation<L> {
    /// [`of`](Rotation::of) for several moves, each from the one cell in `left` to that in
    /// `entered`.
    #[inline(always)]
    pub fn in_lanes(cells: L, left: L, entered: L) -> Self {
        let one = L::splat(1);
        Rotation {
            from: (cells & (left - one)).count_ones(),
            to: ((cells ^ left) & (entered - one)).count_ones(),
        }
    }
}
