//! One rotation on every word of a small block, worked out once.

use crate::{
    machine::Kernel,
    rank::{Flip, Flips, Multiset, Sequence, Shuffle, Word, merge, rotate},
};
use std::ops::Range;

/// The fewest places that vary within a block.
pub(crate) const BLOCK_PLACES: usize = 6;
/// A gather's entries for a block with more places would crowd the cache.
const MAX_GATHER_PLACES: usize = BLOCK_PLACES + 1;
/// With this many places after the rotation, a strip fills a few vectors and beats a gather: for
/// words of 64 bits, and for narrower ones.
const WIDE_STRIP_PLACES: usize = 4;
const NARROW_STRIP_PLACES: usize = 5;

/// A plan serves all blocks whose multisets [compact](Multiset::compacted) alike.
pub(crate) enum RotationPlan {
    Strips(Vec<Strip>),
    Gather(Shuffle),
}

/// Words that differ only after the rotation's places, and so move together.
pub(crate) struct Strip {
    words: Range<usize>,
    /// The first word that they come from.
    source: usize,
    /// The pair whose tiles pass each other.
    passed: Option<u8>,
}

/// ORs `from` into `into`, with a flip.
#[inline(always)]
pub(crate) fn merge_flipped<W: Word>(into: &mut [W], from: &[W], flip: Flip) {
    if flip == Flip::NONE {
        merge(into, from, |word| word);
    } else {
        merge(into, from, |word| word.flip(flip));
    }
}

impl RotationPlan {
    /// For the sequences of `multiset`, which have so many `places`. Each pulls from the one in
    /// which the tile at place `from` has gone to place `to`.
    pub fn new<W: Word>(multiset: Multiset, places: usize, from: usize, to: usize) -> RotationPlan {
        let end = from.max(to) + 1;
        let mut strips = Vec::new();
        let mut start = 0;
        for (mut source, rest) in multiset.fillings(Sequence::default(), 0..end) {
            let passed = rotate(&mut source, from, to);
            strips.push(Strip {
                words: start..start + rest.sequences(),
                source: multiset.rank(&source[..end]),
                passed,
            });
            start += rest.sequences();
        }
        let strip_places = match W::BITS {
            u64::BITS => WIDE_STRIP_PLACES,
            _ => NARROW_STRIP_PLACES,
        };
        if places - end >= strip_places || places > MAX_GATHER_PLACES {
            return RotationPlan::Strips(strips);
        }
        let words = |strip: Strip| {
            let sources = strip.source..strip.source + strip.words.len();
            sources.map(move |source| (source, strip.passed))
        };
        RotationPlan::Gather(Shuffle::new(strips.into_iter().flat_map(words)))
    }

    /// ORs the rotated words of one block into another.
    #[inline(always)]
    pub fn apply<W: Word>(&self, kernel: Kernel, into: &mut [W], from: &[W], flips: Flips) {
        match self {
            RotationPlan::Gather(shuffle) => shuffle.pull(kernel, into, from, flips, W::ZERO),
            RotationPlan::Strips(strips) => {
                for strip in strips {
                    let into = &mut into[strip.words.clone()];
                    merge_flipped(into, &from[strip.source..], flips.get(strip.passed));
                }
            }
        }
    }
}
