//! A node that needs no other: it can go to another thread, or wait for the next iteration, all by
//! itself.

use super::super::pruner::Branch;
use crate::{
    heuristic::{PartState, View},
    puzzle::Position,
};

/// The most views that one search looks up.
pub(super) const MAX_VIEWS: usize = 3;
/// The moves that a node remembers.
pub(super) const REMEMBERED: usize = 32;
/// The longest path that a node can count.
pub(super) const MAX_BOUND: usize = 254;

/// A view with its parts' states at the start.
pub(super) struct Rooted<'a> {
    pub view: &'a View,
    pub states: Vec<PartState>,
}

impl Rooted<'_> {
    pub fn estimate(&self) -> usize {
        self.states
            .iter()
            .map(|state| usize::from(state.distance))
            .sum()
    }
}

/// A node with `PARTS` parts over all its views, on a board of up to `CELLS` cells. The 4x4's fills
/// one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Node<const PARTS: usize, const CELLS: usize> {
    pub parts: [PartState; PARTS],
    pub tiles: [u8; CELLS],
    /// The first [`REMEMBERED`] moves, the last of them lowest. The rest of a solution is found
    /// again from there, which costs next to nothing.
    pub path: u64,
    /// The branch that made the node, which holds the pruner's state and the blank's cell.
    pub branch: Branch,
    /// For each view, half of what the bound leaves after the moves made and the view's estimate.
    pub slack: [i8; MAX_VIEWS],
    pub moves: u8,
}

impl<const PARTS: usize, const CELLS: usize> Node<PARTS, CELLS> {
    pub const ZERO: Self = Node {
        parts: [PartState {
            cells: 0,
            order: 0,
            distance: 0,
        }; _],
        tiles: [0; _],
        path: 0,
        branch: Branch(0),
        slack: [0; _],
        moves: 0,
    };

    /// The start, unless a view's estimate is over the bound.
    pub fn root(views: &[&Rooted], start: &Position, bound: usize) -> Option<Self> {
        let mut node = Node {
            branch: Branch::start(start.blank),
            ..Self::ZERO
        };
        node.parts
            .iter_mut()
            .zip(views.iter().flat_map(|rooted| &rooted.states))
            .for_each(|(part, state)| *part = *state);
        node.tiles
            .iter_mut()
            .zip(&start.tiles)
            .for_each(|(tile, &home)| *tile = home as u8);
        for (slack, rooted) in node.slack.iter_mut().zip(views) {
            *slack = (bound.checked_sub(rooted.estimate())? / 2) as i8;
        }
        Some(node)
    }

    /// Makes the node fit a bound that is two moves larger.
    pub fn loosen(&mut self) {
        self.slack = self.slack.map(|slack| slack.saturating_add(1));
    }

    /// Lower is more promising: the sum of all views' estimates.
    pub fn promise(&self) -> u16 {
        self.parts.iter().map(|part| part.distance).sum()
    }
}
