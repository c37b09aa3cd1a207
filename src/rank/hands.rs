//! Ranks of tiles that are told apart only by their **suits**.
//!
//! A hand's rank is the number of smaller hands that have the same tiles. It is the sum of two
//! look-ups: one for the first few places, and one for the rest.

use hashbrown::HashMap;

/// The suit at each place, as a digit in base four, the first place lowest.
pub(crate) type Hand = u32;

pub(crate) const SUITS: usize = 4;
pub(super) const SUIT_BITS: usize = SUITS.ilog2() as usize;
pub(super) const MAX_HAND_PLACES: usize = 15;

const LOW_PLACES: usize = 7;
const LOW_BITS: usize = LOW_PLACES * SUIT_BITS;
const LOW_PARTS: usize = 1 << LOW_BITS;
const HIGH_PARTS: usize = 1 << ((MAX_HAND_PLACES - LOW_PLACES) * SUIT_BITS);

/// The tiles of each suit.
type SuitSizes = [u8; SUITS];

/// The hand of some suits, from the first place on.
pub(crate) fn hand_of(suits: impl Iterator<Item = usize>) -> Hand {
    let placed = |(place, suit)| (suit as Hand) << (place * SUIT_BITS);
    suits.enumerate().map(placed).sum()
}

pub(crate) fn suit_at(hand: Hand, place: usize) -> usize {
    (hand >> (place * SUIT_BITS)) as usize % SUITS
}

fn suit_sizes(hand: Hand, places: usize) -> SuitSizes {
    let mut sizes = SuitSizes::default();
    (0..places).for_each(|place| sizes[suit_at(hand, place)] += 1);
    sizes
}

/// What is left of some tiles without others, if it has them all.
fn without(mut all: SuitSizes, taken: SuitSizes) -> Option<SuitSizes> {
    for (left, taken) in all.iter_mut().zip(taken) {
        *left = left.checked_sub(taken)?;
    }
    Some(all)
}

fn count_orders(sizes: SuitSizes) -> usize {
    let factorial = |number: u8| (1..=u64::from(number)).product::<u64>();
    let alike: u64 = sizes.into_iter().map(factorial).product();
    (factorial(sizes.iter().sum()) / alike) as usize
}

/// The hands that have the same tiles as an example of so many places.
#[derive(Clone, Copy)]
pub(crate) struct Deck {
    sizes: SuitSizes,
    places: usize,
}

impl Deck {
    pub fn of(example: Hand, places: usize) -> Deck {
        Deck {
            sizes: suit_sizes(example, places),
            places,
        }
    }

    pub fn count(self) -> usize {
        count_orders(self.sizes)
    }

    /// Every low part, ascending, by its tiles.
    fn low_parts(self) -> HashMap<SuitSizes, Vec<Hand>> {
        let places = self.places.min(LOW_PLACES);
        let mut by_sizes = HashMap::<SuitSizes, Vec<Hand>>::new();
        for low in 0..1 << (places * SUIT_BITS) {
            by_sizes
                .entry(suit_sizes(low, places))
                .or_default()
                .push(low);
        }
        by_sizes
    }

    /// The high parts that its hands have, ascending, each with the tiles that it leaves.
    fn high_parts(self) -> impl Iterator<Item = (Hand, SuitSizes)> {
        let places = self.places.saturating_sub(LOW_PLACES);
        let leaving = move |high| Some((high, without(self.sizes, suit_sizes(high, places))?));
        (0..1 << (places * SUIT_BITS)).filter_map(leaving)
    }

    /// Its hands, by rank.
    pub fn list(self) -> Vec<Hand> {
        let low_parts = self.low_parts();
        let mut hands = Vec::with_capacity(self.count());
        for (high, left) in self.high_parts() {
            hands.extend(low_parts[&left].iter().map(|low| high << LOW_BITS | low));
        }
        hands
    }
}

pub(super) struct HandRanks {
    /// By high part, the rank of the first hand that has it.
    firsts: Box<[u32; HIGH_PARTS]>,
    /// By low part, its rank among those of the same tiles.
    within: Box<[u16; LOW_PARTS]>,
}

impl HandRanks {
    pub fn new(deck: Deck) -> HandRanks {
        let mut ranks = HandRanks {
            firsts: bytemuck::zeroed_box(),
            within: bytemuck::zeroed_box(),
        };
        let low_parts = deck.low_parts();
        for (rank, &low) in low_parts.values().flat_map(|parts| (0..).zip(parts)) {
            ranks.within[low as usize] = rank;
        }
        let mut first = 0;
        for (high, left) in deck.high_parts() {
            ranks.firsts[high as usize] = first;
            first += low_parts[&left].len() as u32;
        }
        ranks
    }

    #[inline(always)]
    pub fn rank(&self, hand: Hand) -> usize {
        let first = self.firsts[(hand >> LOW_BITS) as usize % HIGH_PARTS];
        first as usize + usize::from(self.within[hand as usize % LOW_PARTS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_counts_the_smaller_hands_of_the_same_tiles() {
        for suits in ["012", "00112", "3210321", "00112233", "01230123012"] {
            let places = suits.len();
            let example = Hand::from_str_radix(suits, SUITS as u32).unwrap();
            let sorted = |hand| {
                let mut suits = Vec::from_iter((0..places).map(|place| suit_at(hand, place)));
                suits.sort_unstable();
                suits
            };
            let tiles = sorted(example);
            let numbers = 0..1 << (places * SUIT_BITS);
            let all: Vec<Hand> = numbers.filter(|&hand| sorted(hand) == tiles).collect();
            let deck = Deck::of(example, places);
            assert_eq!(deck.count(), all.len());
            assert_eq!(deck.list(), all);
            let ranks = HandRanks::new(deck);
            assert!(all.iter().map(|&hand| ranks.rank(hand)).eq(0..all.len()));
        }
    }
}
