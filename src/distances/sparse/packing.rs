//! States as list items. The blank's cell is the list's, and four bits mark the moves that lead back a layer.

use crate::puzzle::{Move, Position, Size};
use std::{
    marker::PhantomData,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

/// Where the states of a list are.
#[derive(Clone, Copy)]
pub(crate) struct Whereabouts {
    pub blank: usize,
    pub depth: usize,
}

/// A way to pack states that are reached from the solved position.
pub(crate) trait Packing: Sync {
    type Item: bytemuck::Pod + Send + Sync;
    const MAX_DEPTH: usize;

    fn start(&self) -> Self::Item;
    /// The state after a legal move, with only the way back marked.
    fn child(&self, item: Self::Item, at: Whereabouts, way: Move) -> Self::Item;
    fn marks(item: Self::Item) -> u8;
    fn marked(item: Self::Item, marks: u8) -> Self::Item;
    fn hash(item: Self::Item) -> u64;
    fn same(&self, one: Self::Item, other: Self::Item, at: Whereabouts) -> bool;
    /// Whether one of `items` is `position`.
    fn holds(&self, items: &[Self::Item], position: &Position, at: Whereabouts) -> bool;
}

#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// An integer that holds an order.
pub(crate) trait Key:
    bytemuck::Pod
    + Send
    + Sync
    + Eq
    + From<u16>
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The bits of a tile.
    const FIELD: usize;
}

impl Key for u64 {
    const FIELD: usize = 4;
}

impl Key for u128 {
    const FIELD: usize = 5;
}

/// The tiles in reading order, for boards of up to 16 cells in a `u64` or 25 in a `u128`.
pub(crate) struct Ordered<K> {
    solved: Position,
    key: PhantomData<K>,
}

impl<K: Key> Ordered<K> {
    pub fn new(size: Size, home: usize) -> Self {
        Ordered {
            solved: Position::solved(size, home),
            key: PhantomData,
        }
    }

    fn pack(position: &Position) -> K {
        let tiles = position
            .tiles
            .iter()
            .rev()
            .filter(|&&tile| usize::from(tile) != position.home);
        tiles.fold(K::from(0), |key, &tile| key << K::FIELD | K::from(tile)) << 4
    }
}

impl<K: Key> Packing for Ordered<K> {
    type Item = K;
    const MAX_DEPTH: usize = usize::MAX;

    fn start(&self) -> K {
        Self::pack(&self.solved)
    }

    #[inline(always)]
    fn child(&self, item: K, at: Whereabouts, way: Move) -> K {
        let (width, back) = (
            self.solved.size.columns(),
            K::from(1 << way.opposite() as u16),
        );
        let item = item >> 4 << 4 | back;
        let (first, turn) = match way {
            Move::Left | Move::Right => return item,
            Move::Up => (at.blank - width, (width - 1) * K::FIELD),
            Move::Down => (at.blank, K::FIELD),
        };
        let (shift, span) = (4 + first * K::FIELD, width * K::FIELD);
        let mask = !(!K::from(0) << span) << shift;
        let window = item & mask;
        item ^ window ^ (window << turn | window >> (span - turn)) & mask
    }

    #[inline(always)]
    fn marks(item: K) -> u8 {
        item.into() as u8 & 15
    }

    #[inline(always)]
    fn marked(item: K, marks: u8) -> K {
        item | K::from(marks.into())
    }

    #[inline(always)]
    fn hash(item: K) -> u64 {
        let order = (item >> 4).into();
        mix(order as u64 ^ ((order >> 64) as u64).wrapping_mul(0xff51_afd7_ed55_8ccd))
    }

    #[inline(always)]
    fn same(&self, one: K, other: K, _: Whereabouts) -> bool {
        one >> 4 == other >> 4
    }

    fn holds(&self, items: &[K], position: &Position, at: Whereabouts) -> bool {
        let wanted = Self::pack(position);
        items.iter().any(|&item| self.same(item, wanted, at))
    }
}

/// For boards of any size: the path that first reached the state, and a hash of the state. Equal hashes are confirmed
/// by tracing both paths, so the counts are exact.
pub(crate) struct Traced {
    pub size: Size,
}

#[inline(always)]
pub(crate) fn placement_hash(tile: usize, cell: usize) -> u64 {
    mix((tile << 16 | cell) as u64)
}

impl Traced {
    /// The blank's steps backwards, each as the cell that it is on and the cell that it came from.
    #[inline(always)]
    fn steps(&self, item: [u64; 3], at: Whereabouts) -> impl Iterator<Item = (usize, usize)> {
        let (mut path, mut blank, size) = (
            (u128::from(item[1]) << 64 | u128::from(item[0])) >> 4,
            at.blank,
            self.size,
        );
        (0..at.depth).map(move |_| {
            let here = blank;
            (blank, path) = (
                size.beside(here, Move::from_bits(path as usize).opposite()),
                path >> 2,
            );
            (here, blank)
        })
    }

    /// The home of the tile on `cell`.
    #[inline(always)]
    fn tile(&self, item: [u64; 3], at: Whereabouts, cell: usize) -> usize {
        let undo = |cell, (here, before)| {
            if cell == before {
                here
            } else if cell == here {
                before
            } else {
                cell
            }
        };
        self.steps(item, at).fold(cell, undo)
    }
}

impl Packing for Traced {
    /// The low and high halves of the path with its marks, and the hash.
    type Item = [u64; 3];
    const MAX_DEPTH: usize = 62;

    fn start(&self) -> [u64; 3] {
        [0; 3]
    }

    #[inline(always)]
    fn child(&self, item: [u64; 3], at: Whereabouts, way: Move) -> [u64; 3] {
        let from = self.size.beside(at.blank, way);
        let tile = self.tile(item, at, from);
        let path = (u128::from(item[1]) << 64 | u128::from(item[0] & !15)) << 2
            | (way as u128) << 4
            | 1 << way.opposite() as u8;
        [
            path as u64,
            (path >> 64) as u64,
            item[2] ^ placement_hash(tile, from) ^ placement_hash(tile, at.blank),
        ]
    }

    #[inline(always)]
    fn marks(item: [u64; 3]) -> u8 {
        item[0] as u8 & 15
    }

    #[inline(always)]
    fn marked(item: [u64; 3], marks: u8) -> [u64; 3] {
        [item[0] | u64::from(marks), item[1], item[2]]
    }

    #[inline(always)]
    fn hash(item: [u64; 3]) -> u64 {
        item[2]
    }

    #[inline(always)]
    fn same(&self, one: [u64; 3], other: [u64; 3], at: Whereabouts) -> bool {
        let agree = |(_, cell)| self.tile(one, at, cell) == self.tile(other, at, cell);
        one[2] == other[2] && self.steps(one, at).chain(self.steps(other, at)).all(agree)
    }

    fn holds(&self, items: &[[u64; 3]], position: &Position, at: Whereabouts) -> bool {
        let tiles = || {
            position
                .tiles
                .iter()
                .map(|&tile| usize::from(tile))
                .enumerate()
        };
        let moved = tiles().filter(|&(cell, tile)| tile != cell && tile != position.home);
        let hash = moved.fold(0, |hash, (cell, tile)| {
            hash ^ placement_hash(tile, cell) ^ placement_hash(tile, tile)
        });
        items.iter().any(|&item| {
            item[2] == hash && tiles().all(|(cell, tile)| self.tile(item, at, cell) == tile)
        })
    }
}
