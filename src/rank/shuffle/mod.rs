//! The gather kernel: a move on a block of words, for AVX-512, AVX2 and any processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod x86;

use super::word::{Flip, Flips, Word};
use crate::machine::Kernel;
#[cfg(target_arch = "x86_64")]
use crate::machine::Level;

/// `source << Flip::BITS | pair`, in 16 bits where the block is short enough, and otherwise in 32.
pub(crate) trait Entry: Word {}
impl Entry for u16 {}
impl Entry for u32 {}

/// For each word of a block, the word that it comes from and the pair that flips on the way.
pub(crate) struct Shuffle<E = u16> {
    /// Invariant: every source is below `entries.len()`, which is below 2^29.
    entries: Box<[E]>,
}

#[inline(always)]
fn source_of(entry: impl Entry) -> usize {
    (entry >> Flip::BITS).into() as usize
}

impl<E: Entry> Shuffle<E> {
    /// Takes each word's source, and the pair whose tiles pass each other, if any do.
    pub fn new(words: impl Iterator<Item = (usize, Option<u8>)>) -> Self {
        let entry = |(source, pair): (usize, Option<u8>)| {
            let pair = pair.map_or(Flip::NONE.index(), usize::from) % Flip::COUNT;
            E::truncate(((source << Flip::BITS) | pair) as u64)
        };
        let entries: Box<[E]> = words.map(entry).collect();
        assert!(entries.len() <= source_of(!E::ZERO));
        assert!(
            entries
                .iter()
                .all(|&entry| source_of(entry) < entries.len())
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
        let entries = &self.entries;
        assert!(into.len() == entries.len() && from.len() == entries.len());
        match kernel.level() {
            // SAFETY: the kernel proves the instructions. The lengths are equal and long enough,
            // and the sources are in range by the type's invariant.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if into.len() >= x86::MIN_WORDS => unsafe {
                x86::pull_512(entries, into, from, flips, invert)
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 if into.len() >= x86::MIN_WORDS => unsafe {
                x86::pull_256(entries, into, from, flips, invert)
            },
            _ => {
                for (into, &entry) in into.iter_mut().zip(entries) {
                    let word = from[source_of(entry)] ^ invert;
                    *into = *into | word.flip(flips.by_index(entry.into() as usize));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::mix;

    fn noise(seed: usize) -> u64 {
        mix(seed as u64)
    }

    fn agrees_with_single_bits<W: Word, E: Entry>(length: usize, invert: W) {
        let lane_bits = W::BITS.ilog2() as usize;
        let pairs: Vec<u8> = (1..Flip::COUNT)
            .map(|index| (noise(index + length) % lane_bits as u64) as u8)
            .collect();
        let flips = Flips::new(pairs.iter().copied(), lane_bits);
        let plan = |index: usize| {
            let pair = noise(index) as usize % Flip::COUNT;
            (
                length - 1 - index * 7 % length,
                (pair < pairs.len()).then_some(pair as u8),
            )
        };
        let from: Vec<W> = (0..length)
            .map(|index| W::truncate(noise(index + 1000)))
            .collect();
        let sparse = |index| W::truncate(noise(index + 2000) & noise(index + 3000));
        let before: Vec<W> = (0..length).map(sparse).collect();

        let mut expected = before.clone();
        for (index, into) in expected.iter_mut().enumerate() {
            let (source, pair) = plan(index);
            let word: u64 = (from[source] ^ invert).into();
            let flipped = pair.map_or(0, |pair| 1 << pairs[usize::from(pair)]);
            for lane in 0..W::BITS {
                let bit = (word >> (lane ^ flipped)) & 1;
                *into = *into | W::truncate(bit << lane);
            }
        }
        let shuffle = Shuffle::<E>::new((0..length).map(plan));
        for kernel in Kernel::available() {
            let mut into = before.clone();
            shuffle.pull(kernel, &mut into, &from, flips, invert);
            assert_eq!(into, expected, "{kernel:?}, {length} words");
        }
    }

    fn agrees_for_every_word<E: Entry>(length: usize) {
        for invert in [0, u64::MAX] {
            agrees_with_single_bits::<_, E>(length, invert as u8);
            agrees_with_single_bits::<_, E>(length, invert as u16);
            agrees_with_single_bits::<_, E>(length, invert as u32);
            agrees_with_single_bits::<_, E>(length, invert);
        }
    }

    #[test]
    fn every_kernel_agrees_with_single_bits() {
        for length in [1, 15, 16, 17, 90, 631] {
            agrees_for_every_word::<u16>(length);
            agrees_for_every_word::<u32>(length);
        }
        agrees_for_every_word::<u32>(22_681);
    }
}
