//! Breadth-first layers as lists of states, in memory that follows the layers and not the state
//! space. Solving by breadth-first search and counting to a maximum depth both use them.
//!
//! Each state marks the moves that lead back, so a layer is made from the one before it alone
//! (Korf's frontier search). Multi-tile moves also join states of one layer, so there a layer's own
//! states are taken out of its children.

mod distinct;
mod expander;
mod layer;
mod ordered;
mod packing;
mod traced;

pub(crate) use expander::{Expander, ExpansionObserver, Keep, StateListener};
pub(crate) use layer::Frontier;
pub(crate) use packing::Packing;

use crate::puzzle::Size;
use ordered::{Key, Ordered};
use traced::Traced;

/// The states of a larger board are packed as their single-tile moves.
pub(crate) const MAX_MULTI_TILE_CELLS: usize = u128::MAX_CELLS;

/// Work that can be done with any [`Packing`].
pub(crate) trait WithPacking {
    type Output;

    fn run<P: Packing>(self, packing: &P) -> Self::Output;
}

/// Runs `work` with the smallest packing that suits a board, whose blank starts on `home`.
pub(crate) fn with_packing<W: WithPacking>(size: Size, home: usize, work: W) -> W::Output {
    if size.cells() <= u64::MAX_CELLS {
        work.run(&Ordered::<u64>::new(size, home))
    } else if size.cells() <= u128::MAX_CELLS {
        work.run(&Ordered::<u128>::new(size, home))
    } else {
        work.run(&Traced::new(size))
    }
}

/// The bytes that one state of a board takes.
pub(crate) fn state_bytes(size: Size) -> usize {
    struct Measure;

    impl WithPacking for Measure {
        type Output = usize;

        fn run<P: Packing>(self, _: &P) -> usize {
            size_of::<P::Item>()
        }
    }
    with_packing(size, 0, Measure)
}
