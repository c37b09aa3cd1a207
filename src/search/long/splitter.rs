//! Lists the subtrees of an iteration, in order, without holding them all.
//!
//! They are the children that an earlier bound cuts off. Those all have the same slack, so their
//! subtrees are far more alike in size than those at any one depth.

use super::{
    super::{move_string::MoveString, tuned::Route},
    scout::Scout,
    spans::Spans,
};
use crate::puzzle::Move;
use std::sync::Arc;

/// Gives the moves to each subtree.
pub(super) struct Splitter {
    route: Arc<Route>,
    /// A node within this bound is split into its children. It must have no solution.
    split_bound: usize,
    /// What is left out.
    done: Spans,
    /// Each with its depth. The last is the first in order.
    stack: Vec<(Scout, usize)>,
    /// To the node that was last taken.
    path: Vec<Move>,
}

impl Splitter {
    pub fn new(route: Arc<Route>, split_bound: usize, done: Spans) -> Splitter {
        Splitter {
            stack: vec![(Scout::root(&route), 0)],
            route,
            split_bound,
            done,
            path: Vec::new(),
        }
    }
}

impl Iterator for Splitter {
    type Item = MoveString;

    fn next(&mut self) -> Option<MoveString> {
        loop {
            let (scout, depth) = self.stack.pop()?;
            if let Some(parent_depth) = depth.checked_sub(1) {
                self.path.truncate(parent_depth);
                self.path.push(scout.way());
            }
            if self.done.covers(&self.path) {
                continue;
            }
            if depth + scout.estimate > self.split_bound {
                return Some(MoveString(self.path.clone()));
            }
            let first = self.stack.len();
            let children = Scout::children_of([&scout], &self.route).into_iter();
            self.stack
                .extend(children.map(|(_, child)| (child, depth + 1)));
            // The spans' proof rests on this order.
            self.stack[first..].sort_by_key(|(child, _)| std::cmp::Reverse(child.way()));
        }
    }
}
