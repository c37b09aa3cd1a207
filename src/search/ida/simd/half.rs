//! One half of a search from both ends, which stores nothing.
//!
//! A half has views *ahead*, which aim at its far end, and views *behind*, which aim at its root. A
//! move is an **error** if the largest estimate ahead rises, and another if the largest estimate
//! behind falls. This is the measure of BAE* (Sadhukhan, 2013). For a node at depth g,
//!
//! ```text
//! errors = (g + ahead(node) - ahead(root)) / 2  +  (g - behind(node)) / 2
//! ```
//!
//! Every solution of one length has the same errors in all, E, whichever way it is walked. So by
//! its middle, it has made at most T errors from the start, or else at most E - T - 1 from the goal.
//! Each half cuts off the nodes with more errors than its share, as far as the middle. From there
//! it is plain IDA*. The halves never meet, and each solution is in exactly one of them.
//!
//! The pruner starts afresh at the middle. Otherwise it could refuse some moves across the middle in
//! favour of others that belong to the other half, and that half could do the same.

use super::{
    block::{Block, vectors},
    node,
};
use crate::{machine::Lanes, search::pruner::Branch};

/// The limits that make a tree one half of an iteration.
#[derive(Clone, Copy)]
pub(super) struct Half {
    pub bound: usize,
    /// The depth up to which errors are counted.
    pub middle: usize,
    /// If this is negative, the half is empty.
    pub max_errors: i32,
}

/// A half's limit on errors, as the loop applies it.
#[derive(Clone, Copy)]
pub(super) struct ErrorLimit {
    /// The moves from the nodes' own root to the middle.
    pub middle: usize,
    /// The half's errors, less its root's slack. A node's errors ahead are the slack that it has
    /// spent, so this plus its least slack is what it has left for errors behind.
    pub margin: i32,
    pub views_ahead: usize,
    pub views: usize,
}

impl ErrorLimit {
    /// The limit for a search that starts `depth` moves further down, unless that is past the middle.
    pub fn below(self, depth: usize) -> Option<ErrorLimit> {
        let middle = self.middle.saturating_sub(depth);
        (middle > 0).then_some(ErrorLimit { middle, ..self })
    }

    /// Cuts off the `children` that have too many errors, and restarts the pruner for those at the
    /// middle. A view that has not been looked up yet counts no error for the last move.
    #[inline(always)]
    pub fn apply<L: Lanes>(self, children: &mut Block) {
        let count = children.len;
        let (head, _) = children.split_mut();
        let middle = L::splat(self.middle as u32);
        // Lanes are compared without a sign.
        let added = L::splat(self.margin.max(0).unsigned_abs());
        let taken = L::splat(self.margin.min(0).unsigned_abs());
        for at in vectors::<L>(count) {
            let depths = node::depths(head[node::PATH].load::<L>(at));
            let slacks = head[node::SLACKS].load::<L>(at);
            let allowed = node::least_bytes(slacks, 0..self.views_ahead) + added;
            let made = node::least_bytes(slacks, self.views_ahead..self.views) + taken;
            let is_counted = (middle + L::splat(1)).exceeds(depths);
            head[node::SLACKS].store(
                at,
                node::cut_off(slacks, made.exceeds(allowed) & is_counted),
            );

            let branches = head[node::BRANCH].load::<L>(at);
            let restarted = Branch::all_restarted(branches);
            head[node::BRANCH].store(at, depths.equals(middle).select(restarted, branches));
        }
    }
}
