//! The gather kernel: a move on a block of words, for AVX-512, AVX2 and any processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod x86;

use super::word::{Flip, Flips, Word};
use crate::machine::Kernel;
#[cfg(target_arch = "x86_64")]
use crate::machine::Level;

/// The most words whose numbers fit in an entry.
const MAX_WORDS: usize = 1 << (u16::BITS - Flip::BITS);

/// For each word of a block, the word that it comes from and the pair that flips on the way.
pub(crate) struct Shuffle {
    /// `source << Flip::BITS | pair`. Invariant: every source is below `entries.len()`.
    entries: Box<[u16]>,
}

#[inline(always)]
fn source_of(entry: u16) -> usize {
    usize::from(entry >> Flip::BITS)
}

impl Shuffle {
    /// Takes each word's source, and the pair whose tiles pass each other, if any do.
    pub fn new(words: impl Iterator<Item = (usize, Option<u8>)>) -> Shuffle {
        let entry = |(source, pair): (usize, Option<u8>)| {
            let pair = pair.map_or(Flip::NONE.index(), usize::from) % Flip::COUNT;
            ((source << Flip::BITS) | pair) as u16
        };
        let entries: Box<[u16]> = words.map(entry).collect();
        assert!(entries.len() <= MAX_WORDS);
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
                    *into = *into | word.flip(flips.by_index(entry.into()));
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

    fn agrees_with_single_bits<W: Word>(length: usize, invert: W) {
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
        let shuffle = Shuffle::new((0..length).map(plan));
        for kernel in Kernel::available() {
            let mut into = before.clone();
            shuffle.pull(kernel, &mut into, &from, flips, invert);
            assert_eq!(into, expected, "{kernel:?}, {length} words");
        }
    }

    #[test]
    fn every_kernel_agrees_with_single_bits() {
        for length in [1, 15, 16, 17, 90, 631] {
            for invert in [0, u64::MAX] {
                agrees_with_single_bits(length, invert as u8);
                agrees_with_single_bits(length, invert as u16);
                agrees_with_single_bits(length, invert as u32);
                agrees_with_single_bits(length, invert);
            }
        }
    }
}
