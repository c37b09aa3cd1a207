//! Plain nodes, for the few that are looked at outside the loop.

use super::super::{pruner::Branch, tuned::Route};
use crate::{
    heuristic::{PartState, PendingState},
    puzzle::Move,
    rank::PADDED_CELLS,
};

/// What a move does to one view.
struct Change<'a> {
    /// The number of the part that has the tile.
    part: usize,
    state: PendingState<'a>,
}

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

    /// The children that the pruner allows, by parent and then in the order of [`Move::ALL`]. Each
    /// comes with its parent's number.
    pub fn children_of<'a>(
        parents: impl IntoIterator<Item = &'a Scout>,
        route: &Route,
    ) -> Vec<(usize, Scout)> {
        let mut children = Vec::new();
        let mut changes = Vec::new();
        for (number, parent) in parents.into_iter().enumerate() {
            for branch in route.pruner.fork(parent.branch.state()).branches() {
                children.push((number, parent.start_child(route, branch, &mut changes)));
            }
        }
        // Nearly every look-up misses the cache, so all are started before any is awaited.
        changes.iter().for_each(|change| change.state.prefetch());
        let mut changes = changes.into_iter();
        for (_, child) in &mut children {
            child.finish(route, &mut changes);
        }
        children
    }

    /// A child that still has its parent's states. Its change in each view is added to `changes`.
    fn start_child<'a>(
        &self,
        route: &'a Route,
        branch: Branch,
        changes: &mut Vec<Change<'a>>,
    ) -> Scout {
        let from = route.root.size.beside(self.blank, branch.way());
        let tile = usize::from(self.tiles[from]);
        let mut later_states = &self.states[..];
        for view in &route.views {
            let (states, rest) = later_states.split_at(view.parts.len());
            let part = view.part_of(tile);
            let state = view.parts[part].start_slide(states[part], from, self.blank);
            changes.push(Change { part, state });
            later_states = rest;
        }
        let mut tiles = self.tiles;
        tiles.swap(from, self.blank);
        Scout {
            tiles,
            blank: from,
            branch,
            states: self.states.clone(),
            estimate: 0,
            estimate_sum: 0,
        }
    }

    /// Makes the next of `changes` in each view, and works out the estimates.
    fn finish<'a>(&mut self, route: &Route, changes: impl Iterator<Item = Change<'a>>) {
        let mut later_states = &mut self.states[..];
        for (view, change) in route.views.iter().zip(changes) {
            let (states, rest) = later_states.split_at_mut(view.parts.len());
            states[change.part] = change.state.finish();
            let estimate = PartState::sum(states);
            self.estimate = self.estimate.max(estimate);
            self.estimate_sum += estimate;
            later_states = rest;
        }
    }
}
