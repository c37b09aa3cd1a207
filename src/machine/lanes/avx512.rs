//! Sixteen lanes in an AVX-512 register.

use super::{ByteTable, LaneSet, LaneWork, Lanes, first_vector, first_vector_mut};
use std::{
    arch::x86_64::*,
    array,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};

const COUNT: usize = 16;

/// Invariant: the processor has the features of [`run`], since only that hands this type out.
#[derive(Clone, Copy)]
struct Avx512(__m512i);

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vpopcntdq")]
pub(super) fn run<W: LaneWork>(work: W) -> W::Output {
    work.run::<Avx512>()
}

/// Calls intrinsics that touch no memory.
macro_rules! avx512 {
    ($calls:expr) => {
        // SAFETY: they need only the features that are the type's invariant.
        unsafe { $calls }
    };
}

macro_rules! operator {
    ($operator:ident, $method:ident, $intrinsic:ident) => {
        impl $operator for Avx512 {
            type Output = Avx512;

            #[inline(always)]
            fn $method(self, other: Avx512) -> Avx512 {
                Avx512(avx512!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm512_add_epi32);
operator!(Sub, sub, _mm512_sub_epi32);
operator!(Mul, mul, _mm512_mullo_epi32);
operator!(BitAnd, bitand, _mm512_and_si512);
operator!(BitOr, bitor, _mm512_or_si512);
operator!(BitXor, bitxor, _mm512_xor_si512);

impl Shl<u32> for Avx512 {
    type Output = Avx512;

    #[inline(always)]
    fn shl(self, count: u32) -> Avx512 {
        self.shift_left(Avx512::splat(count))
    }
}

impl Shr<u32> for Avx512 {
    type Output = Avx512;

    #[inline(always)]
    fn shr(self, count: u32) -> Avx512 {
        self.shift_right(Avx512::splat(count))
    }
}

impl Avx512 {
    /// Each lane's own number.
    #[inline(always)]
    fn numbers() -> Avx512 {
        let numbers: [u32; COUNT] = array::from_fn(|lane| lane as u32);
        Avx512::load(&numbers)
    }

    /// A table of half a register, in both halves.
    #[inline(always)]
    fn twice(table: __m256i) -> Avx512 {
        Avx512(avx512!(_mm512_broadcast_i64x4(table)))
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = COUNT;

    #[inline(always)]
    fn splat(value: u32) -> Avx512 {
        Avx512(avx512!(_mm512_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn load(values: &[u32]) -> Avx512 {
        Avx512(bytemuck::cast(first_vector::<COUNT>(values)))
    }

    #[inline(always)]
    fn store(self, values: &mut [u32]) {
        *first_vector_mut::<COUNT>(values) = bytemuck::cast(self.0);
    }

    #[inline(always)]
    fn shift_left(self, counts: Avx512) -> Avx512 {
        Avx512(avx512!(_mm512_sllv_epi32(self.0, counts.0)))
    }

    #[inline(always)]
    fn shift_right(self, counts: Avx512) -> Avx512 {
        Avx512(avx512!(_mm512_srlv_epi32(self.0, counts.0)))
    }

    #[inline(always)]
    fn count_ones(self) -> Avx512 {
        Avx512(avx512!(_mm512_popcnt_epi32(self.0)))
    }

    #[inline(always)]
    fn equals(self, other: Avx512) -> Avx512 {
        Avx512::mask(avx512!(_mm512_cmpeq_epi32_mask(self.0, other.0)))
    }

    #[inline(always)]
    fn exceeds(self, other: Avx512) -> Avx512 {
        Avx512::mask(avx512!(_mm512_cmpgt_epi32_mask(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, set: Avx512, clear: Avx512) -> Avx512 {
        let lanes = self.lane_set();
        Avx512(avx512!(_mm512_mask_blend_epi32(lanes, clear.0, set.0)))
    }

    #[inline(always)]
    fn lane_set(self) -> LaneSet {
        avx512!(_mm512_cmplt_epi32_mask(self.0, _mm512_setzero_si512()))
    }

    #[inline(always)]
    fn permute(self, sources: Avx512) -> Avx512 {
        Avx512(avx512!(_mm512_permutexvar_epi32(sources.0, self.0)))
    }

    #[inline(always)]
    fn look_up(self, table: &ByteTable) -> Avx512 {
        let table = Avx512::twice(bytemuck::cast(*table));
        Avx512(avx512!(_mm512_permutexvar_epi8(self.0, table.0)))
    }

    #[inline(always)]
    fn packing(kept: LaneSet) -> Avx512 {
        let numbers = Avx512::numbers().0;
        Avx512(avx512!(_mm512_mask_compress_epi32(numbers, kept, numbers)))
    }

    #[inline(always)]
    fn unpacking(kept: LaneSet) -> Avx512 {
        let numbers = Avx512::numbers().0;
        Avx512(avx512!(_mm512_mask_expand_epi32(numbers, kept, numbers)))
    }

    #[inline(always)]
    fn mask(set: LaneSet) -> Avx512 {
        Avx512(avx512!(_mm512_maskz_set1_epi32(set, -1)))
    }
}
