//! The loop's first step: from a batch of parents to a list of their children.

use super::{
    block::{Block, WordColumn, copy_permuted},
    node,
    stack::MAX_CHILDREN,
};
use crate::{
    machine::{Lanes, MAX_LANES},
    puzzle::Move,
    search::pruner::{Branch, Pruner},
};

/// The children of one batch.
pub(super) struct Children {
    pub nodes: Block,
    /// Where each child's parent is among the parents.
    parent_of: [u32; MAX_CHILDREN + MAX_LANES],
}

impl Children {
    /// An empty list, for nodes of `width` words.
    pub fn new(width: usize) -> Children {
        Children {
            nodes: Block::new(width),
            parent_of: [0; _],
        }
    }

    /// Lists the children of the nodes of `parents` from `first` on. Each has its own branch and
    /// path, but still its parent's slacks and parts.
    #[inline(always)]
    pub fn list<L: Lanes>(&mut self, pruner: &Pruner, parents: &Block, first: usize) {
        self.list_branches(pruner, parents, first);
        self.inherit::<L>(parents);
    }

    /// Copies all four of each parent's branches, and lets the next parent's overwrite those that
    /// the pruner refuses.
    #[inline(always)]
    fn list_branches(&mut self, pruner: &Pruner, parents: &Block, first: usize) {
        const WAYS: usize = Move::ALL.len();

        let forks = pruner.forks();
        let arrivals = &parents.head()[node::BRANCH].0[first..parents.len];
        let branches = &mut self.nodes.split_mut().0[node::BRANCH].0;
        let mut count = 0;
        for (parent, &arrival) in (first as u32..).zip(arrivals) {
            let fork = &forks[Branch(arrival).state() as usize];
            // The remainder changes nothing, and saves two bounds checks.
            let place = count % MAX_CHILDREN;
            count += fork.len();
            branches[place..][..WAYS].copy_from_slice(fork.padded());
            self.parent_of[place..][..WAYS].fill(parent);
        }
        self.nodes.len = count;
    }

    /// The parents of a vector of children fit in a vector too, so one load and one permutation
    /// fetch a word for them all.
    #[inline(always)]
    fn inherit<L: Lanes>(&mut self, parents: &Block) {
        let count = self.nodes.len.min(MAX_CHILDREN);
        let old_head = parents.head();
        let old_pairs = parents.pairs();
        let (head, pairs) = self.nodes.split_mut();
        let mut at = 0;
        while at < count {
            let parent_of = &self.parent_of[at..];
            let first = parent_of[0];
            let sources = L::load(parent_of) - L::splat(first);
            let inherited = |column: &WordColumn| column.load::<L>(first as usize).permute(sources);

            let branches = head[node::BRANCH].load(at);
            let arrivals = inherited(&old_head[node::BRANCH]);
            head[node::BRANCH].store(at, Branch::after(arrivals, branches));
            head[node::SLACKS].store(at, inherited(&old_head[node::SLACKS]));
            let early = inherited(&old_head[node::PATH]);
            let late = inherited(&old_head[node::PATH + 1]);
            let [early, late] = node::extended([early, late], Branch::ways(branches));
            head[node::PATH].store(at, early);
            head[node::PATH + 1].store(at, late);
            for (pair, old) in pairs.iter_mut().zip(old_pairs) {
                copy_permuted(old, first as usize, sources, pair, at);
            }

            // Childless parents may have put the last children's parents out of reach. Those
            // children are done again with the next vector.
            at = count.min(at + L::COUNT);
            while (self.parent_of[at - 1] - first) as usize >= L::COUNT {
                at -= 1;
            }
        }
    }
}
