//! What a tile's move does to the order of a pattern's tiles.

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
    pub(super) fn of(cells: u32, from: u32, to: u32) -> Rotation {
        let [old_place, new_place] =
            Rotation::cells_before(from, to).map(|before| (cells & before).count_ones());
        if old_place == new_place {
            Rotation::IDENTITY
        } else {
            Rotation::between(old_place, new_place)
        }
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

/// A tile's move between two cells, made ready for any occupied cells.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// [`Rotation::cells_before`]; or no cells for a horizontal move, which gives the identity.
    before: [u32; 2],
    /// The two cells.
    both: u32,
    /// The [domino](super::Classes::domino) of the cell that the tile leaves.
    pub domino: u8,
}

impl Step {
    /// A placeholder.
    pub const NONE: Step = Step {
        before: [0; 2],
        both: 0,
        domino: 0,
    };

    pub fn new(from: u32, to: u32, domino: u8) -> Step {
        let is_horizontal = from.abs_diff(to) == 1;
        Step {
            before: if is_horizontal {
                [0; 2]
            } else {
                Rotation::cells_before(from, to)
            },
            both: (1 << from) | (1 << to),
            domino,
        }
    }

    /// The cells occupied after the move.
    #[inline(always)]
    pub fn cells(&self, cells: u32) -> u32 {
        cells ^ self.both
    }

    #[inline(always)]
    pub fn rotation(&self, cells: u32) -> Rotation {
        let old_place = (cells & self.before[0]).count_ones();
        let new_place = (cells & self.before[1]).count_ones();
        Rotation::between(old_place, new_place)
    }
}
