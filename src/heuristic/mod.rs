//! Estimates of the moves left. All are admissible: none ever exceeds the true distance.

mod linear_conflict;
mod plane;
mod simple;
#[cfg(test)]
mod tests;
mod views;

pub(crate) use linear_conflict::LinearConflict;
pub(crate) use plane::PlaneGroups;
pub(crate) use simple::{Manhattan, Misplaced};
pub(crate) use views::{PartState, View, Views};

use crate::{error::Result, puzzle::Position};

/// The estimates on offer, from weakest to strongest. All are admissible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heuristic {
    /// The tiles that are not at home.
    Misplaced,
    /// The rows and columns between each tile and its home.
    Manhattan,
    /// Manhattan distance, and two moves for each tile that must leave its line to let others pass.
    LinearConflict,
    /// Additive pattern databases: the exact moves of disjoint groups of tiles.
    Pdb,
}

impl Heuristic {
    /// The name in options and results.
    pub fn name(self) -> &'static str {
        ["misplaced", "manhattan", "linear-conflict", "pdb"][self as usize]
    }
}

/// A tile's move.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub tile: usize,
    pub from: usize,
    pub to: usize,
}

impl Slide {
    /// The move that made `position`, given the cell that the blank was on before.
    #[inline(always)]
    pub fn into(position: &Position, blank_before: usize) -> Slide {
        Slide {
            tile: position.tiles[blank_before].into(),
            from: position.blank,
            to: blank_before,
        }
    }
}

/// A heuristic that is updated a move at a time. Its value is 0 at the goal only.
pub(crate) trait Estimator {
    /// What a node carries.
    type State: Copy;

    /// Computes the state of a solvable position from nothing.
    fn start(&self, position: &Position) -> Result<Self::State>;
    /// The state of `position`, which `slide` has just made from a position in `state`.
    fn after(&self, state: Self::State, position: &Position, slide: Slide) -> Self::State;
    fn value(state: Self::State) -> u32;
}
