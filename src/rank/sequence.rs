//! Lexicographic ranks of sequences of pair numbers.

use std::sync::LazyLock;

/// A sequence of pair numbers, of which only a prefix is in use.
pub(crate) type Pairs = [u8; 16];

/// How many tiles of each of up to eight pairs are still to be placed: a number in base 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Supply(u16);

const DIGIT: [u16; 8] = [1, 3, 9, 27, 81, 243, 729, 2187];

struct Facts {
    /// The number of sequences that start with a pair below the index. The last entry counts them all.
    before: [u64; 9],
    /// A bit for each pair that has a tile left.
    offered: u8,
}

static FACTS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    let mut all: Vec<Facts> = Vec::with_capacity(Supply::COUNT);
    for supply in (0..Supply::COUNT as u16).map(Supply) {
        let mut facts = Facts {
            before: [0; 9],
            offered: 0,
        };
        for pair in 0..8 {
            let offered = supply.left(pair) > 0;
            let starting = if offered {
                all[supply.take(pair).index()].before[8]
            } else {
                0
            };
            facts.before[usize::from(pair) + 1] = facts.before[usize::from(pair)] + starting;
            facts.offered |= u8::from(offered) << pair;
        }
        facts.before[8] = facts.before[8].max(1);
        all.push(facts);
    }
    all
});

impl Supply {
    /// One more than the largest [`index`](Self::index).
    pub const COUNT: usize = 6561;

    /// All of `tiles` tiles, at most 16. An odd last tile is a pair by itself.
    pub fn of(tiles: usize) -> Supply {
        Supply((0..tiles).map(|tile| DIGIT[tile / 2]).sum())
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn left(self, pair: u8) -> usize {
        (self.0 / DIGIT[usize::from(pair)] % 3).into()
    }

    #[inline(always)]
    pub fn take(self, pair: u8) -> Supply {
        Supply(self.0 - DIGIT[usize::from(pair & 7)])
    }

    /// The number of sequences, which is the number of words.
    #[inline(always)]
    pub fn words(self) -> usize {
        FACTS[self.index()].before[8] as usize
    }

    /// The pairs that have a tile left, in order.
    #[inline(always)]
    pub fn pairs(self) -> impl Iterator<Item = u8> {
        super::cells_of(FACTS[self.index()].offered.into()).map(|pair| pair as u8)
    }

    /// The same supply with its exhausted pairs closed up. Its sequences rank alike.
    pub fn compacted(self) -> Supply {
        Supply(
            self.pairs()
                .zip(DIGIT)
                .map(|(pair, digit)| self.left(pair) as u16 * digit)
                .sum(),
        )
    }

    /// The first word whose sequence starts with `prefix`, and what is left after it.
    #[inline(always)]
    pub fn rank(mut self, prefix: &[u8]) -> (usize, Supply) {
        let (facts, mut word) = (&**FACTS, 0);
        for &pair in prefix {
            word += facts[self.index()].before[usize::from(pair & 7)];
            self = self.take(pair);
        }
        (word as usize, self)
    }

    /// The sequence of a word.
    pub fn unrank(mut self, mut word: usize) -> Pairs {
        let mut pairs = Pairs::default();
        for place in &mut pairs {
            let before = |pair: u8| FACTS[self.index()].before[usize::from(pair)] as usize;
            let Some(pair) = self.pairs().take_while(|&pair| before(pair) <= word).last() else {
                break;
            };
            word -= before(pair);
            (*place, self) = (pair, self.take(pair));
        }
        pairs
    }

    /// Every way to fill the `places` of `pairs` from this supply, in order, each with what is then left.
    #[inline(always)]
    pub fn fillings(self, pairs: Pairs, places: std::ops::Range<usize>) -> Fillings {
        let mut fillings = Fillings {
            pairs,
            left: [self; 17],
            untried: [0; 17],
            place: places.start,
            places,
            facts: &FACTS,
        };
        fillings.untried[fillings.place] = if fillings.places.is_empty() {
            1
        } else {
            FACTS[self.index()].offered
        };
        fillings
    }
}

/// See [`Supply::fillings`].
pub(crate) struct Fillings {
    pairs: Pairs,
    /// The supply before each place.
    left: [Supply; 17],
    /// The pairs yet to be tried in each place.
    untried: [u8; 17],
    place: usize,
    places: std::ops::Range<usize>,
    facts: &'static [Facts],
}

impl Iterator for Fillings {
    type Item = (Pairs, Supply);

    #[inline(always)]
    fn next(&mut self) -> Option<(Pairs, Supply)> {
        loop {
            let (place, untried) = (self.place, self.untried[self.place]);
            if untried == 0 {
                if place == self.places.start {
                    return None;
                }
                self.place -= 1;
                continue;
            }
            self.untried[place] &= untried - 1;
            if self.places.is_empty() {
                return Some((self.pairs, self.left[place]));
            }
            self.pairs[place] = untried.trailing_zeros() as u8;
            let left = self.left[place].take(self.pairs[place]);
            if place + 1 == self.places.end {
                return Some((self.pairs, left));
            }
            self.place += 1;
            (self.left[place + 1], self.untried[place + 1]) =
                (left, self.facts[left.index()].offered);
        }
    }
}

/// Moves the tile at place `from` to place `to`, and returns its pair if it passed its partner.
#[inline(always)]
pub(crate) fn rotate(pairs: &mut Pairs, from: usize, to: usize) -> Option<u8> {
    let (mover, mut place, mut passed) = (pairs[from], from, false);
    while place != to {
        let next = if to > from { place + 1 } else { place - 1 };
        passed |= pairs[next] == mover;
        (pairs[place], place) = (pairs[next], next);
    }
    pairs[to] = mover;
    passed.then_some(mover)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_sequences_in_order() {
        for (tiles, words) in [(1, 1), (2, 1), (3, 3), (5, 30), (7, 630), (8, 2520)] {
            let supply = Supply::of(tiles);
            let sequences: Vec<_> = supply
                .fillings(Pairs::default(), 0..tiles)
                .map(|(pairs, _)| pairs)
                .collect();
            assert_eq!((supply.words(), sequences.len()), (words, words));
            assert!(sequences.is_sorted());
            for (word, pairs) in sequences.iter().enumerate() {
                assert_eq!(
                    (supply.rank(&pairs[..tiles]).0, supply.unrank(word)),
                    (word, *pairs)
                );
            }
        }
    }
}
