//! Lexicographic ranks of sequences of pair numbers.

use super::cells::members;
use crate::machine::lock;
use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{LazyLock, Mutex},
};

/// Enough for the fifteen tiles of a 4x4.
pub(crate) const MAX_PAIRS: usize = 8;
const MAX_PLACES: usize = 2 * MAX_PAIRS;

/// The pair at each place. Only a prefix is in use.
pub(crate) type Sequence = [u8; MAX_PLACES];

/// A multiset of pair numbers: how many tiles of each pair are still to be placed.
///
/// Interchangeable tiles count as one "pair", however many they are.
#[derive(Clone, Copy)]
pub(crate) struct Multiset {
    /// The tiles of each pair, as the digits of a number.
    index: u32,
    family: &'static Family,
}

/// The base of the digits when a pair has two tiles at most.
const BASE_OF_PAIRS: u32 = 3;
/// The most multisets of a family.
const MAX_MULTISETS: u32 = 1 << 16;

/// All the multisets that have so many digits in one base.
struct Family {
    base: u32,
    /// The amount that one tile of each pair adds to an index.
    digits: [u32; MAX_PAIRS],
    counts: Vec<MultisetCounts>,
}

/// The counts of the sequences that use up one multiset.
struct MultisetCounts {
    /// For each pair, the sequences that start with a lower one. The last entry counts them all.
    before: [u64; MAX_PAIRS + 1],
    /// A bit for each pair that has a tile left.
    offered: u8,
}

static OF_PAIRS: LazyLock<Family> = LazyLock::new(|| Family::new(BASE_OF_PAIRS, MAX_PAIRS));

impl Family {
    /// Taking a tile lowers a multiset's index, so each one's counts are made from earlier ones.
    fn new(base: u32, pairs: usize) -> Family {
        let digits: [u32; MAX_PAIRS] = std::array::from_fn(|pair| base.pow(pair.min(pairs) as u32));
        let mut counts: Vec<MultisetCounts> = Vec::new();
        for index in 0..base.pow(pairs as u32) {
            let mut before = [0u64; MAX_PAIRS + 1];
            let mut offered = 0;
            for (pair, digit) in digits.into_iter().enumerate() {
                before[pair + 1] = before[pair];
                if !(index / digit).is_multiple_of(base) {
                    let starting = counts[(index - digit) as usize].before[MAX_PAIRS];
                    // Only multisets of far more tiles than a board has reach the limit.
                    before[pair + 1] = before[pair].saturating_add(starting);
                    offered |= 1 << pair;
                }
            }
            // The empty multiset has the empty sequence.
            before[MAX_PAIRS] = before[MAX_PAIRS].max(1);
            counts.push(MultisetCounts { before, offered });
        }
        Family {
            base,
            digits,
            counts,
        }
    }

    fn with(&'static self, copies: impl Iterator<Item = usize>) -> Multiset {
        let digits = copies.zip(self.digits);
        Multiset {
            index: digits.map(|(copies, digit)| copies as u32 * digit).sum(),
            family: self,
        }
    }
}

impl Multiset {
    /// The multiset of all `tiles` tiles. An odd last tile is a pair by itself.
    pub fn of(tiles: usize) -> Multiset {
        OF_PAIRS.with((0..tiles).step_by(2).map(|first| (tiles - first).min(2)))
    }

    /// The multiset with so many `copies` of each of a few pairs, unless its family is too large.
    pub fn with_copies(copies: &[usize]) -> Option<Multiset> {
        static FAMILIES: Mutex<BTreeMap<(u32, usize), &Family>> = Mutex::new(BTreeMap::new());
        let base = copies.iter().max().map_or(0, |&most| most as u32 + 1);
        if base <= BASE_OF_PAIRS {
            return Some(OF_PAIRS.with(copies.iter().copied()));
        }
        let pairs = copies.len();
        let multisets = base.checked_pow(pairs as u32);
        multisets.filter(|&count| count <= MAX_MULTISETS)?;
        let family = *lock(&FAMILIES)
            .entry((base, pairs))
            .or_insert_with(|| Box::leak(Box::new(Family::new(base, pairs))));
        Some(family.with(copies.iter().copied()))
    }

    /// One more than the largest [`index`](Self::index) of it, its parts and their compacted forms.
    pub fn indices(self) -> usize {
        self.family.counts.len()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.index as usize
    }

