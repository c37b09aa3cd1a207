//! The gather kernel: a move on a block of words, for AVX-512, AVX2 and any processor.
#![allow(unsafe_code)]

use super::word::{NO_FLIP, Word};
use crate::cpu::Kernel;
#[cfg(target_arch = "x86_64")]
use crate::cpu::Level;

/// For each word of a block, the word that it comes from and the slot of the pair that flips on the way.
pub(crate) struct Shuffle {
    /// `source << 3 | slot`. Invariant: every source is below `entries.len()`.
    entries: Box<[u16]>,
}

/// The pair behind each slot of a [`Shuffle`], so that one shuffle serves all blocks of one shape. Slot [`NO_FLIP`]
/// holds `NO_FLIP`.
#[derive(Clone, Copy)]
pub(crate) struct Flips(pub [u8; 8]);

impl Flips {
    /// Slot p is pair p, for the first `lane_bits` pairs.
    pub fn direct(lane_bits: usize) -> Flips {
        Flips(std::array::from_fn(|pair| {
            if pair < lane_bits {
                pair as u8
            } else {
                NO_FLIP
            }
        }))
    }
}

impl Shuffle {
    /// Takes each word's source and slot, for at most 8,192 words.
    pub fn new(words: impl Iterator<Item = (usize, Option<u8>)>) -> Shuffle {
        let entries: Box<[u16]> = words
            .map(|(source, slot)| (source as u16) << 3 | u16::from(slot.unwrap_or(NO_FLIP) & 7))
            .collect();
        assert!(
            entries.len() <= 1 << 13
                && entries
                    .iter()
                    .all(|&entry| usize::from(entry >> 3) < entries.len())
        );
        Shuffle { entries }
    }

    /// `into[i] |= flipped(from[source(i)] ^ invert)`. Both blocks have the shuffle's length.
    #[inline(always)]
    pub fn pull<W: Word>(
        &self,
        kernel: Kernel,
        into: &mut [W],
        from: &[W],
        flips: Flips,
        invert: W,
    ) {
        assert!(into.len() == self.entries.len() && from.len() == self.entries.len());
        match kernel.level() {
            // SAFETY: the kernel proves the instructions. The lengths are equal and at least 16, and the sources are
            // in range by the type's invariant.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if into.len() >= 16 => unsafe {
                x86::pull_512(&self.entries, into, from, flips, invert)
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 if into.len() >= 16 => unsafe {
                x86::pull_256(&self.entries, into, from, flips, invert)
            },
            _ => {
                for (into, &entry) in into.iter_mut().zip(&self.entries) {
                    *into = *into
                        | (from[usize::from(entry >> 3)] ^ invert)
                            .flip(flips.0[usize::from(entry & 7)]);
                }
            }
        }
    }
}

