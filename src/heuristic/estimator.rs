//! The interface between a search and a heuristic.

use crate::{
    error::Result,
    puzzle::{Position, Slide},
};

/// A heuristic that is updated a move at a time. Its value is 0 at the goal only.
pub(crate) trait Estimator {
    /// The state that each node keeps.
    type State: Copy;

    /// Computes the state of a solvable position from nothing.
    fn start(&self, position: &Position) -> Result<Self::State>;

    /// The state of `position`, which `slide` has just made from a position in `state`.
    fn after(&self, state: Self::State, position: &Position, slide: Slide) -> Self::State;

    fn value(state: Self::State) -> u64;

    /// The cost of the `moves` that have led to a state. Without tile costs, that is their number.
    #[inline(always)]
    fn spent(_state: &Self::State, moves: usize) -> u64 {
        moves as u64
    }

    /// The cost of moving a tile.
    #[inline(always)]
    fn cost_of(&self, _tile: usize) -> u64 {
        1
    }

    /// Whether its value is never more than the cost that is left.
    fn is_admissible(&self) -> bool {
        true
    }

    /// A number that no other position has, if it has such numbers. The blank is on a cell.
    #[inline(always)]
    fn key(&self, _state: &Self::State, _blank: usize) -> Option<u64> {
        None
    }

    /// The value of a solvable position, from nothing.
    fn estimate(&self, position: &Position) -> Result<usize> {
        Ok(Self::value(self.start(position)?) as usize)
    }
}
