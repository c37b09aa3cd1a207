//! A move that the automaton allows, in 32 bits.

use crate::{puzzle::Move, rank::PADDED_CELLS};

const CELL_BITS: u32 = PADDED_CELLS.ilog2();
const WAY_SHIFT: u32 = Branch::FREE_BITS;
const CELL_SHIFT: u32 = WAY_SHIFT + Move::BITS;
const STATE_SHIFT: u32 = CELL_SHIFT + CELL_BITS;

/// From the lowest bit: some free bits, the move, the blank's cell after it, and the automaton's
/// state after it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch(pub u32);

impl Branch {
    /// The low bits, which are for whoever holds the branch.
    pub const FREE_BITS: u32 = 7;
    /// The states that a branch can name.
    pub(super) const STATES: u32 = 1 << (u32::BITS - STATE_SHIFT);

    pub(super) fn new(way: Move, cell: usize, state: u32) -> Branch {
        Branch((state << STATE_SHIFT) | ((cell as u32) << CELL_SHIFT) | ((way as u32) << WAY_SHIFT))
    }

    /// What a search starts from when the blank is on `cell`. Its move means nothing.
    pub fn start(cell: usize) -> Branch {
        Branch::new(Move::Up, cell, cell as u32)
    }

    #[inline(always)]
    fn field(self, shift: u32, bits: u32) -> u32 {
        (self.0 >> shift) & ((1 << bits) - 1)
    }

    /// `4 * cell + move`
    #[inline(always)]
    pub fn arrival(self) -> usize {
        self.field(WAY_SHIFT, Move::BITS + CELL_BITS) as usize
    }

    #[inline(always)]
    pub fn way_bits(self) -> u32 {
        self.field(WAY_SHIFT, Move::BITS)
    }

    #[inline(always)]
    pub fn way(self) -> Move {
        Move::from_bits(self.way_bits() as usize)
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        self.field(CELL_SHIFT, CELL_BITS) as usize
    }

    #[inline(always)]
    pub fn state(self) -> u32 {
        self.0 >> STATE_SHIFT
    }
}
