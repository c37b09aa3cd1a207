//! What a search with pattern databases is given.

use super::{
    super::ends::{Direction, ViewHomes},
    tree::SimdTree,
};
use crate::{
    control::Budget,
    error::Result,
    heuristic::{PartState, View},
    puzzle::Position,
    search::pruner::{Pruner, Pruning},
};
use std::{cmp::Reverse, sync::Arc};

/// The views that a search starts with: as many as a partition and its mirror image.
pub(crate) const FIRST_VIEWS: usize = 2;

/// The tables that a search may use besides those that it starts with.
pub(crate) trait ViewSource {
    /// The views in a `direction` that an iteration of so many `nodes` is worth, if there are any.
    fn catalogue(&self, direction: Direction, nodes: u64) -> Result<Option<Arc<Vec<View>>>>;

    /// The views with these `homes`, if their tables can be had.
    fn views(&self, direction: Direction, homes: &[ViewHomes]) -> Result<Option<Vec<View>>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub start: &'a Position,
    /// The views from the start that are open already.
    pub views: &'a [View],
    pub tables: &'a dyn ViewSource,
    /// Whether the backward catalogue can have other tables than `views`.
    pub both_directions: bool,
    /// Once a short search has generated this many nodes, it tries the other direction.
    pub trial_nodes: u64,
    pub pruning: Pruning,
    pub all: bool,
    /// Views are chosen for an iteration that is expected to have this many nodes.
    pub choosing_nodes: u64,
    /// An iteration that is expected to have this many nodes is split into work units.
    pub long_nodes: u64,
    /// Both ends are considered for an iteration that has this many nodes from one.
    pub both_ends_nodes: u64,
}

impl Problem<'_> {
    /// The tree that a search starts with, which is forward.
    pub(super) fn first_tree(&self, budget: &Budget) -> Result<SimdTree> {
        self.tree_from(Direction::Forward, self.views, budget)
    }

    /// The tree in a `direction`, with those of its `views` whose estimates are highest.
    pub(super) fn tree_from(
        &self,
        direction: Direction,
        views: &[View],
        budget: &Budget,
    ) -> Result<SimdTree> {
        let root = direction.root_for(self.start);
        let states = View::states_of_all(views, &root)?;
        let mut ranked: Vec<_> = views.iter().zip(states).collect();
        ranked.sort_by_key(|(_, states)| Reverse(PartState::sum(states)));
        let best = ranked.into_iter().take(FIRST_VIEWS);
        let (views, states): (_, Vec<_>) = best.map(|(view, own)| (view.clone(), own)).unzip();
        let pruner = self.pruner_after(0, budget);
        Ok(SimdTree::with_states(
            direction, &root, views, &states, pruner,
        ))
    }

    /// The pruner for the iteration after one of so many `nodes`.
    pub(super) fn pruner_after(&self, nodes: u64, budget: &Budget) -> &'static Pruner {
        budget.untimed(|| Pruner::after(self.start.size, self.pruning, nodes, budget.memory()))
    }

    /// Whether each iteration is searched once from the root, as papers count it and `all` needs.
    pub(super) fn is_plain(&self) -> bool {
        self.all || self.pruning == Pruning::Parent
    }

    /// Whether the search may choose its views and its direction. A plain search keeps to a
    /// partition and its mirror image, unless it was given more views.
    pub(super) fn may_choose(&self) -> bool {
        !self.is_plain() || self.views.len() > FIRST_VIEWS || self.both_directions
    }
}
