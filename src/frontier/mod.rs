//! Breadth-first layers as lists of states, in memory that follows the layers and not the state
//! space. Solving by breadth-first search and counting to a maximum depth both use them.
//!
//! The graph is bipartite, and each state **marks** the moves that lead back, so a layer is made
//! from the one before it alone (Korf's frontier search).

mod distinct;
mod expander;
mod layer;
mod ordered;
mod packing;
mod traced;

pub(crate) use expander::{Expander, Keep, Overseer, Viewer};
pub(crate) use layer::Frontier;
pub(crate) use packing::Packing;

use crate::puzzle::Size;
use ordered::{Key, Ordered};
use traced::Traced;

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
