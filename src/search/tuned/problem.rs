//! What a search is given.

use super::super::pruner::{Pruner, Pruning};
use crate::{
    control::Budget,
    error::Result,
    heuristic::View,
    machine::{Cores, Kernel},
    puzzle::{Move, Position},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The end from which a search runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    /// From the start to the goal.
    Forward,
    Backward,
}

impl Direction {
    pub const BOTH: [Direction; 2] = [Direction::Forward, Direction::Backward];

    pub fn opposite(self) -> Direction {
        match self {
            Direction::Forward => Direction::Backward,
            Direction::Backward => Direction::Forward,
        }
    }

    /// The position that is searched from, when the problem is to solve `start`.
    pub fn end_of(self, start: &Position) -> Position {
        match self {
            Direction::Forward => start.clone(),
            Direction::Backward => start.reversed(),
        }
    }

    /// Makes the `moves` that were found from this end lead from the start to the goal.
    pub fn orient(self, moves: &mut [Move]) {
        if self == Direction::Backward {
            Move::retrace(moves);
        }
    }
}

/// What a search runs on.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
    pub kernel: Kernel,
    /// Is told of the nodes as they are generated.
    pub on_nodes: &'a (dyn Fn(u64) + Sync),
}

pub(crate) struct Problem<'a> {
    pub start: &'a Position,
    pub views: &'a [View],
    /// Gives the views for the search from the goal to the start. Called only for a hard board.
    pub backward: &'a dyn Fn() -> Result<Option<Arc<Vec<View>>>>,
    /// Whether those can be other grids than `views` turned.
    pub both_directions: bool,
    pub pruning: Pruning,
    pub all: bool,
    /// An iteration that is likely to have more nodes is left to the [long](super::super::long)
    /// search.
    pub short_nodes: u64,
    pub means: Means<'a>,
}

impl Problem<'_> {
    /// The pruner for the iteration after one of so many `nodes`.
    pub fn pruner_after(&self, nodes: u64) -> &'static Pruner {
        let budget = self.means.budget;
        budget.excuse(|| Pruner::after(self.start.size, self.pruning, nodes, budget.memory()))
    }

    /// Whether each iteration is a plain one from the root, as papers count them, and as `all`
    /// needs.
    pub fn is_plain(&self) -> bool {
        self.all || self.pruning == Pruning::Parent
    }

    /// Whether the search may choose its views and its direction. A plain one keeps to a board and
    /// its mirror image, unless it was given more.
    pub fn may_choose(&self) -> bool {
        !self.is_plain() || self.views.len() > 2 || self.both_directions
    }
}