    #[inline(always)]
    fn counts(self) -> &'static MultisetCounts {
        &self.family.counts[self.index()]
    }

    /// The tiles that are left of `pair`.
    pub fn left(self, pair: u8) -> usize {
        (self.index / self.family.digits[usize::from(pair)] % self.family.base) as usize
    }

    /// The multiset without one tile of `pair`.
    #[inline(always)]
    pub fn take(mut self, pair: u8) -> Multiset {
        self.index -= self.family.digits[usize::from(pair) % MAX_PAIRS];
        self
    }

    /// The number of sequences that use up the multiset.
    #[inline(always)]
    pub fn sequences(self) -> usize {
        self.counts().before[MAX_PAIRS] as usize
    }

    /// The pairs that have a tile left, in order.
    #[inline(always)]
    pub fn pairs(self) -> impl Iterator<Item = u8> {
        members(self.counts().offered).map(|pair| pair as u8)
    }

    /// The same multiset with its exhausted pairs closed up. Its sequences rank alike.
    pub fn compacted(self) -> Multiset {
        self.family.with(self.pairs().map(|pair| self.left(pair)))
    }

    /// The rank of the first sequence that starts with `prefix`.
    #[inline(always)]
    pub fn rank(mut self, prefix: &[u8]) -> usize {
        let mut rank = 0;
        for &pair in prefix {
            rank += self.counts().before[usize::from(pair) % MAX_PAIRS];
            self = self.take(pair);
        }
        rank as usize
    }

    /// The sequence of a rank.
    pub fn unrank(mut self, mut rank: usize) -> Sequence {
        let mut sequence = Sequence::default();
        for place in &mut sequence {
            let before = |pair: u8| self.counts().before[usize::from(pair)] as usize;
            let Some(pair) = self.pairs().take_while(|&pair| before(pair) <= rank).last() else {
                break;
            };
            rank -= before(pair);
            *place = pair;
            self = self.take(pair);
        }
        sequence
    }

    /// Every way to fill some `places` of `sequence` from this multiset, in order, each with what
    /// is then left.
    #[inline(always)]
    pub fn fillings(self, sequence: Sequence, places: Range<usize>) -> Fillings {
        let mut untried = [0; _];
        // There is one way to fill no places.
        untried[places.start] = if places.is_empty() {
            1
        } else {
            self.counts().offered
        };
        Fillings {
            sequence,
            left: [self.index; _],
            untried,
            place: places.start,
            places,
            family: self.family,
        }
    }
}

/// The depth-first search behind [`Multiset::fillings`].
pub(crate) struct Fillings {
    sequence: Sequence,
    /// The index of the multiset before each place.
    left: [u32; MAX_PLACES + 1],
    /// For each place, a bit for each pair that is yet to be tried there.
    untried: [u8; MAX_PLACES + 1],
    /// The place being filled.
    place: usize,
    places: Range<usize>,
    family: &'static Family,
}

impl Iterator for Fillings {
    type Item = (Sequence, Multiset);

    #[inline(always)]
    fn next(&mut self) -> Option<(Sequence, Multiset)> {
        loop {
            let place = self.place;
            let untried = self.untried[place];
            if untried == 0 {
                if place == self.places.start {
                    return None;
                }
                self.place -= 1;
                continue;
            }
            self.untried[place] &= untried - 1;
            let before = Multiset {
                index: self.left[place],
                family: self.family,
            };
            if self.places.is_empty() {
                return Some((self.sequence, before));
            }
            let pair = untried.trailing_zeros() as u8;
            self.sequence[place] = pair;
            let left = before.take(pair);
            if place + 1 == self.places.end {
                return Some((self.sequence, left));
            }
            self.place += 1;
            self.left[place + 1] = left.index;
            self.untried[place + 1] = left.counts().offered;
        }
    }
}

/// Moves the tile at place `from` to place `to`, and returns its pair if it passed its partner.
#[inline(always)]
pub(crate) fn rotate(sequence: &mut Sequence, from: usize, to: usize) -> Option<u8> {
    let pair = sequence[from];
    let mut passed_partner = false;
    let mut place = from;
    while place != to {
        let next = if to > from { place + 1 } else { place - 1 };
        passed_partner |= sequence[next] == pair;
        sequence[place] = sequence[next];
        place = next;
    }
    sequence[to] = pair;
    passed_partner.then_some(pair)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_sequences_in_order() {
        for (tiles, count) in [(1, 1), (2, 1), (3, 3), (5, 30), (7, 630), (8, 2520)] {
            let multiset = Multiset::of(tiles);
            let fillings = multiset.fillings(Sequence::default(), 0..tiles);
            let sequences: Vec<_> = fillings.map(|(sequence, _)| sequence).collect();
            assert_eq!(multiset.sequences(), count);
            assert_eq!(sequences.len(), count);
            assert!(sequences.is_sorted());
            for (rank, sequence) in sequences.iter().enumerate() {
                assert_eq!(multiset.rank(&sequence[..tiles]), rank);
                assert_eq!(multiset.unrank(rank), *sequence);
            }
        }
    }
}
