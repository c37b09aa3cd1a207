//! Searches a part of one iteration, which is named by the moves that lead to its subtrees.

use super::{
    super::{move_string::MoveString, pruner::Pruner},
    course::Course,
    gathering::Gathering,
    node::MAX_BOUND,
    origin::Origin,
    problem::Means,
    sweep::Aim,
};
use crate::{
    control::Stop,
    error::Result,
    heuristic::{PartState, View},
    puzzle::Position,
};
use serde::{Deserialize, Serialize};
use std::time::Instant;

/// The most nodes that are kept to look ahead from, and the share of the memory that they may take.
const LOOKAHEAD_NODES: u64 = 1 << 16;
const LOOKAHEAD_MEMORY_SHARE: u64 = 16;
/// The fewest nodes that a fringe can make do with.
const FEWEST_LOOKAHEAD_NODES: u64 = 1024;
/// The look-ups and nodes over which a speed is measured.
const TIMING_COST: u64 = 8_000_000;

/// All that shapes the tree of an iteration, apart from its bound.
pub(crate) struct Route {
    /// The position that is searched from.
    pub root: Position,
    /// In the order of their look-up.
    pub views: Vec<View>,
    pub pruner: &'static Pruner,
    /// For each view, its parts' states in the root.
    pub states: Vec<Vec<PartState>>,
}

/// What is asked of some subtrees.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub bound: usize,
    /// Whether to go on after the first solution.
    pub all: bool,
    /// If there is no solution, the children that were cut off after more moves than this are
    /// searched to the next bound.
    pub lookahead_floor: Option<u8>,
}

impl Route {
    pub fn new(root: Position, views: Vec<View>, pruner: &'static Pruner) -> Result<Route> {
        Ok(Route {
            states: View::states_of_all(&views, &root)?,
            root,
            views,
            pruner,
        })
    }

    /// The solutions of the bound's length that begin with one of `prefixes`. If there is none, it
    /// may give one that is two moves longer. `forecast` is for reports.
    pub fn search_below(
        &self,
        prefixes: &[MoveString],
        terms: Terms,
        forecast: Option<u64>,
        means: Means,
    ) -> Result<Vec<MoveString>, Stop> {
        let course = self.course(means);
        let affordable = means.budget.memory() / LOOKAHEAD_MEMORY_SHARE / course.node_bytes();
        let room = affordable.clamp(FEWEST_LOOKAHEAD_NODES, LOOKAHEAD_NODES) as usize;
        let next_bound = terms.bound + 2;
        let floor = terms.lookahead_floor.filter(|_| next_bound <= MAX_BOUND);
        let mut aim = Aim {
            forecast,
            gathering: floor.map(|floor| Gathering { room, floor }),
            ..Aim::plain(terms.bound, terms.all)
        };

        let seeds = course.origin.seeds(prefixes, self.pruner, terms.bound);
        let mut swept = course.sweep(seeds, aim)?;
        if swept.goals.is_empty() && swept.fringe.is_gathered() {
            aim.bound = next_bound;
            aim.gathering = None;
            swept = course.sweep(swept.fringe.into_seeds(), aim)?;
        }
        let solutions = course.complete(swept.goals, aim)?;
        Ok(solutions.into_iter().map(MoveString).collect())
    }

    /// The nodes that are generated in a second, as measured on the first few of `bound`.
    pub fn speed(&self, bound: usize, means: Means) -> Result<f64, Stop> {
        let course = self.course(means);
        let aim = Aim {
            patience: Some(TIMING_COST * means.cores.within_reach() as u64),
            ..Aim::plain(bound, false)
        };
        let before = means.budget.generated();
        let started = Instant::now();
        course.sweep_from_root(aim)?;
        let nodes = (means.budget.generated() - before).max(1);
        Ok(nodes as f64 / started.elapsed().as_secs_f64())
    }

    pub(super) fn course<'a>(&'a self, means: Means<'a>) -> Course<'a> {
        let origin = Origin::with_states(self.root.clone(), &self.views, self.states.clone());
        Course::new(origin, self.pruner, means)
    }
}
