//! [`Shuffle::pull`](super::Shuffle::pull) with gathers, and [`Word::flip`] on every element.
//!
//! Words of up to 32 bits are widened to 32-bit elements. A gather of four bytes could run past the
//! end of a block of narrower words, so it reads no further than the block's last four bytes, and
//! the word is then shifted down.
//!
//! # Safety
//!
//! For every function here, the three slices have one length, which is at least [`MIN_WORDS`], and
//! every entry's source is below it.

use super::Entry;
use crate::rank::word::{Flip, Flips, LOW_LANES, Word};
use std::arch::x86_64::*;

/// The elements of the widest vector.
pub(super) const MIN_WORDS: usize = 16;
/// Takes an entry to its source.
const SOURCE_SHIFT: i32 = Flip::BITS as i32;
/// Takes a number of bytes to one of bits.
const BYTE_SHIFT: i32 = u8::BITS.ilog2() as i32;

/// Where each vector of `step` words starts. The last overlaps the one before it, which does no
/// harm since ORing twice is ORing once.
#[inline(always)]
fn starts(length: usize, step: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(step)).map(move |index| (index * step).min(length - step))
}

/// For each of a shuffle's pairs: how far its flip moves a lane, and the lanes that move up.
#[inline]
#[target_feature(enable = "avx2")]
fn flip_tables(flips: Flips) -> (__m256i, __m256i) {
    let flips = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(flips.packed()));
    let [a, b, c, d, e, f, g, h] = LOW_LANES.map(|lanes| lanes as i32);
    let distances = _mm256_sllv_epi32(_mm256_set1_epi32(1), flips);
    let masks = _mm256_permutevar8x32_epi32(_mm256_setr_epi32(a, b, c, d, e, f, g, h), flips);
    (distances, masks)
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) unsafe fn pull_256<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    // SAFETY: the caller's promise is passed on.
    unsafe {
        match W::BITS {
            u64::BITS => pull_wide_256(entries, into, from, flips, invert),
            _ => pull_narrow_256(entries, into, from, flips, invert),
        }
    }
}

#[inline]
#[target_feature(enable = "avx2,avx512f")]
pub(super) unsafe fn pull_512<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    // SAFETY: the caller's promise is passed on.
    unsafe {
        match W::BITS {
            u64::BITS => pull_wide_512(entries, into, from, flips, invert),
            _ => pull_narrow_512(entries, into, from, flips, invert),
        }
    }
}

/// For words of 64 bits.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pull_wide_256<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    let invert = _mm256_set1_epi64x(invert.into() as i64);
    let flips = _mm256_set1_epi64x(flips.packed());
    let flip_mask = _mm256_set1_epi64x(Flip::COUNT as i64 - 1);
    for at in starts(entries.len(), size_of::<__m256i>() / size_of::<u64>()) {
        // SAFETY: a vector from `at` is inside each slice, and so are the gathered words. A masked
        // flip is an index into `LOW_LANES`.
        unsafe {
            let first = entries.as_ptr().add(at);
            let entry = match E::BITS {
                u16::BITS => _mm256_cvtepu16_epi64(_mm_loadl_epi64(first.cast())),
                _ => _mm256_cvtepu32_epi64(_mm_loadu_si128(first.cast())),
            };
            let source = _mm256_srli_epi64::<SOURCE_SHIFT>(entry);
            let word = _mm256_i64gather_epi64::<8>(from.as_ptr().cast(), source);
            let word = _mm256_xor_si256(word, invert);

            let flip_offset = _mm256_slli_epi64::<BYTE_SHIFT>(_mm256_and_si256(entry, flip_mask));
            let flip = _mm256_and_si256(_mm256_srlv_epi64(flips, flip_offset), flip_mask);
            let distance = _mm256_sllv_epi64(_mm256_set1_epi64x(1), flip);
            let low = _mm256_i64gather_epi64::<8>(LOW_LANES.as_ptr().cast(), flip);
            let differing = _mm256_xor_si256(_mm256_srlv_epi64(word, distance), word);
            let differing = _mm256_and_si256(differing, low);
            let word = _mm256_xor_si256(word, differing);
            let word = _mm256_xor_si256(word, _mm256_sllv_epi64(differing, distance));

            let out = into.as_mut_ptr().add(at).cast();
            _mm256_storeu_si256(out, _mm256_or_si256(_mm256_loadu_si256(out), word));
        }
    }
}

