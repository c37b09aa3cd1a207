//! One node at a time, for the few that are looked at outside the loop.

use super::super::{pruner::Branch, tuned::Route};
use crate::{
    heuristic::PartState,
    puzzle::{Move, Slide},
    rank::PADDED_CELLS,
};

/// A node of a route's tree.
pub(super) struct Scout {
    /// The tile on each cell.
    tiles: [u8; PADDED_CELLS],
    blank: usize,
    branch: Branch,
    /// The parts of all the views.
    states: Box<[PartState]>,
    /// The largest of the views' estimates, and their sum.
    pub estimate: usize,
    pub estimate_sum: usize,
}

impl Scout {
    pub fn root(route: &Route) -> Scout {
        let mut tiles = [0; PADDED_CELLS];
        for (tile, &named) in tiles.iter_mut().zip(&route.root.tiles) {
            *tile = named as u8;
        }
        let estimates = route.states.iter().map(|states| PartState::sum(states));
        Scout {
            tiles,
            blank: route.root.blank,
            branch: Branch::start(route.root.blank),
            states: route.states.concat().into(),
            estimate: estimates.clone().fold(0, usize::max),
            estimate_sum: estimates.sum(),
        }
    }

    /// The move that made it. The root's means nothing.
    pub fn way(&self) -> Move {
        self.branch.way()
    }

    /// Those that the pruner allows, in the order of [`Move::ALL`].
    pub fn children(&self, route: &Route) -> impl Iterator<Item = Scout> {
        let branches = route.pruner.fork(self.branch.state()).branches();
        branches.map(|branch| self.child(route, branch))
    }

    fn child(&self, route: &Route, branch: Branch) -> Scout {
        let from = route.root.size.beside(self.blank, branch.way());
        let slide = Slide {
            tile: self.tiles[from].into(),
            from,
            to: self.blank,
        };
        let mut child = Scout {
            tiles: self.tiles,
            blank: from,
            branch,
            states: self.states.clone(),
            estimate: 0,
            estimate_sum: 0,
        };
        child.tiles.swap(slide.from, slide.to);
        let mut later_states = &mut child.states[..];
        for view in &route.views {
            let (states, rest) = later_states.split_at_mut(view.parts.len());
            view.follow(states, slide);
            let estimate = PartState::sum(states);
            child.estimate = child.estimate.max(estimate);
            child.estimate_sum += estimate;
            later_states = rest;
        }
        child
    }
}
