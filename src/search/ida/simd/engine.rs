//! The loop itself. Each round takes a batch of nodes from the top of the stack, and puts back
//! those of their children that are within the bound:
//!
//! ```text
//! stack --list--> children --view 0--> filter --view 1--> filter ... --keep--> stack, fringe or goals
//! ```
//!
//! No step has a branch that depends on a node. A child that a view prunes is filtered out by
//! packing the other lanes of its vector together, so the next view again works on full vectors.
//!
//! Here is a round with three parents and two views. A pair of digits is a node's
//! [slack](super::node) in each view, and `-` is a slack that has run out.
//!
//! ```text
//! parents   a 10         b 00    c 01
//! list      10  10  10   00  00  01  01    each child starts as a copy of its parent
//! view 0    10  00  00   -0  00  -1  01    four estimates rise, and two slacks run out
//! filter    10  00  00   00  01
//! view 1    1-  00  0-   00  00            three rise
//! keep      00  00  00                     these go back on the stack
//! ```

use super::{
    block::{Block, HeadColumns},
    children::Children,
    fringe::Fringe,
    half::ErrorLimit,
    lookup_plan::{LookupPlan, ViewLookup},
    lookups::Lookups,
    node::{self, PackedPath},
    stack::Stack,
};
use crate::{
    control::NodeCounter,
    machine::{Kernel, LaneSet, LaneWork, Lanes, prefetch},
    rank::{AnyClassTable, ClassTable, members},
    search::pruner::{Branch, Pruner},
};

/// A later view than these prunes too few children to repay filtering them out.
const FILTERED_VIEWS: usize = 2;

/// The loop's constant inputs, which all threads share.
pub(super) struct Engine<'a> {
    pub plan: LookupPlan<'a>,
    pub pruner: &'a Pruner,
    pub kernel: Kernel,
}

/// A thread's working memory, and what it has found.
pub(super) struct ThreadState<'a> {
    pub stack: Stack,
    pub fringe: Fringe,
    pub goals: Vec<PackedPath>,
    children: Children,
    /// The block that the children are filtered into.
    spare: Block,
    /// The look-ups of each view that is looked up at once.
    pending: Vec<Lookups<'a>>,
}

impl ThreadState<'_> {
    /// Starts with an empty stack, and adds the cut-off children to `fringe`.
    pub fn new(engine: &Engine, fringe: Fringe) -> Self {
        let width = engine.plan.width;
        ThreadState {
            stack: Stack::new(width),
            fringe,
            goals: Vec::new(),
            children: Children::new(width),
            spare: Block::new(width),
            pending: Vec::new(),
        }
    }
}

/// How far one call of [`Engine::run`] goes.
#[derive(Clone, Copy)]
pub(super) struct RunLimits {
    /// A node of this depth that is within the bound is a solution.
    pub bound: u8,
    /// The limit in a half of a search from both ends.
    pub errors: Option<ErrorLimit>,
    /// The nodes that are expanded at once, up to [`MAX_BATCH`](super::stack::MAX_BATCH).
    pub batch: usize,
    /// The nodes to generate.
    pub nodes: u64,
}

impl<'a> Engine<'a> {
    /// Expands batches until the stack is empty, a solution turns up, or it has generated its
    /// nodes.
    pub fn run(&self, state: &mut ThreadState<'a>, limits: RunLimits, counter: &mut NodeCounter) {
        match &self.plan.rank_tables.classes {
            AnyClassTable::Direct(classes) => {
                self.run_with(classes.borrowed(), state, limits, counter)
            }
            AnyClassTable::Indexed(classes) => {
                self.run_with(classes.borrowed(), state, limits, counter)
            }
        }
    }

    fn run_with(
        &self,
        classes: impl ClassTable,
        state: &mut ThreadState<'a>,
        limits: RunLimits,
        counter: &mut NodeCounter,
    ) {
        self.kernel.run_on_lanes(Batches {
            engine: self,
            classes,
            state,
            limits,
            counter,
        });
    }
}

/// One call of [`Engine::run`].
struct Batches<'t, 'a, 'c, C> {
    engine: &'t Engine<'a>,
    classes: C,
    state: &'t mut ThreadState<'a>,
    limits: RunLimits,
    counter: &'t mut NodeCounter<'c>,
}

impl<C: ClassTable> LaneWork for Batches<'_, '_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let enough = self.counter.generated + self.limits.nodes;
        let known_goals = self.state.goals.len();
        while !self.state.stack.is_empty()
            && self.counter.generated < enough
            && self.state.goals.len() == known_goals
        {
            self.expand::<L>();
            self.look_up::<L>();
            self.keep_within::<L>();
            if self.state.fringe.is_kept() {
                self.keep_over::<L>();
            }
        }
    }
}

