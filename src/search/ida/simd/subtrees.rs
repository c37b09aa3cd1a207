//! Lists the subtrees of a long iteration, and searches some of them.

use super::{
    super::{
        context::Context,
        spans::{Prefix, Spans, Step},
        work_units::{Request, Subtrees, unit_nodes},
    },
    block::Block,
    fringe::FringeLimits,
    half::Half,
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
/// A node is split only if it has this many errors left, so that no child is a solution itself.
const SPLIT_MARGIN: i32 = 2;
/// The fewest and the most nodes that are kept to look ahead from, and their share of the memory.
const MIN_LOOKAHEAD_NODES: u64 = 1024;
const MAX_LOOKAHEAD_NODES: u64 = 1 << 16;
const LOOKAHEAD_MEMORY_SHARE: u64 = 16;

/// Gives the prefix of each subtree, in order, without holding them all.
///
/// The subtrees are the children that a lower limit on errors cuts off. Those all have about as many
/// errors left, so they are far more alike in size than the subtrees at any one depth.
pub(super) struct Splitter {
    tree: Arc<SimdTree>,
    /// A node with no more errors is split into its children. No such node may be a solution.
    split_errors: i32,
    /// The spans that are left out.
    done: Spans,
    /// The last node is the first in order.
    stack: Vec<Node>,
    /// The path to the node that was taken last.
    path: Prefix,
    /// The steps of every path that come before the root.
    root_steps: usize,
}

impl Splitter {
    /// In a half, every prefix starts with the number of its direction.
    pub fn new(tree: Arc<SimdTree>, split_errors: i32, done: Spans) -> Splitter {
        let half_number = tree.half.map(|_| tree.direction as u8);
        let path = Prefix::of_numbers(half_number.as_slice());
        Splitter {
            stack: vec![tree.root.clone()],
            tree,
            split_errors,
            done,
            root_steps: path.0.len(),
            path,
        }
    }

    /// Splits the tree of a `sample`, which has up to `max_errors`, finely enough for the work units
    /// of an iteration of so many `nodes` in all.
    pub fn for_units(sample: &mut Sample, max_errors: i32, nodes: f64, done: Spans) -> Splitter {
        let units = sample.nodes_within(max_errors) / unit_nodes(nodes);
        let most = max_errors - SPLIT_MARGIN;
        let is_fine = |&errors: &i32| sample.nodes_within(errors) >= SUBTREES_PER_UNIT * units;
        let split_errors = (0..most).find(is_fine).unwrap_or(most);
        Splitter::new(sample.tree.clone(), split_errors, done)
    }

    fn splits(&self, node: &Node) -> bool {
        let counts_errors = |half: Half| node.depth < half.middle;
        node.errors <= self.split_errors && self.tree.half.is_none_or(counts_errors)
    }
}

impl Iterator for Splitter {
    type Item = Prefix;

    fn next(&mut self) -> Option<Prefix> {
        loop {
            let node = self.stack.pop()?;
            if let Some(parent_depth) = node.depth.checked_sub(1) {
                self.path.0.truncate(self.root_steps + parent_depth);
                self.path.0.push(Step::Move(node.branch.way()));
            }
            if self.done.covers(&self.path) {
                continue;
            }
            if !self.splits(&node) {
                return Some(self.path.clone());
            }
            let first = self.stack.len();
            let children = self.tree.children_of([&node]).into_iter();
            self.stack.extend(children.map(|(_, child)| child));
            // The spans are a proof only in this order.
            self.stack[first..].sort_by_key(|child| Reverse(child.branch.way()));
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
        // A child that is cut off for its errors has lost its slack.
        let floor = floor.map(|floor| floor.max(self.half.map_or(0, |half| half.middle as u8)));
        let mut sweep = Sweep {
            errors: self.error_limit(),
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
    /// The nodes that `prefixes` lead to, except those that are cut off or pruned.
    fn seeds(&self, prefixes: &[Prefix], bound: usize) -> Vec<Block> {
        let words = |prefix: &Prefix| {
            let moves: Vec<Move> = prefix.moves().collect();
            let branch = self.pruner.follow(self.root.blank, &moves)?;
            let mut node = self.follow(&self.root, &moves);
            node.branch = self.branch_at(node.depth, branch);
            let is_in_half = self.half.is_none_or(|half| node.errors <= half.max_errors);
            self.pack(&node, &moves, bound).filter(|_| is_in_half)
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
