//! The loop itself. Each turn takes a batch of nodes from the top of the stack, and puts back those
//! of their children that are within the bound:
//!
//! ```text
//! stack --list--> children --view 0--> sift --view 1--> sift ... --file--> stack, fringe or goals
//! ```
//!
//! No step has a branch that depends on a node. A child that a view prunes is sifted out by packing
//! the other lanes of its vector together, so the next view again works on full vectors.
//!
//! Here is a turn with three parents and two views. A pair of digits is a node's
//! [slack](super::node) in each view, and `-` is a slack that has run out.
//!
//! ```text
//! parents   a 10         b 00    c 01
//! list      10  10  10   00  00  01  01    each child starts as a copy of its parent
//! view 0    10  00  00   -0  00  -1  01    four estimates rise, and two slacks run out
//! sift      10  00  00   00  01
//! view 1    1-  00  0-   00  00            three rise
//! file      00  00  00                     these go back on the stack
//! ```

use super::{
    super::pruner::{Branch, Pruner},
    block::{Block, HeadColumns},
    children::Children,
    fringe::Fringe,
    lookups::Lookups,
    node::{self, Trail},
    optics::{Lens, Optics},
    stack::Stack,
};
use crate::{
    machine::{Kernel, LaneSet, LaneWork, Lanes, prefetch},
    rank::{AnyClassAtlas, ClassAtlas, members},
};

/// A later view than these prunes too few children to repay sifting them out.
const SIFTED_VIEWS: usize = 2;

/// What a search runs on. Its threads share it.
pub(super) struct Engine<'a> {
    pub optics: Optics<'a>,
    pub pruner: &'a Pruner,
    pub kernel: Kernel,
}

/// What a thread has done since it last told anyone.
#[derive(Default)]
pub(super) struct Toil {
    pub generated: u64,
    pub expanded: u64,
    pub lookups: u64,
}

/// A thread's working memory, and what it has found.
pub(super) struct Worker<'a> {
    pub stack: Stack,
    pub fringe: Fringe,
    pub goals: Vec<Trail>,
    pub toil: Toil,
    children: Children,
    /// What the children are sifted into.
    spare: Block,
    /// For each view that is consulted at once.
    pending: Vec<Lookups<'a>>,
}

impl Worker<'_> {
    /// One with an empty stack, which gathers `fringe`.
    pub fn new(engine: &Engine, fringe: Fringe) -> Self {
        let width = engine.optics.width;
        Worker {
            stack: Stack::new(width),
            fringe,
            goals: Vec::new(),
            toil: Toil::default(),
            children: Children::new(width),
            spare: Block::new(width),
            pending: Vec::new(),
        }
    }
}

/// How far one call of [`Engine::run`] goes.
#[derive(Clone, Copy)]
pub(super) struct Stint {
    /// A node of this depth that is within the bound is a solution.
    pub bound: u8,
    /// The nodes that are expanded at once, up to [`MAX_BATCH`](super::stack::MAX_BATCH).
    pub batch: usize,
    /// The nodes to generate.
    pub nodes: u64,
}

impl<'a> Engine<'a> {
    /// Expands batches until the stack is empty, a solution turns up, or the stint is over.
    pub fn run(&self, worker: &mut Worker<'a>, stint: Stint) {
        match &self.optics.atlas.classes {
            AnyClassAtlas::Direct(classes) => self.run_with(classes.borrowed(), worker, stint),
            AnyClassAtlas::Indexed(classes) => self.run_with(classes.borrowed(), worker, stint),
        }
    }

    fn run_with(&self, classes: impl ClassAtlas, worker: &mut Worker<'a>, stint: Stint) {
        self.kernel.run_on_lanes(Turns {
            engine: self,
            classes,
            worker,
            stint,
        });
    }
}

/// One call of [`Engine::run`].
struct Turns<'t, 'a, C> {
    engine: &'t Engine<'a>,
    classes: C,
    worker: &'t mut Worker<'a>,
    stint: Stint,
}

impl<C: ClassAtlas> LaneWork for Turns<'_, '_, C> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let enough = self.worker.toil.generated + self.stint.nodes;
        let known_goals = self.worker.goals.len();
        while !self.worker.stack.is_empty()
            && self.worker.toil.generated < enough
            && self.worker.goals.len() == known_goals
        {
            self.expand::<L>();
            self.look_up::<L>();
            self.file_within::<L>();
            if self.worker.fringe.is_gathered() {
                self.file_over::<L>();
            }
        }
    }
}