impl<'a, C: ClassTable> Batches<'_, 'a, '_, C> {
    /// Takes a batch off the stack, and lists its children.
    #[inline(always)]
    fn expand<L: Lanes>(&mut self) {
        let ThreadState {
            stack, children, ..
        } = &mut *self.state;
        stack.prepare(self.limits.batch);
        let first = stack.top.len.saturating_sub(self.limits.batch);
        children.list::<L>(self.engine.pruner, &stack.top, first);
        self.counter.expanded += (stack.top.len - first) as u64;
        self.counter.generated += children.nodes.len as u64;
        stack.top.len = first;
    }

    /// Takes the children through every view that they get to.
    #[inline(always)]
    fn look_up<L: Lanes>(&mut self) {
        let mut views = self.engine.plan.views.as_slice();
        while !views.is_empty() {
            let (next, later) = views.split_at(self.views_at_once(views));
            views = later;
            self.look_up_in::<L>(next);
            if let Some(limit) = self.limits.errors {
                limit.apply::<L>(&mut self.state.children.nodes);
            }
            if !views.is_empty() {
                self.filter::<L>();
            }
        }
    }

    /// How many of the views that are `left` are looked up before the next filter.
    #[inline(always)]
    fn views_at_once(&self, left: &[ViewLookup]) -> usize {
        // A whole fringe wants every child in every view.
        let is_filter_useless = self.state.fringe.is_whole() || left[0].index >= FILTERED_VIEWS;
        if is_filter_useless { left.len() } else { 1 }
    }

    /// Makes the children's moves in some views.
    #[inline(always)]
    fn look_up_in<L: Lanes>(&mut self, views: &[ViewLookup<'a>]) {
        let ThreadState {
            children, pending, ..
        } = &mut *self.state;
        let children = &mut children.nodes;
        if pending.len() < views.len() {
            pending.resize_with(views.len(), Lookups::default);
        }
        let orders = &self.engine.plan.rank_tables.orders;
        for (view, lookups) in views.iter().zip(pending.iter_mut()) {
            lookups.request::<L>(view, orders, self.classes, children);
        }
        for (view, lookups) in views.iter().zip(pending.iter_mut()) {
            lookups.apply::<L>(view, children);
        }
    }

    /// Drops the children that are over the bound, unless the fringe wants them.
    #[inline(always)]
    fn filter<L: Lanes>(&mut self) {
        let state = &mut *self.state;
        let children = &state.children.nodes;
        let heads = children.head();
        let floor = state.fringe.floor();
        state.spare.len = 0;
        state.spare.append_picked::<L>(
            children,
            #[inline(always)]
            |at| within::<L>(heads, at) | deeper::<L>(heads, at, floor),
        );
        std::mem::swap(&mut state.children.nodes, &mut state.spare);
    }

    /// Puts the children that are within the bound on the stack, or among the goals.
    #[inline(always)]
    fn keep_within<L: Lanes>(&mut self) {
        let ThreadState {
            stack,
            children,
            goals,
            ..
        } = &mut *self.state;
        let children = &children.nodes;
        let heads = children.head();
        let bound = self.limits.bound;
        let first = stack.top.len;
        stack.top.append_picked::<L>(
            children,
            #[inline(always)]
            |at| {
                let kept = within::<L>(heads, at);
                let solved = kept & deeper::<L>(heads, at, bound - 1);
                if solved != 0 {
                    note_goals(children, at, solved, goals);
                }
                kept ^ solved
            },
        );
        let forks = self.engine.pruner.forks();
        for &branch in &stack.top.head()[node::BRANCH].0[first..stack.top.len] {
            prefetch(forks, Branch(branch).state() as usize);
        }
    }

    /// Puts the children that are over the bound on the fringe, if they are deep enough.
    #[inline(always)]
    fn keep_over<L: Lanes>(&mut self) {
        let ThreadState {
            children, fringe, ..
        } = &mut *self.state;
        let children = &children.nodes;
        let heads = children.head();
        let floor = fringe.floor();
        fringe.block_for(children.len).append_picked::<L>(
            children,
            #[inline(always)]
            |at| deeper::<L>(heads, at, floor) & !within::<L>(heads, at),
        );
    }
}

/// The lanes of the vector at `at` whose nodes no view has pruned.
#[inline(always)]
fn within<L: Lanes>(heads: &HeadColumns, at: usize) -> LaneSet {
    node::are_within(heads[node::SLACKS].load::<L>(at)).lane_set()
}

/// The lanes of the vector at `at` whose nodes have made more than `depth` moves.
#[inline(always)]
fn deeper<L: Lanes>(heads: &HeadColumns, at: usize, depth: u8) -> LaneSet {
    let depths = node::depths(heads[node::PATH].load::<L>(at));
    depths.exceeds(L::splat(depth.into())).lane_set()
}

/// Adds the paths of the `solved` lanes to `goals`, except for lanes beyond the last child.
#[cold]
fn note_goals(children: &Block, at: usize, solved: LaneSet, goals: &mut Vec<PackedPath>) {
    let indices = members(solved).map(|lane| at + lane as usize);
    for index in indices.filter(|&index| index < children.len) {
        let word = |word: usize| children.head()[word].0[index];
        goals.push(PackedPath::new([word(node::PATH), word(node::PATH + 1)]));
    }
}
