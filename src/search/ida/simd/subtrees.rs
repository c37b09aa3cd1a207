//! Lists the subtrees of a long iteration, and searches some of them.

use super::{
    super::{
        context::Context,
        spans::{Prefix, Spans, Step},
        work_units::{Request, Subtrees, unit_nodes},
    },
    block::Block,
    fringe::FringeLimits,
    node::MAX_BOUND,
    sample::Sample,
    stack::FULL,
    sweep::Sweep,
    tree::{Node, SimdTree},
};
use crate::{control::Stop, puzzle::Move};
use std::{cmp::Reverse, sync::Arc};

/// A work unit should have at least this many subtrees, since a few are far larger than the mean.
const SUBTREES_PER_UNIT: f64 = 256.0;
/// Subtrees are split off at least this far below the bound, so that none is a solution itself.
const SPLIT_MARGIN: usize = 4;
/// The fewest and the most nodes that are kept to look ahead from, and their share of the memory.
const MIN_LOOKAHEAD_NODES: u64 = 1024;
const MAX_LOOKAHEAD_NODES: u64 = 1 << 16;
const LOOKAHEAD_MEMORY_SHARE: u64 = 16;

/// Gives the prefix of each subtree, in order, without holding them all.
///
/// The subtrees are the children that an earlier bound cuts off. Those all have the same slack, so
/// they are far more alike in size than the subtrees at any one depth.
pub(super) struct Splitter {
    tree: Arc<SimdTree>,
    /// A node within this bound is split into its children. The bound must have no solution.
    split_bound: usize,
    /// The spans that are left out.
    done: Spans,
    /// Nodes with their depths. The last is the first in order.
    stack: Vec<(Node, usize)>,
    /// The path to the node that was taken last.
    path: Prefix,
}

impl Splitter {
    pub fn new(tree: Arc<SimdTree>, split_bound: usize, done: Spans) -> Splitter {
        Splitter {
            stack: vec![(tree.root.clone(), 0)],
            tree,
            split_bound,
            done,
            path: Prefix::default(),
        }
    }

    /// Splits the tree of a `sample` finely enough for the work units of a `bound`.
    pub fn for_units(sample: &mut Sample, bound: usize, done: Spans) -> Splitter {
        let nodes = sample.nodes(bound);
        let wanted_subtrees = SUBTREES_PER_UNIT * nodes / unit_nodes(nodes);
        let highest = bound.saturating_sub(SPLIT_MARGIN);
        let mut split_bounds = (sample.first_bound()..highest).step_by(2);
        let split_bound = split_bounds.find(|&bound| sample.nodes(bound) >= wanted_subtrees);
        Splitter::new(sample.tree.clone(), split_bound.unwrap_or(highest), done)
    }
}

impl Iterator for Splitter {
    type Item = Prefix;

    fn next(&mut self) -> Option<Prefix> {
        loop {
            let (node, depth) = self.stack.pop()?;
            if let Some(parent_depth) = depth.checked_sub(1) {
                self.path.0.truncate(parent_depth);
                self.path.0.push(Step::Move(node.branch.way()));
            }
            if self.done.covers(&self.path) {
                continue;
            }
            if depth + node.estimate > self.split_bound {
                return Some(self.path.clone());
            }
            let first = self.stack.len();
            let children = self.tree.children_of([&node]).into_iter();
            self.stack
                .extend(children.map(|(_, child)| (child, depth + 1)));
            // The spans are a proof only in this order.
            self.stack[first..].sort_by_key(|(child, _)| Reverse(child.branch.way()));
        }
    }
}

impl Subtrees for SimdTree {
    fn search_below(
        &self,
        prefixes: &[Prefix],
        request: Request,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let affordable = context.budget.memory() / LOOKAHEAD_MEMORY_SHARE / self.node_bytes();
        let room = affordable.clamp(MIN_LOOKAHEAD_NODES, MAX_LOOKAHEAD_NODES) as usize;
        let next_bound = request.bound + 2;
        let floor = request.lookahead_floor.filter(|_| next_bound <= MAX_BOUND);
        let mut sweep = Sweep {
            fringe: floor.map(|floor| FringeLimits { room, floor }),
            ..Sweep::plain(request.bound, request.all)
        };
        let mut result = self.sweep(self.seeds(prefixes, request.bound), sweep, context)?;
        if result.goals.is_empty() && result.fringe.is_kept() {
            sweep = Sweep::plain(next_bound, request.all);
            result = self.sweep(result.fringe.into_seeds(), sweep, context)?;
        }
        self.solutions(result.goals, sweep, context)
    }
}

impl SimdTree {
    /// The nodes that `prefixes` lead to, except those that the bound or the pruner cuts off.
    fn seeds(&self, prefixes: &[Prefix], bound: usize) -> Vec<Block> {
        let words = |prefix: &Prefix| {
            let moves: Vec<Move> = prefix.moves().collect();
            let branch = self.pruner.follow(self.root.blank, &moves)?;
            let mut node = self.follow(&self.root, &moves);
            node.branch = branch;
            self.pack(&node, &moves, bound)
        };
        let mut blocks: Vec<Block> = Vec::new();
        for node in prefixes.iter().filter_map(words) {
            match blocks.last_mut() {
                Some(block) if block.len < FULL => block.push(&node),
                _ => blocks.push(Block::of(&node)),
            }
        }
        blocks
    }
}