impl<'a, C: ClassAtlas> Turns<'_, 'a, C> {
    /// Takes a batch off the stack, and lists its children.
    #[inline(always)]
    fn expand<L: Lanes>(&mut self) {
        let Worker {
            stack,
            children,
            toil,
            ..
        } = &mut *self.worker;
        stack.prepare(self.stint.batch);
        let first = stack.top.len.saturating_sub(self.stint.batch);
        children.list::<L>(self.engine.pruner, &stack.top, first);
        toil.expanded += (stack.top.len - first) as u64;
        toil.generated += children.nodes.len as u64;
        stack.top.len = first;
    }

    /// Takes the children through every view that they get to.
    #[inline(always)]
    fn look_up<L: Lanes>(&mut self) {
        let mut lenses = self.engine.optics.lenses.as_slice();
        while !lenses.is_empty() {
            let (next, later) = lenses.split_at(self.views_at_once(lenses));
            lenses = later;
            self.consult::<L>(next);
            if !lenses.is_empty() {
                self.sift::<L>();
            }
        }
    }

    /// How many of the views that are `left` are consulted before the next sift.
    #[inline(always)]
    fn views_at_once(&self, left: &[Lens]) -> usize {
        // A whole fringe wants every child in every view.
        let is_sift_useless = self.worker.fringe.is_whole() || left[0].view >= SIFTED_VIEWS;
        if is_sift_useless { left.len() } else { 1 }
    }

    /// Makes the children's moves in some views.
    #[inline(always)]
    fn consult<L: Lanes>(&mut self, lenses: &[Lens<'a>]) {
        let Worker {
            children,
            pending,
            toil,
            ..
        } = &mut *self.worker;
        let children = &mut children.nodes;
        toil.lookups += (lenses.len() * children.len) as u64;
        if pending.len() < lenses.len() {
            pending.resize_with(lenses.len(), Lookups::default);
        }
        let orders = &self.engine.optics.atlas.orders;
        for (lens, lookups) in lenses.iter().zip(pending.iter_mut()) {
            lookups.ask::<L>(lens, orders, self.classes, children);
        }
        for (lens, lookups) in lenses.iter().zip(pending.iter_mut()) {
            lookups.settle::<L>(lens, children);
        }
    }

    /// Drops the children that are over the bound, unless the fringe wants them.
    #[inline(always)]
    fn sift<L: Lanes>(&mut self) {
        let worker = &mut *self.worker;
        let children = &worker.children.nodes;
        let heads = children.head();
        let floor = worker.fringe.floor();
        worker.spare.len = 0;
        worker.spare.append_picked::<L>(
            children,
            #[inline(always)]
            |at| within::<L>(heads, at) | deeper::<L>(heads, at, floor),
        );
        std::mem::swap(&mut worker.children.nodes, &mut worker.spare);
    }

    /// Puts the children that are within the bound on the stack, or among the goals.
    #[inline(always)]
    fn file_within<L: Lanes>(&mut self) {
        let Worker {
            stack,
            children,
            goals,
            ..
        } = &mut *self.worker;
        let children = &children.nodes;
        let heads = children.head();
        let bound = self.stint.bound;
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
    fn file_over<L: Lanes>(&mut self) {
        let Worker {
            children, fringe, ..
        } = &mut *self.worker;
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

/// Of the vector that starts `at`, the nodes that no view has pruned.
#[inline(always)]
fn within<L: Lanes>(heads: &HeadColumns, at: usize) -> LaneSet {
    node::are_within(heads[node::SLACKS].load::<L>(at)).lane_set()
}

/// Of the vector that starts `at`, the nodes that have made more than `depth` moves.
#[inline(always)]
fn deeper<L: Lanes>(heads: &HeadColumns, at: usize, depth: u8) -> LaneSet {
    let depths = node::depths(heads[node::TRAIL].load::<L>(at));
    depths.exceeds(L::splat(depth.into())).lane_set()
}

/// Lanes beyond the last child are passed over.
#[cold]
fn note_goals(children: &Block, at: usize, solved: LaneSet, goals: &mut Vec<Trail>) {
    let indices = members(solved).map(|lane| at + lane as usize);
    for index in indices.filter(|&index| index < children.len) {
        let word = |word: usize| children.head()[word].0[index];
        goals.push(Trail::new([word(node::TRAIL), word(node::TRAIL + 1)]));
    }
}
