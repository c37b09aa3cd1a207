//! Lanes in two NEON registers.

use super::{ByteTable, FEW_LANES, LaneSet, Lanes, first_vector, first_vector_mut};
use std::{
    arch::aarch64::*,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};

#[derive(Clone, Copy)]
pub(super) struct Neon([uint32x4_t; 2]);

/// Calls intrinsics that touch no memory.
macro_rules! neon {
    ($calls:expr) => {
        // SAFETY: they need only NEON, which is part of AArch64.
        unsafe { $calls }
    };
}

/// Times a lane's number, that of its first byte in each of four bytes; and the four offsets.
const FIRST_BYTE: u32 = 0x0404_0404;
const BYTE_OFFSETS: u32 = 0x0302_0100;
const LANE_BITS: [u32; FEW_LANES] = [1, 2, 4, 8, 16, 32, 64, 128];

impl Neon {
    #[inline(always)]
    fn map(self, operation: impl Fn(uint32x4_t) -> uint32x4_t) -> Neon {
        Neon([operation(self.0[0]), operation(self.0[1])])
    }

    #[inline(always)]
    fn zip(self, other: Neon, operation: impl Fn(uint32x4_t, uint32x4_t) -> uint32x4_t) -> Neon {
        let low = operation(self.0[0], other.0[0]);
        let high = operation(self.0[1], other.0[1]);
        Neon([low, high])
    }

    /// Shifts left where a count is positive, and right where it is negative.
    #[inline(always)]
    fn shift(self, counts: Neon) -> Neon {
        self.zip(counts, |values, counts| {
            neon!(vshlq_u32(values, vreinterpretq_s32_u32(counts)))
        })
    }

    /// The counts, with those that should leave 0 all made 32.
    #[inline(always)]
    fn capped(self) -> Neon {
        self.map(|counts| neon!(vminq_u32(counts, vdupq_n_u32(u32::BITS))))
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Neon {
            type Output = Neon;

            #[inline(always)]
            fn $method(self, other: Neon) -> Neon {
                self.zip(other, |one, other| neon!($intrinsic(one, other)))
            }
        }
    };
}

operator!(Add, add, vaddq_u32);
operator!(Sub, sub, vsubq_u32);
operator!(Mul, mul, vmulq_u32);
operator!(BitAnd, bitand, vandq_u32);
operator!(BitOr, bitor, vorrq_u32);
operator!(BitXor, bitxor, veorq_u32);

impl Shl<u32> for Neon {
    type Output = Neon;

    #[inline(always)]
    fn shl(self, count: u32) -> Neon {
        self.shift(Neon::splat(count))
    }
}

impl Shr<u32> for Neon {
    type Output = Neon;

    #[inline(always)]
    fn shr(self, count: u32) -> Neon {
        self.shift(Neon::splat(count.wrapping_neg()))
    }
}

impl Lanes for Neon {
    #[inline(always)]
    fn splat(value: u32) -> Neon {
        Neon([neon!(vdupq_n_u32(value)); 2])
    }

    #[inline(always)]
    fn load(values: &[u32]) -> Neon {
        Neon(bytemuck::cast(first_vector::<FEW_LANES>(values)))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        *first_vector_mut::<FEW_LANES>(values) = bytemuck::cast(self.0);
    }

    #[inline(always)]
    fn shift_left(self, counts: Neon) -> Neon {
        self.shift(counts.capped())
    }

    #[inline(always)]
    fn shift_right(self, counts: Neon) -> Neon {
        self.shift(Neon::splat(0) - counts.capped())
    }

    #[inline(always)]
    fn count_ones(self) -> Neon {
        self.map(|values| {
            let by_byte = neon!(vcntq_u8(vreinterpretq_u8_u32(values)));
            neon!(vpaddlq_u16(vpaddlq_u8(by_byte)))
        })
    }

    #[inline(always)]
    fn equals(self, other: Neon) -> Neon {
        self.zip(other, |one, other| neon!(vceqq_u32(one, other)))
    }

    #[inline(always)]
    fn exceeds(self, other: Neon) -> Neon {
        self.zip(other, |one, other| neon!(vcgtq_u32(one, other)))
    }

    #[inline(always)]
    fn select(self, set: Neon, clear: Neon) -> Neon {
        let low = neon!(vbslq_u32(self.0[0], set.0[0], clear.0[0]));
        let high = neon!(vbslq_u32(self.0[1], set.0[1], clear.0[1]));
        Neon([low, high])
    }

    #[inline(always)]
    fn lane_set(self) -> LaneSet {
        let Neon([low, high]) = self & Neon::load(&LANE_BITS);
        neon!(vaddvq_u32(vorrq_u32(low, high))) as LaneSet
    }

    #[inline(always)]
    fn permute(self, sources: Neon) -> Neon {
        let sources = sources & Neon::splat(FEW_LANES as u32 - 1);
        let bytes = sources.map(|lanes| neon!(vmulq_n_u32(lanes, FIRST_BYTE)));
        (bytes + Neon::splat(BYTE_OFFSETS)).look_up(&bytemuck::cast(self.0))
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable) -> Neon {
        let table: uint8x16x2_t = bytemuck::cast(*table);
        self.map(|indices| {
            let entries = neon!(vqtbl2q_u8(table, vreinterpretq_u8_u32(indices)));
            neon!(vreinterpretq_u32_u8(entries))
        })
    }
}