/// For words of 8, 16 or 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pull_narrow_256<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    let (distances, masks) = flip_tables(flips);
    let invert = _mm256_set1_epi32(invert.into() as i32);
    let word_mask = _mm256_set1_epi32((!W::ZERO).into() as i32);
    let word_shift = _mm_cvtsi32_si128(size_of::<W>().ilog2() as i32);
    let last_start = _mm256_set1_epi32((size_of_val(from) - size_of::<u32>()) as i32);
    for at in starts(entries.len(), size_of::<__m256i>() / size_of::<u32>()) {
        // SAFETY: a vector's words from `at` are inside each slice, and each gather starts at
        // least four bytes before the end of `from`.
        unsafe {
            let first = entries.as_ptr().add(at);
            let entry = match E::BITS {
                u16::BITS => _mm256_cvtepu16_epi32(_mm_loadu_si128(first.cast())),
                _ => _mm256_loadu_si256(first.cast()),
            };
            let offset = _mm256_sll_epi32(_mm256_srli_epi32::<SOURCE_SHIFT>(entry), word_shift);
            let start = match W::BITS {
                u32::BITS => offset,
                _ => _mm256_min_epu32(offset, last_start),
            };
            let word = _mm256_i32gather_epi32::<1>(from.as_ptr().cast(), start);
            let early = _mm256_slli_epi32::<BYTE_SHIFT>(_mm256_sub_epi32(offset, start));
            let word = _mm256_srlv_epi32(word, early);
            let word = _mm256_and_si256(_mm256_xor_si256(word, invert), word_mask);

            // A permutation reads only the entry's low three bits, which are its pair.
            let distance = _mm256_permutevar8x32_epi32(distances, entry);
            let low = _mm256_permutevar8x32_epi32(masks, entry);
            let differing = _mm256_xor_si256(_mm256_srlv_epi32(word, distance), word);
            let differing = _mm256_and_si256(differing, low);
            let word = _mm256_xor_si256(word, differing);
            let word = _mm256_xor_si256(word, _mm256_sllv_epi32(differing, distance));

            let out = into.as_mut_ptr().add(at);
            let upper = _mm256_extracti128_si256::<1>(word);
            let halves = _mm_packus_epi32(_mm256_castsi256_si128(word), upper);
            match W::BITS {
                u32::BITS => {
                    let merged = _mm256_or_si256(_mm256_loadu_si256(out.cast()), word);
                    _mm256_storeu_si256(out.cast(), merged);
                }
                u16::BITS => {
                    let merged = _mm_or_si128(_mm_loadu_si128(out.cast()), halves);
                    _mm_storeu_si128(out.cast(), merged);
                }
                _ => {
                    let bytes = _mm_packus_epi16(halves, halves);
                    let merged = _mm_or_si128(_mm_loadl_epi64(out.cast()), bytes);
                    _mm_storel_epi64(out.cast(), merged);
                }
            }
        }
    }
}

