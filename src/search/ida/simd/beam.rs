//! Finds a short solution in a small share of an iteration's nodes, with no proof.
//!
//! It raises its own limit on a path's cost, and each sweep starts only from the deepest children
//! that the last one cut off. So the sweeps all cost about the same, where whole iterations grow
//! eightfold. For its nodes, it does about as well as a beam search that is cut at every depth.

use super::{
    super::context::Context,
    fringe::{FringeLimits, FringeMemory},
    sweep::Sweep,
    tree::SimdTree,
};
use crate::{control::Stop, puzzle::Move};

/// A beam generates about this many nodes in all for each that its fringe has room for.
const NODES_PER_FRINGE_NODE: u64 = 20;

#[derive(Clone, Copy)]
pub(super) struct FringeBeam {
    /// No longer solution is of use.
    pub longest: usize,
    /// Roughly how many nodes to generate.
    pub nodes: u64,
}

impl FringeBeam {
    pub fn search(self, tree: &SimdTree, context: Context) -> Result<Option<Vec<Move>>, Stop> {
        let mut memory = FringeMemory::new(context.budget);
        let room = memory.room_for(self.nodes / NODES_PER_FRINGE_NODE, tree.node_bytes());
        let mut seeds = tree.seeds_at(&tree.root, tree.root.estimate);
        let mut floor = 0;
        for length in (tree.root.estimate..=self.longest).step_by(2) {
            let sweep = Sweep {
                fringe: (length < self.longest).then_some(FringeLimits { room, floor }),
                ..Sweep::plain(length, false)
            };
            let result = tree.sweep(seeds, sweep, context)?;
            if let Some(moves) = tree.solutions(result.goals, sweep, context)?.pop() {
                return Ok(Some(moves));
            }
            floor = result.fringe.floor();
            seeds = result.fringe.into_seeds();
        }
        Ok(None)
    }
}
