//! Lanes in an AVX2 register.

use super::{ByteTable, FEW_LANES, LaneSet, LaneWork, Lanes, first_vector, first_vector_mut};
use std::{
    arch::x86_64::*,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};

/// Invariant: the processor has AVX2, since only [`run`] hands this type out.
#[derive(Clone, Copy)]
struct Avx2(__m256i);

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
pub(super) fn run<W: LaneWork>(work: W) -> W::Output {
    work.run::<Avx2>()
}

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($calls:expr) => {
        // SAFETY: they need only AVX2, which is the type's invariant.
        unsafe { $calls }
    };
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Avx2 {
            type Output = Avx2;

            #[inline(always)]
            fn $method(self, other: Avx2) -> Avx2 {
                Avx2(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm256_add_epi32);
operator!(Sub, sub, _mm256_sub_epi32);
operator!(Mul, mul, _mm256_mullo_epi32);
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Shl<u32> for Avx2 {
    type Output = Avx2;

    #[inline(always)]
    fn shl(self, count: u32) -> Avx2 {
        self.shift_left(Avx2::splat(count))
    }
}

impl Shr<u32> for Avx2 {
    type Output = Avx2;

    #[inline(always)]
    fn shr(self, count: u32) -> Avx2 {
        self.shift_right(Avx2::splat(count))
    }
}

const NIBBLE_BITS: u32 = 4;
const LOW_NIBBLES: u32 = 0x0f0f_0f0f;
const ONES_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

impl Avx2 {
    /// Replaces each byte by the entry for its low nibble. Its top bit must be clear.
    #[inline(always)]
    fn look_up_nibbles(self, table: [u8; 16]) -> Avx2 {
        let table = avx2!(_mm256_broadcastsi128_si256(bytemuck::cast(table)));
        Avx2(avx2!(_mm256_shuffle_epi8(table, self.0)))
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn splat(value: u32) -> Avx2 {
        Avx2(avx2!(_mm256_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn load(values: &[u32]) -> Avx2 {
        Avx2(bytemuck::cast(first_vector::<FEW_LANES>(values)))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        *first_vector_mut::<FEW_LANES>(values) = bytemuck::cast(self.0);
    }

    #[inline(always)]
    fn shift_left(self, counts: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_sllv_epi32(self.0, counts.0)))
    }

    #[inline(always)]
    fn shift_right(self, counts: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_srlv_epi32(self.0, counts.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Avx2 {
        let nibbles = Avx2::splat(LOW_NIBBLES);
        let low = (self & nibbles).look_up_nibbles(ONES_IN_NIBBLE);
        let high = ((self >> NIBBLE_BITS) & nibbles).look_up_nibbles(ONES_IN_NIBBLE);
        // Multiplying by 1 and adding neighbours, twice, sums a lane's four bytes.
        let halves = avx2!(_mm256_maddubs_epi16((low + high).0, _mm256_set1_epi8(1)));
        Avx2(avx2!(_mm256_madd_epi16(halves, _mm256_set1_epi16(1))))
    }

    #[inline(always)]
    fn equals(self, other: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_cmpeq_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn exceeds(self, other: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_cmpgt_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, set: Avx2, clear: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_blendv_epi8(clear.0, set.0, self.0)))
    }

    #[inline(always)]
    fn lane_set(self) -> LaneSet {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(self.0))) as LaneSet
    }

    #[inline(always)]
    fn permute(self, sources: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_permutevar8x32_epi32(self.0, sources.0)))
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable) -> Avx2 {
        let [low, high]: [[u8; 16]; 2] = bytemuck::cast(*table);
        // The bit above an index's low nibble goes to the top of its byte, where the blend looks.
        let is_high = self << (u8::BITS - 1 - NIBBLE_BITS);
        is_high.select(self.look_up_nibbles(high), self.look_up_nibbles(low))
    }
}
