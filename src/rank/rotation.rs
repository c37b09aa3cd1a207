//! What a tile's move does to the order of a pattern's tiles.

use crate::machine::Lanes;

/// The most tiles in a pattern: 8! orders fit in 16 bits.
pub(crate) const MAX_TILES: usize = 8;

/// The tile at one place of an order goes to another, and those between close up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rotation(u8);

impl Rotation {
    /// One more than the largest [`index`](Self::index).
    pub(super) const COUNT: usize = MAX_TILES * MAX_TILES;
    /// Every move that keeps the order is this one, which spares the cache a table's other rows.
    const IDENTITY: Rotation = Rotation(0);

    /// The rotation from place `from` to place `to`.
    #[inline(always)]
    pub(super) fn between(from: u32, to: u32) -> Rotation {
        Rotation(((from * MAX_TILES as u32 + to) % Rotation::COUNT as u32) as u8)
    }

    /// The rotation when the tile on cell `from`, one of the occupied `cells`, slides to cell `to`.
    #[inline(always)]
    pub fn of(cells: u32, from: u32, to: u32) -> Rotation {
        let [old_place, new_place] =
            Rotation::cells_before(from, to).map(|before| (cells & before).count_ones());
        if old_place == new_place {
            Rotation::IDENTITY
        } else {
            Rotation::between(old_place, new_place)
        }
    }

    /// [`of`](Self::of) for several moves, each from the one cell in `left` to that in `entered`.
    #[inline(always)]
    pub fn in_lanes<L: Lanes>(cells: L, left: L, entered: L) -> L {
        let one = L::splat(1);
        let old_place = (cells & (left - one)).count_ones();
        let new_place = ((cells ^ left) & (entered - one)).count_ones();
        let between = (old_place << MAX_TILES.ilog2()) + new_place;
        let identity = L::splat(Rotation::IDENTITY.0.into());
        old_place.equals(new_place).select(identity, between)
    }

    /// [`keeps_order`](Self::keeps_order) for several, as a mask.
    #[inline(always)]
    pub(super) fn keep_orders<L: Lanes>(rotations: L) -> L {
        rotations.equals(L::splat(Rotation::IDENTITY.0.into()))
    }

    /// Every rotation, by its index.
    pub(super) fn all() -> impl Iterator<Item = Rotation> {
        (0..Rotation::COUNT as u8).map(Rotation)
    }

    /// The cells whose tiles come before the moving one: before its move, and after it.
    #[inline(always)]
    fn cells_before(from: u32, to: u32) -> [u32; 2] {
        let below = |cell: u32| !u32::MAX.wrapping_shl(cell);
        [below(from), below(to) & !1u32.wrapping_shl(from)]
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % Rotation::COUNT
    }

    #[inline(always)]
    pub fn keeps_order(self) -> bool {
        self == Rotation::IDENTITY
    }
}