/// Both kernels widen words of up to 32 bits to 32-bit elements. A gather of four bytes could run past the end of a
/// block of narrower words, so they read no further than its last four bytes and shift the word down. The last vector
/// overlaps the one before it, which does no harm since ORing twice is ORing once.
///
/// # Safety
///
/// The three slices have one length, at least 16, and every `entry >> 3` is below it.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::super::word::{LOW_LANES, Word};
    use super::Flips;
    use std::arch::x86_64::*;

    #[inline(always)]
    fn starts(len: usize, step: usize) -> impl Iterator<Item = usize> {
        (0..len.div_ceil(step)).map(move |index| (index * step).min(len - step))
    }

    /// For each slot, how far its flip moves a lane, and the low 32 bits of the lanes that move up.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn flip_tables(flips: Flips) -> (__m256i, __m256i) {
        let pairs = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(flips.0)));
        let [a, b, c, d, e, f, g, h] = LOW_LANES.map(|lanes| lanes as i32);
        let masks = _mm256_permutevar8x32_epi32(_mm256_setr_epi32(a, b, c, d, e, f, g, h), pairs);
        (_mm256_sllv_epi32(_mm256_set1_epi32(1), pairs), masks)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) unsafe fn pull_256<W: Word>(
        entries: &[u16],
        into: &mut [W],
        from: &[W],
        flips: Flips,
        invert: W,
    ) {
        let (len, bytes, invert) = (entries.len(), size_of::<W>(), invert.into());
        let (entries, into, from) = (entries.as_ptr(), into.as_mut_ptr(), from.as_ptr());
        if bytes == 8 {
            let invert = _mm256_set1_epi64x(invert as i64);
            for at in starts(len, 4) {
                // SAFETY: `at + 4 <= len`, and the gathered indices are below `len`.
                unsafe {
                    let entry = _mm256_cvtepu16_epi64(_mm_loadl_epi64(entries.add(at).cast()));
                    let word =
                        _mm256_i64gather_epi64::<8>(from.cast(), _mm256_srli_epi64::<3>(entry));
                    let word = _mm256_xor_si256(word, invert);
                    let slot =
                        _mm256_slli_epi64::<3>(_mm256_and_si256(entry, _mm256_set1_epi64x(7)));
                    let pair =
                        _mm256_srlv_epi64(_mm256_set1_epi64x(i64::from_le_bytes(flips.0)), slot);
                    let pair = _mm256_and_si256(pair, _mm256_set1_epi64x(7));
                    let distance = _mm256_sllv_epi64(_mm256_set1_epi64x(1), pair);
                    let low = _mm256_i64gather_epi64::<8>(LOW_LANES.as_ptr().cast(), pair);
                    let differing = _mm256_and_si256(
                        _mm256_xor_si256(_mm256_srlv_epi64(word, distance), word),
                        low,
                    );
                    let word = _mm256_xor_si256(
                        _mm256_xor_si256(word, differing),
                        _mm256_sllv_epi64(differing, distance),
                    );
                    let out = into.add(at).cast();
                    _mm256_storeu_si256(out, _mm256_or_si256(_mm256_loadu_si256(out), word));
                }
            }
            return;
        }
        let (distances, masks) = flip_tables(flips);
        let (invert, last) = (
            _mm256_set1_epi32(invert as i32),
            _mm256_set1_epi32((len * bytes - 4) as i32),
        );
        let keep = _mm256_set1_epi32((!W::ZERO).into() as i32);
        for at in starts(len, 8) {
            // SAFETY: `at + 8 <= len`, and each gather starts at least four bytes before the end of `from`.
            unsafe {
                let entry = _mm256_cvtepu16_epi32(_mm_loadu_si128(entries.add(at).cast()));
                let offset = _mm256_sll_epi32(
                    _mm256_srli_epi32::<3>(entry),
                    _mm_cvtsi32_si128(bytes.ilog2() as i32),
                );
                let start = if bytes == 4 {
                    offset
                } else {
                    _mm256_min_epu32(offset, last)
                };
                let word = _mm256_i32gather_epi32::<1>(from.cast(), start);
                let word = _mm256_srlv_epi32(
                    word,
                    _mm256_slli_epi32::<3>(_mm256_sub_epi32(offset, start)),
                );
                let word = _mm256_and_si256(_mm256_xor_si256(word, invert), keep);
                let (distance, low) = (
                    _mm256_permutevar8x32_epi32(distances, entry),
                    _mm256_permutevar8x32_epi32(masks, entry),
                );
                let differing = _mm256_and_si256(
                    _mm256_xor_si256(_mm256_srlv_epi32(word, distance), word),
                    low,
                );
                let word = _mm256_xor_si256(
                    _mm256_xor_si256(word, differing),
                    _mm256_sllv_epi32(differing, distance),
                );
                let out = into.add(at);
                let halves = _mm_packus_epi32(
                    _mm256_castsi256_si128(word),
                    _mm256_extracti128_si256::<1>(word),
                );
                match bytes {
                    4 => _mm256_storeu_si256(
                        out.cast(),
                        _mm256_or_si256(_mm256_loadu_si256(out.cast()), word),
                    ),
                    2 => _mm_storeu_si128(
                        out.cast(),
                        _mm_or_si128(_mm_loadu_si128(out.cast()), halves),
                    ),
                    _ => {
                        let merged = _mm_or_si128(
                            _mm_loadl_epi64(out.cast()),
                            _mm_packus_epi16(halves, halves),
                        );
                        _mm_storel_epi64(out.cast(), merged);
                    }
                }
            }
        }
    }

    #[inline]
    #[target_feature(enable = "avx2,avx512f")]
    pub(super) unsafe fn pull_512<W: Word>(
        entries: &[u16],
        into: &mut [W],
        from: &[W],
        flips: Flips,
        invert: W,
    ) {
        let (len, bytes, invert) = (entries.len(), size_of::<W>(), invert.into());
        let (entries, into, from) = (entries.as_ptr(), into.as_mut_ptr(), from.as_ptr());
        if bytes == 8 {
            let pairs = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(i64::from_le_bytes(flips.0)));
            let distances = _mm512_sllv_epi64(_mm512_set1_epi64(1), pairs);
            // SAFETY: `LOW_LANES` has 64 bytes.
            let masks = _mm512_permutexvar_epi64(pairs, unsafe {
                _mm512_loadu_si512(LOW_LANES.as_ptr().cast())
            });
            for at in starts(len, 8) {
                // SAFETY: `at + 8 <= len`, and the gathered indices are below `len`.
                unsafe {
                    let entry = _mm512_cvtepu16_epi64(_mm_loadu_si128(entries.add(at).cast()));
                    let word =
                        _mm512_i64gather_epi64::<8>(_mm512_srli_epi64::<3>(entry), from.cast());
                    let word = _mm512_xor_si512(word, _mm512_set1_epi64(invert as i64));
                    let (distance, low) = (
                        _mm512_permutexvar_epi64(entry, distances),
                        _mm512_permutexvar_epi64(entry, masks),
                    );
                    let differing = _mm512_and_si512(
                        _mm512_xor_si512(_mm512_srlv_epi64(word, distance), word),
                        low,
                    );
                    let word = _mm512_xor_si512(
                        _mm512_xor_si512(word, differing),
                        _mm512_sllv_epi64(differing, distance),
                    );
                    let out = into.add(at).cast();
                    _mm512_storeu_si512(out, _mm512_or_si512(_mm512_loadu_si512(out), word));
                }
            }
            return;
        }
        // A permutation of 16 elements reads four bits of the entry, so both halves hold the eight slots.
        let (distances, masks) = flip_tables(flips);
        let (distances, masks) = (
            _mm512_broadcast_i64x4(distances),
            _mm512_broadcast_i64x4(masks),
        );
        let (invert, last) = (
            _mm512_set1_epi32(invert as i32),
            _mm512_set1_epi32((len * bytes - 4) as i32),
        );
        for at in starts(len, 16) {
            // SAFETY: `at + 16 <= len`, and each gather starts at least four bytes before the end of `from`.
            unsafe {
                let entry = _mm512_cvtepu16_epi32(_mm256_loadu_si256(entries.add(at).cast()));
                let offset = _mm512_sll_epi32(
                    _mm512_srli_epi32::<3>(entry),
                    _mm_cvtsi32_si128(bytes.ilog2() as i32),
                );
                let start = if bytes == 4 {
                    offset
                } else {
                    _mm512_min_epu32(offset, last)
                };
                let word = _mm512_i32gather_epi32::<1>(start, from.cast());
                let word = _mm512_srlv_epi32(
                    word,
                    _mm512_slli_epi32::<3>(_mm512_sub_epi32(offset, start)),
                );
                let word = _mm512_xor_si512(word, invert);
                let (distance, low) = (
                    _mm512_permutexvar_epi32(entry, distances),
                    _mm512_permutexvar_epi32(entry, masks),
                );
                let differing = _mm512_and_si512(
                    _mm512_xor_si512(_mm512_srlv_epi32(word, distance), word),
                    low,
                );
                let word = _mm512_xor_si512(
                    _mm512_xor_si512(word, differing),
                    _mm512_sllv_epi32(differing, distance),
                );
                let out = into.add(at);
                match bytes {
                    4 => _mm512_storeu_si512(
                        out.cast(),
                        _mm512_or_si512(_mm512_loadu_si512(out.cast()), word),
                    ),
                    2 => {
                        let merged = _mm256_or_si256(
                            _mm256_loadu_si256(out.cast()),
                            _mm512_cvtepi32_epi16(word),
                        );
                        _mm256_storeu_si256(out.cast(), merged);
                    }
                    _ => _mm_storeu_si128(
                        out.cast(),
                        _mm_or_si128(_mm_loadu_si128(out.cast()), _mm512_cvtepi32_epi8(word)),
                    ),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_single_bits<W: Word>() {
        let noise = |seed: usize| xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes());
        let lane_bits = W::BITS.ilog2() as u64;
        for (len, invert) in [
            (1, W::ZERO),
            (15, !W::ZERO),
            (16, W::ZERO),
            (17, !W::ZERO),
            (90, W::ZERO),
            (631, W::ZERO),
        ] {
            let mut flips = Flips(std::array::from_fn(|slot| {
                (noise(slot + len) % lane_bits) as u8
            }));
            flips.0[7] = NO_FLIP;
            let words: Vec<_> = (0..len)
                .map(|i| (len - 1 - i * 7 % len, Some(noise(i) as u8 % 8)))
                .collect();
            let from: Vec<W> = (0..len).map(|i| W::truncate(noise(i + 1000))).collect();
            let before: Vec<W> = (0..len)
                .map(|i| W::truncate(noise(i + 2000) & noise(i + 3000)))
                .collect();
            let mut expected = before.clone();
            for (into, &(source, slot)) in expected.iter_mut().zip(&words) {
                let pair = flips.0[usize::from(slot.unwrap())];
                for lane in 0..W::BITS {
                    let bit = (from[source] ^ invert).into()
                        >> (if pair == NO_FLIP {
                            lane
                        } else {
                            lane ^ 1 << pair
                        })
                        & 1;
                    *into = *into | W::truncate(bit << lane);
                }
            }
            for kernel in Kernel::available() {
                let mut into = before.clone();
                Shuffle::new(words.iter().copied()).pull(kernel, &mut into, &from, flips, invert);
                assert_eq!(into, expected, "{kernel:?}, {len} words");
            }
        }
    }

    #[test]
    fn every_kernel_agrees_with_single_bits() {
        agrees_with_single_bits::<u8>();
        agrees_with_single_bits::<u16>();
        agrees_with_single_bits::<u32>();
        agrees_with_single_bits::<u64>();
    }
}
