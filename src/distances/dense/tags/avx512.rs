//! A whole line at a time, with the instructions that compress and expand under a mask.
#![allow(unsafe_code)]

use super::{
    line::{CacheLine, LineCodec, LineUnits, Tag},
    runs::LineWork,
};
use crate::machine::{Kernel, Level};
use std::arch::x86_64::*;

/// Invariant: the processor has AVX-512F, since only [`try_run`] hands this type out.
struct Avx512;

/// Does `work`, or gives it back if the kernel is another.
#[inline(always)]
pub(super) fn try_run<W: LineWork>(kernel: Kernel, work: W) -> Result<W::Output, W> {
    #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi2,popcnt")]
    fn run<W: LineWork>(work: W) -> W::Output {
        work.run::<Avx512>()
    }
    match kernel.level() {
        // SAFETY: a `Kernel` of this level exists only if these features were detected.
        Level::Avx512 => Ok(unsafe { run(work) }),
        _ => Err(work),
    }
}

impl LineCodec for Avx512 {
    #[inline(always)]
    fn squeeze(line: &CacheLine, room: &mut LineUnits) -> Tag {
        let units = bytemuck::cast(line.0);
        // SAFETY: these touch no memory, and need only what the type's invariant gives.
        unsafe {
            let full = _mm512_cmpeq_epi32_mask(units, _mm512_set1_epi32(-1));
            let mixed = _mm512_mask_test_epi32_mask(!full, units, units);
            *room = bytemuck::cast(_mm512_maskz_compress_epi32(mixed, units));
            Tag { mixed, full }
        }
    }

    #[inline(always)]
    fn spread<const MERGES: bool>(tag: &Tag, ahead: &LineUnits, line: &mut CacheLine) {
        // SAFETY: as above.
        let units = unsafe {
            let full = _mm512_maskz_set1_epi32(tag.full, -1);
            let units = _mm512_mask_expand_epi32(full, tag.mixed, bytemuck::cast(*ahead));
            if MERGES {
                _mm512_or_si512(units, bytemuck::cast(line.0))
            } else {
                units
            }
        };
        line.0 = bytemuck::cast(units);
    }
}
