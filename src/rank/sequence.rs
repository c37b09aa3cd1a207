//! Lexicographic ranks of sequences of pair numbers.

use super::cells::members;
use std::{ops::Range, sync::LazyLock};

/// Enough for the fifteen tiles of a 4x4.
pub(crate) const MAX_PAIRS: usize = 8;
const MAX_PLACES: usize = 2 * MAX_PAIRS;

/// The pair at each place. Only a prefix is in use.
pub(crate) type Sequence = [u8; MAX_PLACES];

/// A multiset of pair numbers: how many tiles of each pair are still to be placed: none, one or
/// two, so a number in base 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Multiset(u16);

const BASE: u16 = 3;
/// The amount that one tile of each pair adds to a multiset.
const DIGITS: [u16; MAX_PAIRS] = [1, 3, 9, 27, 81, 243, 729, 2187];

/// The counts of the sequences that use up one multiset.
struct MultisetCounts {
    /// For each pair, the sequences that start with a lower one. The last entry counts them all.
    before: [u64; MAX_PAIRS + 1],
    /// A bit for each pair that has a tile left.
    offered: u8,
}

/// The counts for each multiset. Taking a tile lowers a multiset's index, so each entry is made
/// from earlier ones.
static COUNTS: LazyLock<Vec<MultisetCounts>> = LazyLock::new(|| {
    let mut all: Vec<MultisetCounts> = Vec::with_capacity(Multiset::COUNT);
    for multiset in (0..Multiset::COUNT as u16).map(Multiset) {
        let mut before = [0; MAX_PAIRS + 1];
        let mut offered = 0;
        for pair in 0..MAX_PAIRS {
            before[pair + 1] = before[pair];
            if multiset.left(pair as u8) > 0 {
                before[pair + 1] += all[multiset.take(pair as u8).index()].before[MAX_PAIRS];
                offered |= 1 << pair;
            }
        }
        // The empty multiset has the empty sequence.
        before[MAX_PAIRS] = before[MAX_PAIRS].max(1);
        all.push(MultisetCounts { before, offered });
    }
    all
});

impl Multiset {
    /// One more than the largest [`index`](Self::index).
    pub const COUNT: usize = BASE.pow(MAX_PAIRS as u32) as usize;

    /// The multiset of all `tiles` tiles. An odd last tile is a pair by itself.
    pub fn of(tiles: usize) -> Multiset {
        Multiset((0..tiles).map(|tile| DIGITS[tile / 2]).sum())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The tiles that are left of `pair`.
    pub fn left(self, pair: u8) -> usize {
        (self.0 / DIGITS[usize::from(pair)] % BASE).into()
    }

    /// The multiset without one tile of `pair`.
    #[inline(always)]
    pub fn take(self, pair: u8) -> Multiset {
        Multiset(self.0 - DIGITS[usize::from(pair) % MAX_PAIRS])
    }

    /// The number of sequences that use up the multiset.
    #[inline(always)]
    pub fn sequences(self) -> usize {
        COUNTS[self.index()].before[MAX_PAIRS] as usize
    }

    /// The pairs that have a tile left, in order.
    #[inline(always)]
    pub fn pairs(self) -> impl Iterator<Item = u8> {
        members(COUNTS[self.index()].offered).map(|pair| pair as u8)
    }

    /// The same multiset with its exhausted pairs closed up. Its sequences rank alike.
    pub fn compacted(self) -> Multiset {
        let counts = self.pairs().map(|pair| self.left(pair) as u16);
        Multiset(counts.zip(DIGITS).map(|(count, digit)| count * digit).sum())
    }

    /// The rank of the first sequence that starts with `prefix`.
    #[inline(always)]
    pub fn rank(mut self, prefix: &[u8]) -> usize {
        let counts = COUNTS.as_slice();
        let mut rank = 0;
        for &pair in prefix {
            rank += counts[self.index()].before[usize::from(pair) % MAX_PAIRS];
            self = self.take(pair);
        }
        rank as usize
    }

    /// The sequence of a rank.
    pub fn unrank(mut self, mut rank: usize) -> Sequence {
        let mut sequence = Sequence::default();
        for place in &mut sequence {
            let before = |pair: u8| COUNTS[self.index()].before[usize::from(pair)] as usize;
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
            COUNTS[self.index()].offered
        };
        Fillings {
            sequence,
            left: [self; _],
            untried,
            place: places.start,
            places,
            counts: &COUNTS,
        }
    }
}

/// The depth-first search behind [`Multiset::fillings`].
pub(crate) struct Fillings {
    sequence: Sequence,
    /// The multiset before each place.
    left: [Multiset; MAX_PLACES + 1],
    /// For each place, a bit for each pair that is yet to be tried there.
    untried: [u8; MAX_PLACES + 1],
    /// The place being filled.
    place: usize,
    places: Range<usize>,
    counts: &'static [MultisetCounts],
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
            if self.places.is_empty() {
                return Some((self.sequence, self.left[place]));
            }
            let pair = untried.trailing_zeros() as u8;
            self.sequence[place] = pair;
            let left = self.left[place].take(pair);
            if place + 1 == self.places.end {
                return Some((self.sequence, left));
            }
            self.place += 1;
            self.left[place + 1] = left;
            self.untried[place + 1] = self.counts[left.index()].offered;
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