/// For words of 64 bits.
#[inline]
#[target_feature(enable = "avx2,avx512f")]
unsafe fn pull_wide_512<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    let invert = _mm512_set1_epi64(invert.into() as i64);
    let flips = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(flips.packed()));
    let distances = _mm512_sllv_epi64(_mm512_set1_epi64(1), flips);
    // SAFETY: `LOW_LANES` has 64 bytes.
    let low_lanes = unsafe { _mm512_loadu_si512(LOW_LANES.as_ptr().cast()) };
    let masks = _mm512_permutexvar_epi64(flips, low_lanes);
    for at in starts(entries.len(), size_of::<__m512i>() / size_of::<u64>()) {
        // SAFETY: a vector from `at` is inside each slice, and so are the gathered words.
        unsafe {
            let first = entries.as_ptr().add(at);
            let entry = match E::BITS {
                u16::BITS => _mm512_cvtepu16_epi64(_mm_loadu_si128(first.cast())),
                _ => _mm512_cvtepu32_epi64(_mm256_loadu_si256(first.cast())),
            };
            let source = _mm512_srli_epi64::<{ Flip::BITS }>(entry);
            let word = _mm512_i64gather_epi64::<8>(source, from.as_ptr().cast());
            let word = _mm512_xor_si512(word, invert);

            let distance = _mm512_permutexvar_epi64(entry, distances);
            let low = _mm512_permutexvar_epi64(entry, masks);
            let differing = _mm512_xor_si512(_mm512_srlv_epi64(word, distance), word);
            let differing = _mm512_and_si512(differing, low);
            let word = _mm512_xor_si512(word, differing);
            let word = _mm512_xor_si512(word, _mm512_sllv_epi64(differing, distance));

            let out = into.as_mut_ptr().add(at).cast();
            _mm512_storeu_si512(out, _mm512_or_si512(_mm512_loadu_si512(out), word));
        }
    }
}

/// For words of 8, 16 or 32 bits.
#[inline]
#[target_feature(enable = "avx2,avx512f")]
unsafe fn pull_narrow_512<W: Word, E: Entry>(
    entries: &[E],
    into: &mut [W],
    from: &[W],
    flips: Flips,
    invert: W,
) {
    // A permutation of 16 elements reads four bits of the entry, so both halves hold the tables.
    let (distances, masks) = flip_tables(flips);
    let distances = _mm512_broadcast_i64x4(distances);
    let masks = _mm512_broadcast_i64x4(masks);
    let invert = _mm512_set1_epi32(invert.into() as i32);
    let word_shift = _mm_cvtsi32_si128(size_of::<W>().ilog2() as i32);
    let last_start = _mm512_set1_epi32((size_of_val(from) - size_of::<u32>()) as i32);
    for at in starts(entries.len(), size_of::<__m512i>() / size_of::<u32>()) {
        // SAFETY: a vector's words from `at` are inside each slice, and each gather starts at
        // least four bytes before the end of `from`.
        unsafe {
            let first = entries.as_ptr().add(at);
            let entry = match E::BITS {
                u16::BITS => _mm512_cvtepu16_epi32(_mm256_loadu_si256(first.cast())),
                _ => _mm512_loadu_si512(first.cast()),
            };
            let offset = _mm512_sll_epi32(_mm512_srli_epi32::<{ Flip::BITS }>(entry), word_shift);
            let start = match W::BITS {
                u32::BITS => offset,
                _ => _mm512_min_epu32(offset, last_start),
            };
            let word = _mm512_i32gather_epi32::<1>(start, from.as_ptr().cast());
            let early = _mm512_slli_epi32::<{ BYTE_SHIFT as u32 }>(_mm512_sub_epi32(offset, start));
            let word = _mm512_xor_si512(_mm512_srlv_epi32(word, early), invert);

            let distance = _mm512_permutexvar_epi32(entry, distances);
            let low = _mm512_permutexvar_epi32(entry, masks);
            let differing = _mm512_xor_si512(_mm512_srlv_epi32(word, distance), word);
            let differing = _mm512_and_si512(differing, low);
            let word = _mm512_xor_si512(word, differing);
            let word = _mm512_xor_si512(word, _mm512_sllv_epi32(differing, distance));

            let out = into.as_mut_ptr().add(at);
            match W::BITS {
                u32::BITS => {
                    let merged = _mm512_or_si512(_mm512_loadu_si512(out.cast()), word);
                    _mm512_storeu_si512(out.cast(), merged);
                }
                u16::BITS => {
                    let halves = _mm512_cvtepi32_epi16(word);
                    let merged = _mm256_or_si256(_mm256_loadu_si256(out.cast()), halves);
                    _mm256_storeu_si256(out.cast(), merged);
                }
                _ => {
                    let bytes = _mm512_cvtepi32_epi8(word);
                    let merged = _mm_or_si128(_mm_loadu_si128(out.cast()), bytes);
                    _mm_storeu_si128(out.cast(), merged);
                }
            }
        }
    }
}
