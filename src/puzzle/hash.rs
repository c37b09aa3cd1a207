//! Hashes of boards that are updated a move at a time (Zobrist, 1970).
//!
//! A board's hash is the XOR of a number for each tile on its cell, so a move changes it by two
//! such numbers. They are computed, since a table of them would be too large on a large board.

/// Odd numbers with about half their bits set. The first keeps 0 from hashing to 0.
const OFFSET: u64 = 0x2545_f491_4f6c_dd1d;
const FIRST_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
const SECOND_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;

/// Spreads every bit of `value` over the result.
#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ OFFSET) * u128::from(FIRST_FACTOR);
    let folded = product as u64 ^ (product >> u64::BITS) as u64;
    folded.wrapping_mul(SECOND_FACTOR)
}

/// The number for `tile` on `cell`. They differ for all cells below 2^16.
#[inline(always)]
pub(super) fn placement_hash(tile: usize, cell: usize) -> u64 {
    mix((tile << u16::BITS | cell) as u64)
}
