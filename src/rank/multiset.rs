//! Ranks of multiset permutations: orders of tiles that are told apart only by their labels.
//!
//! A permutation's rank is the number of smaller ones that have the same labels. It is the sum of
//! two look-ups: one for the first few places, and one for the rest.

use hashbrown::HashMap;

/// A multiset permutation: the label at each place, as a digit in base four, the first place
/// lowest.
pub(crate) type Labelling = u32;

pub(crate) const LABELS: usize = 4;
pub(super) const LABEL_BITS: usize = LABELS.ilog2() as usize;
pub(super) const MAX_LABELLED_PLACES: usize = 15;

const LOW_PLACES: usize = 7;
const LOW_BITS: usize = LOW_PLACES * LABEL_BITS;
const LOW_PARTS: usize = 1 << LOW_BITS;
const HIGH_PARTS: usize = 1 << ((MAX_LABELLED_PLACES - LOW_PLACES) * LABEL_BITS);

/// The tiles of each label.
type LabelCounts = [u8; LABELS];

/// The permutation of some labels, from the first place on.
pub(crate) fn labelling_of(labels: impl Iterator<Item = usize>) -> Labelling {
    let placed = |(place, label)| (label as Labelling) << (place * LABEL_BITS);
    labels.enumerate().map(placed).sum()
}

pub(crate) fn label_at(labelling: Labelling, place: usize) -> usize {
    (labelling >> (place * LABEL_BITS)) as usize % LABELS
}

fn label_counts(labelling: Labelling, places: usize) -> LabelCounts {
    let mut sizes = LabelCounts::default();
    (0..places).for_each(|place| sizes[label_at(labelling, place)] += 1);
    sizes
}

/// Some counts less others, unless one would be negative.
fn without(mut all: LabelCounts, taken: LabelCounts) -> Option<LabelCounts> {
    for (left, taken) in all.iter_mut().zip(taken) {
        *left = left.checked_sub(taken)?;
    }
    Some(all)
}

fn count_orders(sizes: LabelCounts) -> usize {
    let factorial = |number: u8| (1..=u64::from(number)).product::<u64>();
    let alike: u64 = sizes.into_iter().map(factorial).product();
    (factorial(sizes.iter().sum()) / alike) as usize
}

/// The permutations that have the same labels as an example of so many places.
#[derive(Clone, Copy)]
pub(crate) struct MultisetPermutations {
    sizes: LabelCounts,
    places: usize,
}

impl MultisetPermutations {
    pub fn of(example: Labelling, places: usize) -> MultisetPermutations {
        MultisetPermutations {
            sizes: label_counts(example, places),
            places,
        }
    }

    pub fn count(self) -> usize {
        count_orders(self.sizes)
    }

    /// Every low part, ascending, grouped by its counts.
    fn low_parts(self) -> HashMap<LabelCounts, Vec<Labelling>> {
        let places = self.places.min(LOW_PLACES);
        let mut by_sizes = HashMap::<LabelCounts, Vec<Labelling>>::new();
        for low in 0..1 << (places * LABEL_BITS) {
            by_sizes
                .entry(label_counts(low, places))
                .or_default()
                .push(low);
        }
        by_sizes
    }

    /// The high parts of the permutations, ascending, each with the tiles that it leaves.
    fn high_parts(self) -> impl Iterator<Item = (Labelling, LabelCounts)> {
        let places = self.places.saturating_sub(LOW_PLACES);
        let leaving = move |high| Some((high, without(self.sizes, label_counts(high, places))?));
        (0..1 << (places * LABEL_BITS)).filter_map(leaving)
    }

    /// The permutations, in the order of their ranks.
    pub fn list(self) -> Vec<Labelling> {
        let low_parts = self.low_parts();
        let mut labellings = Vec::with_capacity(self.count());
        for (high, left) in self.high_parts() {
            labellings.extend(low_parts[&left].iter().map(|low| high << LOW_BITS | low));
        }
        labellings
    }
}

pub(super) struct MultisetRanker {
    /// For each high part, the rank of the first permutation that has it.
    firsts: Box<[u32; HIGH_PARTS]>,
    /// For each low part, its rank among those with the same labels.
    within: Box<[u16; LOW_PARTS]>,
}

impl MultisetRanker {
    pub fn new(permutations: MultisetPermutations) -> MultisetRanker {
        let mut ranks = MultisetRanker {
            firsts: bytemuck::zeroed_box(),
            within: bytemuck::zeroed_box(),
        };
        let low_parts = permutations.low_parts();
        for (rank, &low) in low_parts.values().flat_map(|parts| (0..).zip(parts)) {
            ranks.within[low as usize] = rank;
        }
        let mut first = 0;
        for (high, left) in permutations.high_parts() {
            ranks.firsts[high as usize] = first;
            first += low_parts[&left].len() as u32;
        }
        ranks
    }

    #[inline(always)]
    pub fn rank(&self, labelling: Labelling) -> usize {
        let first = self.firsts[(labelling >> LOW_BITS) as usize % HIGH_PARTS];
        first as usize + usize::from(self.within[labelling as usize % LOW_PARTS])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_counts_the_smaller_hands_of_the_same_tiles() {
        for labels in ["012", "00112", "3210321", "00112233", "01230123012"] {
            let places = labels.len();
            let example = Labelling::from_str_radix(labels, LABELS as u32).unwrap();
            let sorted = |labelling| {
                let mut labels =
                    Vec::from_iter((0..places).map(|place| label_at(labelling, place)));
                labels.sort_unstable();
                labels
            };
            let tiles = sorted(example);
            let numbers = 0..1 << (places * LABEL_BITS);
            let all: Vec<Labelling> = numbers
                .filter(|&labelling| sorted(labelling) == tiles)
                .collect();
            let permutations = MultisetPermutations::of(example, places);
            assert_eq!(permutations.count(), all.len());
            assert_eq!(permutations.list(), all);
            let ranks = MultisetRanker::new(permutations);
            assert!(
                all.iter()
                    .map(|&labelling| ranks.rank(labelling))
                    .eq(0..all.len())
            );
        }
    }
}
