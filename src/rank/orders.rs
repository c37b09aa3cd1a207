//! Numbers the orders of a pattern's tiles.

use super::{
    rotation::{MAX_TILES, Rotation},
    sequence::{Multiset, Sequence, rotate},
    shuffle::Shuffle,
};
use std::sync::OnceLock;

/// The sequences of [`MAX_TILES`] tiles: 8! / 2^4.
const ROW_LENGTH: usize = 2520;
/// A row for each rotation, and room after them for any 16-bit rank, so that a look-up needs no
/// bounds check. The room is never touched.
const ROTATED_LENGTH: usize = Rotation::COUNT * ROW_LENGTH + (1 << u16::BITS);

/// For each rotation and sequence, the order that the sequence's lane 0 becomes. For another lane,
/// XOR that lane in.
type Rotated = [u16; ROTATED_LENGTH];

/// Numbers the k! orders of k tiles as `sequence << lane_bits | lane`, and rotates them in one
/// look-up.
pub(crate) struct Orders {
    tiles: usize,
    sequences: usize,
    rotated: Box<Rotated>,
    shuffles: [OnceLock<Shuffle>; Rotation::COUNT],
}

impl Orders {
    /// The orders of 1 to [`MAX_TILES`] tiles, worked out once.
    pub fn of(tiles: usize) -> &'static Orders {
        static ALL: [OnceLock<Orders>; MAX_TILES + 1] = [const { OnceLock::new() }; _];
        ALL[tiles].get_or_init(|| Orders::new(tiles))
    }

    fn new(tiles: usize) -> Orders {
        let multiset = Multiset::of(tiles);
        let lane_bits = tiles / 2;
        let mut rotated = vec![0; ROTATED_LENGTH];
        for (rank, (sequence, _)) in multiset.fillings(Sequence::default(), 0..tiles).enumerate() {
            for from in 0..tiles {
                for to in 0..tiles {
                    let mut moved = sequence;
                    let lane = rotate(&mut moved, from, to).map_or(0, |pair| 1 << pair);
                    let order = (multiset.rank(&moved[..tiles]) << lane_bits) | lane;
                    let row = Rotation::between(from as u32, to as u32).index();
                    rotated[row * ROW_LENGTH + rank] = order as u16;
                }
            }
        }
        Orders {
            tiles,
            sequences: multiset.sequences(),
            rotated: rotated.try_into().expect("the lengths agree"),
            shuffles: [const { OnceLock::new() }; _],
        }
    }

    /// k!
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.sequences << self.lane_bits()
    }

    #[inline(always)]
    pub fn sequences(&self) -> usize {
        self.sequences
    }

    /// The number of lane bits: one for each whole pair.
    #[inline(always)]
    pub fn lane_bits(&self) -> usize {
        self.tiles / 2
    }

    /// The number of a permutation of `0..k`.
    pub fn rank(&self, tiles: &[u8]) -> u16 {
        let mut sequence = Sequence::default();
        let mut lane = 0;
        // Backwards, so that the first tile of each pair has the last say.
        for (place, &tile) in tiles.iter().enumerate().rev() {
            let pair = tile / 2;
            sequence[place] = pair;
            lane &= !(1 << pair);
            lane |= usize::from(tile % 2) << pair;
        }
        let rank = Multiset::of(self.tiles).rank(&sequence[..self.tiles]);
        ((rank << self.lane_bits()) | lane) as u16
    }

    #[inline(always)]
    pub fn rotated(&self, order: u16, rotation: Rotation) -> u16 {
        let sequence = usize::from(order >> self.lane_bits());
        self.rotated[rotation.index() * ROW_LENGTH + sequence] ^ (order & self.lane_mask())
    }

    #[inline(always)]
    fn lane_mask(&self) -> u16 {
        !(u16::MAX << self.lane_bits())
    }

    /// Pulls into each order from the order that `rotation` makes of it.
    #[inline(always)]
    pub fn shuffle(&self, rotation: Rotation) -> &Shuffle {
        self.shuffles[rotation.index()].get_or_init(|| {
            let row = &self.rotated[rotation.index() * ROW_LENGTH..][..self.sequences];
            Shuffle::new(row.iter().map(|&order| {
                let source = usize::from(order) >> self.lane_bits();
                let flipped = (order & self.lane_mask()).checked_ilog2();
                (source, flipped.map(|pair| pair as u8))
            }))
        })
    }
}
