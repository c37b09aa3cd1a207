//! A move that the automaton allows, in 32 bits.
//!
//! ```text
//! 31                    13      8   5      0
//! [ the state after it ][ cell ][way][ free ]
//! ```

use crate::{machine::Lanes, puzzle::Move, rank::PADDED_CELLS};

const CELL_BITS: u32 = PADDED_CELLS.ilog2();
const FREE_MASK: u32 = (1 << CELL_BITS) - 1;
const WAY_SHIFT: u32 = CELL_BITS;
/// The cell starts a byte, as the free bits do, so that both can be looked up as bytes.
const CELL_SHIFT: u32 = u8::BITS;
const STATE_SHIFT: u32 = CELL_SHIFT + CELL_BITS;

/// A move, with the blank's cell and the automaton's state after it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Branch(pub u32);

impl Branch {
    /// The states that a branch can name.
    pub(super) const STATES: u32 = 1 << (u32::BITS - STATE_SHIFT);

    pub(super) fn new(way: Move, cell: usize, state: u32) -> Branch {
        Branch((state << STATE_SHIFT) | ((cell as u32) << CELL_SHIFT) | ((way as u32) << WAY_SHIFT))
    }

    /// The branch that a search starts from when the blank is on `cell`. Its move means nothing.
    pub fn start(cell: usize) -> Branch {
        Branch::new(Move::Up, cell, cell as u32)
    }

    #[inline(always)]
    pub fn way(self) -> Move {
        Move::from_bits((self.0 >> WAY_SHIFT) as usize)
    }

    #[inline(always)]
    pub fn state(self) -> u32 {
        self.0 >> STATE_SHIFT
    }

    /// The same move, with the automaton's state as it is before any move.
    pub fn restarted(self) -> Branch {
        let cell = (self.0 >> CELL_SHIFT) & FREE_MASK;
        Branch::new(self.way(), cell as usize, cell)
    }

    /// [`restarted`](Self::restarted), for a vector of branches.
    #[inline(always)]
    pub fn all_restarted<L: Lanes>(branches: L) -> L {
        let cells = (branches >> CELL_SHIFT) & L::splat(FREE_MASK);
        (branches & L::splat((1 << STATE_SHIFT) - 1)) | (cells << STATE_SHIFT)
    }

    /// The moves of a vector of branches.
    #[inline(always)]
    pub fn ways<L: Lanes>(branches: L) -> L {
        (branches >> WAY_SHIFT) & L::splat(Move::MASK as u32)
    }

    /// Some `branches`, with the cells of the `previous` ones in their free bits.
    #[inline(always)]
    pub fn after<L: Lanes>(previous: L, branches: L) -> L {
        let cells = (previous >> CELL_SHIFT) & L::splat(FREE_MASK);
        (branches & L::splat(!FREE_MASK)) | cells
    }

    /// For branches from [`after`](Self::after): in byte 0 the cell that the tile enters, and in
    /// byte 1 the one that it leaves.
    #[inline(always)]
    pub fn ends<L: Lanes>(branches: L) -> L {
        branches & L::splat((FREE_MASK << CELL_SHIFT) | FREE_MASK)
    }
}

/// The branches of one state, with their number in the free bits of the first.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Fork([u32; Move::ALL.len()]);

impl Fork {
    pub(super) fn new(branches: impl Iterator<Item = Branch>) -> Fork {
        let mut padded = [0; _];
        for (index, branch) in branches.enumerate() {
            padded[index] = branch.0;
            padded[0] += 1;
        }
        Fork(padded)
    }

    /// A fork for a search without an automaton. Its branches have no cells and no states.
    #[inline(always)]
    pub fn of_moves(ways: impl Iterator<Item = Move>) -> Fork {
        Fork::new(ways.map(|way| Branch::new(way, 0, 0)))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.0[0] & FREE_MASK) as usize
    }

    /// The branches, and then numbers that mean nothing.
    #[inline(always)]
    pub fn padded(&self) -> &[u32; Move::ALL.len()] {
        &self.0
    }

    #[inline(always)]
    pub fn branches(self) -> impl Iterator<Item = Branch> {
        self.0.into_iter().take(self.len()).map(Branch)
    }
}
