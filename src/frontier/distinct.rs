//! Finds the distinct states of a bucket that is small enough for the cache.

use super::packing::{ListPosition, Packing};

/// A hash's bits from here up choose a bucket, and the lower ones an entry of its table.
const BUCKET_SHIFT: u32 = 40;
/// The lowest bits of a product are the least mixed, and go unused.
const ENTRY_SHIFT: u32 = 12;
/// So many entries for each item keep the probes short.
const ENTRIES_PER_ITEM: usize = 4;
/// An entry that is no index into the states, so one bounds check tells it.
const VACANT: u32 = u32::MAX;

/// Which of `buckets`, a power of two, an item belongs in.
#[inline(always)]
pub(super) fn bucket_of<P: Packing>(item: P::Item, buckets: usize) -> usize {
    (P::hash(item) >> BUCKET_SHIFT) as usize & (buckets - 1)
}

/// A hash set with linear probing, to be used for one bucket after another.
pub(super) struct Distinct<P: Packing> {
    /// Indices into `states`.
    entries: Vec<u32>,
    states: Vec<P::Item>,
}

impl<P: Packing> Distinct<P> {
    pub fn new() -> Self {
        Distinct {
            entries: Vec::new(),
            states: Vec::new(),
        }
    }

    /// Each state of `pieces` once, in the order in which they first come, with the marks of all
    /// its items.
    #[inline]
    pub fn among<'a>(
        &mut self,
        packing: &P,
        pieces: impl Iterator<Item = &'a [P::Item]> + Clone,
        at: ListPosition,
    ) -> &[P::Item] {
        let Distinct { entries, states } = self;
        let items: usize = pieces.clone().map(<[_]>::len).sum();
        let mask = (ENTRIES_PER_ITEM * items).next_power_of_two() - 1;
        entries.clear();
        entries.resize(mask + 1, VACANT);
        states.clear();
        for piece in pieces {
            for &item in piece {
                let mut index = (P::hash(item) >> ENTRY_SHIFT) as usize & mask;
                loop {
                    let Some(known) = states.get_mut(entries[index] as usize) else {
                        entries[index] = states.len() as u32;
                        states.push(item);
                        break;
                    };
                    if packing.same(*known, item, at) {
                        *known = P::marked(*known, P::marks(item));
                        break;
                    }
                    index = (index + 1) & mask;
                }
            }
        }
        states
    }
}
