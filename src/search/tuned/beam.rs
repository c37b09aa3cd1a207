//! A short solution for a small part of an iteration's nodes, with no proof that it is shortest.
//!
//! It raises the bound as IDA* does, but each sweep starts only from the deepest of the children
//! that the last one cut off. So the bounds all cost about the same, where whole iterations grow
//! eightfold. For its nodes, it does about as well as a beam that is cut at every depth.

use super::{
    super::move_string::MoveString,
    gathering::{FringeMemory, Gathering},
    problem::Means,
    subtrees::Route,
    sweep::Aim,
};
use crate::control::Stop;

/// Over all its bounds, a beam generates about so many nodes for each that its fringe has room for.
const NODES_FOR_EACH_KEPT: u64 = 20;

#[derive(Clone, Copy)]
pub(crate) struct FringeBeam {
    /// All shorter lengths are ruled out.
    pub proven: usize,
    /// No longer solution is of use.
    pub longest: usize,
    /// Roughly, those that it is to generate.
    pub nodes: u64,
}

impl FringeBeam {
    pub fn search(self, route: &Route, means: Means) -> Result<Option<MoveString>, Stop> {
        let course = route.course(means);
        let mut memory = FringeMemory::new(means.budget);
        let room = memory.room_for(self.nodes / NODES_FOR_EACH_KEPT, course.node_bytes());

        let first_bound = course.origin.estimates().fold(0, usize::max);
        let mut seeds = course.origin.root(first_bound);
        let mut floor = 0;
        for bound in (first_bound..=self.longest).step_by(2) {
            let aim = Aim {
                proven: self.proven,
                gathering: (bound < self.longest).then_some(Gathering { room, floor }),
                ..Aim::plain(bound, false)
            };
            let swept = course.sweep(seeds, aim)?;
            if let Some(moves) = course.complete(swept.goals, aim)?.pop() {
                return Ok(Some(MoveString(moves)));
            }
            floor = swept.fringe.floor();
            seeds = swept.fringe.into_seeds();
        }
        Ok(None)
    }
}
