//! The ends from which an iteration is searched: the start, the goal, or both.

use crate::{
    puzzle::{Move, Position},
    rank::{MAX_CELLS, MAX_TILES},
};
use serde::{Deserialize, Serialize};

/// The most views that one search looks up: a node has a byte of one word for each.
pub(super) const MAX_VIEWS: usize = 4;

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
    pub fn root_for(self, start: &Position) -> Position {
        match self {
            Direction::Forward => start.clone(),
            Direction::Backward => start.reversed(),
        }
    }

    /// Makes `moves` that were found from this end lead from the start to the goal.
    pub fn orient(self, moves: &mut [Move]) {
        if self == Direction::Backward {
            Move::retrace(moves);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Ends {
    One(Direction),
    Both(Division),
}

/// The home cells of each pattern of a view.
pub(crate) type ViewHomes = Vec<u32>;

/// All that decides which solutions of an iteration are searched for from which end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Division {
    /// The views that aim at the goal, and those that aim at the start.
    pub views: [Vec<ViewHomes>; 2],
    /// The moves from the start up to which errors are counted.
    pub middle: usize,
    /// A solution with at most this many errors by the middle is searched for from the start.
    pub threshold: i32,
}

impl Division {
    /// Whether it can divide the iteration for a `bound` of the search from `start`.
    pub(super) fn suits(&self, start: &Position, bound: usize) -> bool {
        let is_partition = |patterns: &ViewHomes, home: usize| {
            let tiles = |cells: &u32| cells.count_ones() as usize;
            let covered = patterns.iter().fold(1 << home, |all, cells| all | cells);
            covered == (1 << start.size.cells()) - 1
                && patterns.iter().map(tiles).sum::<usize>() == start.size.cells() - 1
                && (patterns.iter()).all(|cells| (1..=MAX_TILES).contains(&tiles(cells)))
        };
        let are_partitions = |views: &[ViewHomes], home| {
            !views.is_empty() && views.iter().all(|view| is_partition(view, home))
        };
        let [to_goal, to_start] = &self.views;
        start.size.cells() <= MAX_CELLS
            && to_goal.len() + to_start.len() <= MAX_VIEWS
            && are_partitions(to_goal, start.home)
            && are_partitions(to_start, start.blank)
            && (1..bound).contains(&self.middle)
            && (-1..=bound as i32).contains(&self.threshold)
    }
}
