//! The nodes that a thread has yet to expand.

use super::block::{Block, CAPACITY};
use crate::puzzle::Move;
use std::collections::VecDeque;

/// The most nodes that are expanded at once, and the most children that they can have.
pub(super) const MAX_BATCH: usize = 128;
pub(super) const MAX_CHILDREN: usize = MAX_BATCH * Move::ALL.len();
/// The most nodes of a block that is put under a stack. That leaves room to add a short batch.
pub(super) const FULL: usize = CAPACITY - MAX_BATCH;

/// The deepest nodes are on top, and those with the largest subtrees at the bottom.
pub(super) struct Stack {
    /// The only block that the loop sees. Most searches need no other.
    pub top: Block,
    below: VecDeque<Block>,
    nodes_below: usize,
}

impl Stack {
    /// An empty stack, for nodes of `width` words.
    pub fn new(width: usize) -> Stack {
        Stack {
            top: Block::new(width),
            below: VecDeque::new(),
            nodes_below: 0,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.top.len + self.nodes_below
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes sure that the top has a `batch`, if the stack has, and room for its children.
    #[inline(always)]
    pub fn prepare(&mut self, batch: usize) {
        if self.top.len < batch && self.nodes_below > 0 {
            self.refill(batch);
        }
        if self.top.len + MAX_CHILDREN > FULL {
            self.spill();
        }
    }

    fn refill(&mut self, batch: usize) {
        while self.top.len < batch
            && let Some(mut next) = self.below.pop_back()
        {
            self.nodes_below -= next.len;
            next.append_run(&self.top, 0..self.top.len);
            self.top = next;
        }
    }

    fn spill(&mut self) {
        let lower_half = self.top.take_first(self.top.len / 2);
        self.nodes_below += lower_half.len;
        self.below.push_back(lower_half);
    }

    /// Adds up to [`FULL`] nodes, to be expanded after all the others.
    pub fn put_under(&mut self, nodes: Block) {
        self.nodes_below += nodes.len;
        self.below.push_front(nodes);
    }

    /// Removes nodes from the bottom block, but no more than `most`.
    pub fn take_bottom(&mut self, most: usize) -> Block {
        let Some(mut bottom) = self.below.pop_front() else {
            return self.top.take_first(most.min(self.top.len));
        };
        self.nodes_below -= bottom.len;
        if bottom.len <= most {
            return bottom;
        }
        let taken = bottom.take_first(most);
        self.put_under(bottom);
        taken
    }
}
