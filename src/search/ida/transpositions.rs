//! A transposition table: the fewest moves in which each of many positions has been reached.
//!
//! Where tiles are interchangeable, most paths of the blank lead to the same few positions. An
//! automaton cannot tell, since that depends on where the tiles are.
//!
//! An entry holds its whole key, so it is never taken for another position's. A later position
//! takes the place of an earlier one, which then is only searched again.

use crate::{error::Result, heuristic::MAX_KEYS, puzzle::mix, store::SharedWords};
use std::sync::atomic::Ordering::Relaxed;

/// An entry is a key, a depth and the bound of the pass that reached it there. No depth is 0.
const KEY_BITS: u32 = MAX_KEYS.ilog2();
const FIELD_BITS: u32 = (u64::BITS - KEY_BITS) / 2;
const FIELD_MASK: u64 = (1 << FIELD_BITS) - 1;

pub(super) struct Transpositions {
    /// As many as a power of two.
    entries: SharedWords,
}

impl Transpositions {
    pub const ENTRY_BYTES: u64 = size_of::<u64>() as u64;

    /// A table of 2 to the power of `bits` entries, with those of an `earlier` one.
    pub fn new(bits: u32, earlier: Option<&Transpositions>) -> Result<Transpositions> {
        let table = Transpositions {
            entries: SharedWords::zeroed(1 << bits)?,
        };
        for entry in earlier.iter().flat_map(|earlier| earlier.entries.iter()) {
            let entry = entry.load(Relaxed);
            if entry != 0 {
                table.entries[table.index(entry % MAX_KEYS)].store(entry, Relaxed);
            }
        }
        Ok(table)
    }

    pub fn bits(&self) -> u32 {
        self.entries.len().ilog2()
    }

    /// The high bits of the hash, so that a larger table keeps the order of the entries.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (mix(key) >> (u64::BITS - self.bits())) as usize
    }

    /// Notes that a position is reached at a `depth`, and says whether it must be expanded. It need
    /// not be if a shorter path has reached it, or unless `all` solutions are wanted, an equally long
    /// one in the pass for this `bound`.
    #[inline(always)]
    pub fn claim(&self, key: u64, depth: usize, bound: usize, all: bool) -> bool {
        if bound as u64 > FIELD_MASK {
            return true;
        }
        let entry = &self.entries[self.index(key)];
        let old = entry.load(Relaxed);
        let new = key | ((depth as u64) << KEY_BITS) | ((bound as u64) << (KEY_BITS + FIELD_BITS));
        let old_depth = ((old >> KEY_BITS) & FIELD_MASK) as usize;
        let is_longer = old % MAX_KEYS == key && (1..depth).contains(&old_depth);
        if is_longer || (old == new && !all) {
            return false;
        }
        entry.store(new, Relaxed);
        true
    }
}
