//! Numbers the orders of a pattern's tiles.

use super::{
    rotation::{MAX_TILES, Rotation},
    sequence::{Multiset, Sequence, rotate},
    shuffle::Shuffle,
};
use crate::{machine::prefetch, puzzle::Size};
use std::sync::OnceLock;

/// The most places that a move on a `board` takes a tile: it passes the cells of a row but one.
fn reach(board: Size) -> usize {
    board.columns().min(MAX_TILES) - 1
}

/// The places that a tile may go to on a `board`, its own among them.
pub(super) fn targets(board: Size) -> usize {
    2 * reach(board) + 1
}

/// Numbers the k! orders of k tiles as `sequence << lane_bits | lane`, and rotates them in one
/// look-up.
pub(crate) struct Orders {
    tiles: usize,
    sequences: usize,
    targets: usize,
    /// For each sequence, each place and each target of that place, the order that the sequence's
    /// lane 0 becomes. For another lane, XOR that lane in. A search tries many rotations of one
    /// order, so they lie together.
    rotated: Box<[u32]>,
    /// The shuffle from each place to each other.
    shuffles: [[OnceLock<Shuffle<u32>>; MAX_TILES]; MAX_TILES],
}

impl Orders {
    /// The orders of 1 to [`MAX_TILES`] tiles on a `board`, worked out once.
    pub fn of(board: Size, tiles: usize) -> &'static Orders {
        type ByTiles = [OnceLock<Box<Orders>>; MAX_TILES + 1];
        static BY_REACH: [ByTiles; MAX_TILES] = [const { [const { OnceLock::new() }; _] }; _];
        BY_REACH[reach(board)][tiles].get_or_init(|| Box::new(Orders::new(board, tiles)))
    }

    /// The most memory of those orders, with all their shuffles.
    pub fn bytes(board: Size, tiles: usize) -> u64 {
        let entries = Multiset::of(tiles).sequences() * tiles * targets(board);
        (2 * entries * size_of::<u32>()) as u64
    }

    fn new(board: Size, tiles: usize) -> Orders {
        let multiset = Multiset::of(tiles);
        let lane_bits = tiles / 2;
        let reach = reach(board);
        let targets = targets(board);
        let mut rotated = vec![0; multiset.sequences() * tiles * targets];
        for (rank, (sequence, _)) in multiset.fillings(Sequence::default(), 0..tiles).enumerate() {
            for from in 0..tiles {
                let unmoved = (rank * tiles + from) * targets;
                for to in from.saturating_sub(reach)..tiles.min(from + reach + 1) {
                    let mut moved = sequence;
                    let lane = rotate(&mut moved, from, to).map_or(0, |pair| 1 << pair);
                    let order = (multiset.rank(&moved[..tiles]) << lane_bits) | lane;
                    rotated[unmoved + to - from] = order as u32;
                }
            }
        }
        Orders {
            tiles,
            sequences: multiset.sequences(),
            targets,
            rotated: rotated.into(),
            shuffles: [const { [const { OnceLock::new() }; _] }; _],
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
    pub fn rank(&self, tiles: &[u8]) -> u32 {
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
        ((rank << self.lane_bits()) | lane) as u32
    }

    /// The permutation of `0..k` that has a number.
    pub fn unrank(&self, order: usize) -> Vec<u8> {
        let sequence = Multiset::of(self.tiles).unrank(order >> self.lane_bits());
        // For each pair, whether its next tile is the higher one.
        let mut lane = order as u32 & self.lane_mask();
        let tile = |&pair: &u8| {
            let is_higher = (lane >> pair) as u8 & 1;
            lane ^= 1 << pair;
            2 * pair + is_higher
        };
        sequence[..self.tiles].iter().map(tile).collect()
    }

    pub(super) fn all_rotated(&self) -> &[u32] {
        &self.rotated
    }

    #[inline(always)]
    pub fn rotated(&self, order: u32, rotation: Rotation) -> u32 {
        self.rotated[self.entry(order, rotation)] ^ (order & self.lane_mask())
    }

    /// Prefetches what [`rotated`](Self::rotated) reads.
    #[inline(always)]
    pub fn prepare(&self, order: u32, rotation: Rotation) {
        prefetch(&self.rotated, self.entry(order, rotation));
    }

    #[inline(always)]
    fn entry(&self, order: u32, rotation: Rotation) -> usize {
        let [from, to] = [rotation.from, rotation.to].map(usize::from);
        // All the moves that keep the order read one entry, which spares the cache.
        let place = if rotation.keeps_order() { 0 } else { from };
        let sequence = order as usize >> self.lane_bits();
        (sequence * self.tiles + place) * self.targets + to - from
    }

    #[inline(always)]
    fn lane_mask(&self) -> u32 {
        !(u32::MAX << self.lane_bits())
    }

    /// Pulls into each order from the order that `rotation` makes of it.
    #[inline(always)]
    pub fn shuffle(&self, rotation: Rotation) -> &Shuffle<u32> {
        self.shuffles[usize::from(rotation.from)][usize::from(rotation.to)].get_or_init(|| {
            Shuffle::new((0..self.sequences as u32).map(|sequence| {
                let order = self.rotated(sequence << self.lane_bits(), rotation);
                let source = order as usize >> self.lane_bits();
                let flipped = (order & self.lane_mask()).checked_ilog2();
                (source, flipped.map(|pair| pair as u8))
            }))
        })
    }
}
