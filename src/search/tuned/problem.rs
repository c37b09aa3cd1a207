//! What a search is given.

use super::super::pruner::{Pruner, Pruning};
use crate::{
    control::Budget,
    error::Result,
    heuristic::View,
    machine::{Cores, Kernel},
    puzzle::Position,
};
use std::sync::Arc;

pub(crate) struct Problem<'a> {
    pub start: &'a Position,
    pub views: &'a [View],
    /// Gives the views for the search from the goal to the start. Called only for a hard board.
    pub backward: &'a dyn Fn() -> Result<Option<Arc<Vec<View>>>>,
    /// Whether those can be other grids than `views` turned.
    pub both_directions: bool,
    /// Is told of the nodes as they are generated.
    pub on_nodes: &'a (dyn Fn(u64) + Sync),
    pub pruning: Pruning,
    pub all: bool,
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
    pub kernel: Kernel,
}

impl Problem<'_> {
    /// The pruner for the iteration after one of so many `nodes`.
    pub(super) fn pruner_after(&self, nodes: u64) -> &'static Pruner {
        let make = || Pruner::after(self.start.size, self.pruning, nodes, self.budget.memory());
        self.budget.excuse(make)
    }

    /// Whether each iteration is a plain one from the root, as papers count them, and as `all`
    /// needs.
    pub(super) fn is_plain(&self) -> bool {
        self.all || self.pruning == Pruning::Parent
    }

    /// Whether there are more views than a board and its mirror image.
    pub(super) fn is_catalogue(&self) -> bool {
        self.views.len() > 2 || self.both_directions
    }
}
