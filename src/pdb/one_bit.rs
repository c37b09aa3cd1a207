//! Why one bit of each distance is enough.
//!
//! A move changes a pattern's distance by exactly one. The two candidates, one more and one less,
//! are two apart, so they differ in bit 1. That is the bit that a table stores.

use crate::machine::Lanes;

/// The bit of a distance that a table stores.
#[inline(always)]
pub(super) fn stored_bit(distance: u16) -> u8 {
    (distance >> 1) as u8 & 1
}

/// The bit that a table's `payload` stores for the entry at `index`.
#[inline(always)]
pub(crate) fn bit_of(payload: &[u8], index: usize) -> u8 {
    (payload[index / 8] >> (index % 8)) & 1
}

/// Whether a move goes up, from a state at distance `old` to one whose stored bit is `stored`. Only
/// `old` modulo 4 matters.
#[inline(always)]
pub(super) fn rises(old: u16, stored: u8) -> bool {
    stored_bit(old.wrapping_add(1)) == stored
}

/// [`rises`] for several moves, as 1 or 0. Only the lowest bits of `stored` matter.
#[inline(always)]
pub(crate) fn rises_in_lanes<L: Lanes>(old: L, stored: L) -> L {
    let one = L::splat(1);
    (((old + one) >> 1) ^ stored ^ one) & one
}

/// The distance after that move.
#[inline(always)]
pub(crate) fn next_distance(old: u16, stored: u8) -> u16 {
    let down = old.wrapping_sub(1);
    down.wrapping_add(2 * u16::from(rises(old, stored)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_bit_tells_both_neighbours_apart() {
        for old in 1..255 {
            for new in [old - 1, old + 1] {
                assert_eq!(next_distance(old, stored_bit(new)), new);
            }
        }
    }
}
