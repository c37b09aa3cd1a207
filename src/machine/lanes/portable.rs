//! Lanes as a plain array, which the compiler may vectorise.

use super::{ByteTable, FEW_LANES, LaneSet, Lanes, first_vector, first_vector_mut};
use std::{
    array,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};

#[derive(Clone, Copy)]
pub(super) struct Portable([u32; FEW_LANES]);

impl Portable {
    #[inline(always)]
    fn map(self, operation: impl Fn(u32) -> u32) -> Portable {
        Portable(array::from_fn(|lane| operation(self.0[lane])))
    }

    #[inline(always)]
    fn zip(self, other: Portable, operation: impl Fn(u32, u32) -> u32) -> Portable {
        Portable(array::from_fn(|lane| {
            operation(self.0[lane], other.0[lane])
        }))
    }
}

#[inline(always)]
fn mask(is_set: bool) -> u32 {
    u32::from(is_set).wrapping_neg()
}

macro_rules! operator {
    ($operator:ident, $method:ident, $operation:path) => {
        impl $operator for Portable {
            type Output = Portable;

            #[inline(always)]
            fn $method(self, other: Portable) -> Portable {
                self.zip(other, $operation)
            }
        }
    };
}

operator!(Add, add, u32::wrapping_add);
operator!(Sub, sub, u32::wrapping_sub);
operator!(Mul, mul, u32::wrapping_mul);
operator!(BitAnd, bitand, u32::bitand);
operator!(BitOr, bitor, u32::bitor);
operator!(BitXor, bitxor, u32::bitxor);

impl Shl<u32> for Portable {
    type Output = Portable;

    #[inline(always)]
    fn shl(self, count: u32) -> Portable {
        self.map(|value| value << count)
    }
}

impl Shr<u32> for Portable {
    type Output = Portable;

    #[inline(always)]
    fn shr(self, count: u32) -> Portable {
        self.map(|value| value >> count)
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn splat(value: u32) -> Portable {
        Portable([value; FEW_LANES])
    }

    #[inline(always)]
    fn load(values: &[u32]) -> Portable {
        Portable(first_vector(values))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        *first_vector_mut(values) = self.0;
    }

    #[inline(always)]
    fn shift_left(self, counts: Portable) -> Portable {
        self.zip(counts, u32::unbounded_shl)
    }

    #[inline(always)]
    fn shift_right(self, counts: Portable) -> Portable {
        self.zip(counts, u32::unbounded_shr)
    }

    #[inline(always)]
    fn count_ones(self) -> Portable {
        self.map(u32::count_ones)
    }

    #[inline(always)]
    fn equals(self, other: Portable) -> Portable {
        self.zip(other, |one, other| mask(one == other))
    }

    #[inline(always)]
    fn exceeds(self, other: Portable) -> Portable {
        self.zip(other, |one, other| mask(one > other))
    }

    #[inline(always)]
    fn select(self, set: Portable, clear: Portable) -> Portable {
        clear ^ (self & (set ^ clear))
    }

    #[inline(always)]
    fn lane_set(self) -> LaneSet {
        let bits = (0..FEW_LANES).map(|lane| self.0[lane] & (1 << lane));
        bits.sum::<u32>() as LaneSet
    }

    #[inline(always)]
    fn permute(self, sources: Portable) -> Portable {
        sources.map(|source| self.0[source as usize % FEW_LANES])
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable) -> Portable {
        let entry = |byte: u8| table[usize::from(byte) % table.len()];
        self.map(|value| u32::from_le_bytes(value.to_le_bytes().map(entry)))
    }
}
