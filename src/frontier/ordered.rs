//! The packing for small boards: the tiles in reading order, in one integer.

use super::packing::{ListPosition, MARK_BITS, MARK_MASK, Packing, mark_of};
use crate::puzzle::{Move, Position, Size, mix};
use std::{
    marker::PhantomData,
    ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr},
};

/// Odd, so that multiplying a key's high half by it loses nothing.
const HIGH_HALF_FACTOR: u64 = 0xff51_afd7_ed55_8ccd;

/// An integer that holds the marks, and above them every tile but the blank, the first lowest.
pub(super) trait Key:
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
    const TILE_BITS: usize;
    /// The tiles that fit, and the blank.
    const MAX_CELLS: usize = (8 * size_of::<Self>() - MARK_BITS) / Self::TILE_BITS + 1;
}

impl Key for u64 {
    const TILE_BITS: usize = 4;
}

impl Key for u128 {
    const TILE_BITS: usize = 5;
}

pub(super) struct Ordered<K> {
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
        let mut key = K::from(0);
        for &tile in position.tiles.iter().rev() {
            if usize::from(tile) != position.home {
                key = (key << K::TILE_BITS) | K::from(tile);
            }
        }
        key << MARK_BITS
    }
}

impl<K: Key> Packing for Ordered<K> {
    type Item = K;
    const MAX_DEPTH: usize = usize::MAX;

    fn start(&self) -> K {
        Self::pack(&self.solved)
    }

    /// A horizontal move keeps the order, and a vertical one rotates a row's worth of it.
    #[inline(always)]
    fn child(&self, item: K, at: ListPosition, way: Move) -> K {
        let width = self.solved.size.columns();
        let item = Self::marked(item >> MARK_BITS << MARK_BITS, mark_of(way.opposite()));
        let (first_place, places_up) = match way {
            Move::Left | Move::Right => return item,
            Move::Up => (at.blank - width, width - 1),
            Move::Down => (at.blank, 1),
        };
        let span = width * K::TILE_BITS;
        let turn = places_up * K::TILE_BITS;
        let mask = !(!K::from(0) << span) << (MARK_BITS + first_place * K::TILE_BITS);
        let window = item & mask;
        let rotated = ((window << turn) | (window >> (span - turn))) & mask;
        item ^ window ^ rotated
    }

    #[inline(always)]
    fn marks(item: K) -> u8 {
        item.into() as u8 & MARK_MASK
    }

    #[inline(always)]
    fn marked(item: K, marks: u8) -> K {
        item | K::from(marks.into())
    }

    #[inline(always)]
    fn hash(item: K) -> u64 {
        let order: u128 = (item >> MARK_BITS).into();
        let high = (order >> u64::BITS) as u64;
        mix(order as u64 ^ high.wrapping_mul(HIGH_HALF_FACTOR))
    }

    #[inline(always)]
    fn same(&self, one: K, other: K, _: ListPosition) -> bool {
        one >> MARK_BITS == other >> MARK_BITS
    }

    fn unpack(&self, item: K, at: ListPosition, tiles: &mut [u16]) {
        let mut order: u128 = (item >> MARK_BITS).into();
        for (cell, tile) in tiles.iter_mut().enumerate() {
            if cell == at.blank {
                *tile = self.solved.home as u16;
            } else {
                *tile = order as u16 & !(u16::MAX << K::TILE_BITS);
                order >>= K::TILE_BITS;
            }
        }
    }

    fn holds(&self, items: &[K], position: &Position, at: ListPosition) -> bool {
        let wanted = Self::pack(position);
        items.iter().any(|&item| self.same(item, wanted, at))
    }
}
