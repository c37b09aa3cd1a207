//! The orders of a pattern's tiles.

use super::{Pairs, Shuffle, Supply, rotate};
use std::sync::OnceLock;

/// The most tiles in a pattern: 8! orders fit in 16 bits.
pub(crate) const MAX_TILES: usize = 8;

/// What a move does to an order: the tile at one place goes to another. `from * 8 + to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rotation(u8);

impl Rotation {
    /// The rotation when the tile on `from`, one of the occupied `cells`, slides to `to`.
    #[inline(always)]
    pub fn of(cells: u32, from: u32, to: u32) -> Rotation {
        let place = |cells: u32, cell: u32| (cells & !(u32::MAX << (cell & 31))).count_ones();
        let (from, to) = (place(cells, from), place(cells ^ 1 << (from & 31), to));
        // All moves that keep the order share one row of the table, which spares the cache.
        Rotation((if from == to { 0 } else { (from * 8 + to) & 63 }) as u8)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn keeps_order(self) -> bool {
        self.0 == 0
    }
}

/// A tile's move between two cells, made ready for any occupied cells.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// The cells before the tile's old place and before its new one. Both are empty for a horizontal move, so that all
    /// those share one row of the table of rotations.
    before: [u32; 2],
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
        let before = if from.abs_diff(to) == 1 {
            [0; 2]
        } else {
            [(1 << from) - 1, ((1 << to) - 1) & !(1 << from)]
        };
        Step {
            before,
            both: 1 << from | 1 << to,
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
        Rotation(
            (((cells & self.before[0]).count_ones() * 8 + (cells & self.before[1]).count_ones())
                & 63) as u8,
        )
    }
}

/// The words of [`MAX_TILES`] tiles. Every table of rotations has rows of this length, and room after them for any
/// 16-bit word, so that a look-up needs no bounds check. The room is never touched.
const ROW: usize = 2520;
type Rotated = [u16; 64 * ROW + (1 << 16)];

/// The table that rotates some [`Orders`], to be kept beside a hot loop's other data.
#[derive(Clone, Copy)]
pub(crate) struct Rotations<'a> {
    rotated: &'a Rotated,
    orders: u16,
    lanes: u16,
    lane_bits: u8,
}

impl<'a> Rotations<'a> {
    /// What [`apply`](Self::apply) needs to rotate an order.
    #[inline(always)]
    pub fn entry(&self, order: u16, rotation: Rotation) -> &'a u16 {
        &self.rotated[rotation.index() % 64 * ROW
            + usize::from((u32::from(order) >> (self.lane_bits % 32)) as u16)]
    }

    #[inline(always)]
    pub fn apply(&self, entry: u16, order: u16) -> u16 {
        entry ^ order & self.lanes
    }

    /// k!
    #[inline(always)]
    pub fn orders(&self) -> usize {
        self.orders.into()
    }
}

/// Ranks the k! orders of k tiles as `word << lane_bits | lane`, and rotates them in one look-up.
pub(crate) struct Orders {
    tiles: usize,
    words: usize,
    /// `[rotation * ROW + word]`: the order that lane 0 of the word becomes.
    rotated: Box<Rotated>,
    shuffles: [OnceLock<Shuffle>; 64],
}

impl Orders {
    /// The orders of 1 to [`MAX_TILES`] tiles, worked out once.
    pub fn of(tiles: usize) -> &'static Orders {
        static ALL: [OnceLock<Orders>; MAX_TILES + 1] = [const { OnceLock::new() }; MAX_TILES + 1];
        ALL[tiles].get_or_init(|| Orders::new(tiles))
    }

    fn new(tiles: usize) -> Orders {
        let supply = Supply::of(tiles);
        let words = supply.words();
        let mut rotated: Box<Rotated> = vec![0; size_of::<Rotated>() / 2]
            .try_into()
            .expect("the lengths agree");
        for (word, (pairs, _)) in supply.fillings(Pairs::default(), 0..tiles).enumerate() {
            for (from, to) in (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to))) {
                let mut moved = pairs;
                let lane = rotate(&mut moved, from, to).map_or(0, |pair| 1 << pair);
                rotated[(from * 8 + to) * ROW + word] =
                    (supply.rank(&moved[..tiles]).0 << (tiles / 2) | lane) as u16;
            }
        }
        Orders {
            tiles,
            words,
            rotated,
            shuffles: [const { OnceLock::new() }; 64],
        }
    }

    /// k!
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.words << self.lane_bits()
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.words
    }

    #[inline(always)]
    pub fn lane_bits(&self) -> usize {
        self.tiles / 2
    }

    /// The rank of a permutation of `0..k`.
    pub fn rank(&self, tiles: &[u8]) -> u16 {
        let (mut pairs, mut lane) = (Pairs::default(), 0);
        for (place, &tile) in tiles.iter().enumerate().rev() {
            pairs[place] = tile / 2;
            lane = lane & !(1 << (tile / 2)) | usize::from(tile & 1) << (tile / 2);
        }
        (Supply::of(self.tiles).rank(&pairs[..self.tiles]).0 << self.lane_bits() | lane) as u16
    }

    #[inline(always)]
    pub fn rotated(&self, order: u16, rotation: Rotation) -> u16 {
        let rotations = self.rotations();
        rotations.apply(*rotations.entry(order, rotation), order)
    }

    #[inline(always)]
    pub fn rotations(&self) -> Rotations<'_> {
        let lane_bits = self.lane_bits() as u8;
        Rotations {
            rotated: &self.rotated,
            orders: self.count() as u16,
            lanes: !(u16::MAX << lane_bits),
            lane_bits,
        }
    }

    /// Pulls into each order from the order that `rotation` makes of it.
    #[inline(always)]
    pub fn shuffle(&self, rotation: Rotation) -> &Shuffle {
        self.shuffles[rotation.index()].get_or_init(|| {
            Shuffle::new(
                self.rotated[rotation.index() * ROW..][..self.words]
                    .iter()
                    .map(|&order| {
                        let lane = order & !(u16::MAX << self.lane_bits());
                        (
                            usize::from(order) >> self.lane_bits(),
                            lane.checked_ilog2().map(|pair| pair as u8),
                        )
                    }),
            )
        })
    }
}
