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
        Rotation(((place(cells, from) * 8 + place(cells ^ 1 << (from & 31), to)) & 63) as u8)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn keeps_order(self) -> bool {
        self.0 >> 3 == self.0 & 7
    }
}

/// Ranks the k! orders of k tiles as `word << lane_bits | lane`, and rotates them in one look-up.
pub(crate) struct Orders {
    tiles: usize,
    words: usize,
    /// `[rotation * words + word]`: the order that lane 0 of the word becomes.
    rotated: Box<[u16]>,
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
        let mut rotated = vec![0; 64 * words].into_boxed_slice();
        for (word, (pairs, _)) in supply.fillings(Pairs::default(), 0..tiles).enumerate() {
            for (from, to) in (0..tiles).flat_map(|from| (0..tiles).map(move |to| (from, to))) {
                let mut moved = pairs;
                let lane = rotate(&mut moved, from, to).map_or(0, |pair| 1 << pair);
                rotated[(from * 8 + to) * words + word] = (supply.rank(&moved[..tiles]).0 << (tiles / 2) | lane) as u16;
            }
        }
        Orders { tiles, words, rotated, shuffles: [const { OnceLock::new() }; 64] }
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
        let word = usize::from(order) >> self.lane_bits();
        self.rotated[rotation.index() * self.words + word] ^ (order & !(u16::MAX << self.lane_bits()))
    }

    /// Pulls into each order from the order that `rotation` makes of it.
    #[inline(always)]
    pub fn shuffle(&self, rotation: Rotation) -> &Shuffle {
        self.shuffles[rotation.index()].get_or_init(|| {
            Shuffle::new(self.rotated[rotation.index() * self.words..][..self.words].iter().map(|&order| {
                let lane = order & !(u16::MAX << self.lane_bits());
                (usize::from(order) >> self.lane_bits(), lane.checked_ilog2().map(|pair| pair as u8))
            }))
        })
    }
}
