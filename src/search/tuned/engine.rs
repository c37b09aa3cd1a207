//! Expands nodes a batch at a time, in passes without unpredictable branches, so that the cache misses of all their
//! children overlap.

use super::super::pruner::{Branch, Pruner};
use crate::{
    cpu::{Kernel, prefetch},
    heuristic::{Part, PartState, View},
    puzzle::{Move, Position},
    rank::{Classes, Orders, Rotation},
};

/// The most views that one search looks up.
pub(super) const MAX_VIEWS: usize = 3;
/// The moves that a node remembers.
pub(super) const REMEMBERED: usize = 32;
/// The longest path that a node can count.
pub(super) const MAX_BOUND: usize = 254;
pub(super) const BATCH: usize = 48;

/// A node with `SLOTS` parts over all its views, on a board of up to `CELLS` cells. The 4x4's fills one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<const SLOTS: usize, const CELLS: usize> {
    parts: [PartState; SLOTS],
    tiles: [u8; CELLS],
    /// The first [`REMEMBERED`] moves, the first lowest. The rest of a solution is found again from there, which
    /// costs next to nothing and lets a node go to another thread, or wait for the next iteration, all by itself.
    pub path: u64,
    /// The branch that made the node, which holds the pruner's state and the blank's cell.
    branch: Branch,
    /// For each view, half of what the bound leaves after the moves made and the view's estimate.
    slack: [i8; MAX_VIEWS],
    pub moves: u8,
}

impl<const SLOTS: usize, const CELLS: usize> Node<SLOTS, CELLS> {
    /// Makes the node fit a bound that is two moves larger.
    pub fn loosen(&mut self) {
        self.slack = self.slack.map(|slack| slack.saturating_add(1));
    }

    /// Lower is more promising: the sum of all views' estimates.
    pub fn promise(&self) -> u16 {
        self.parts.iter().map(|part| part.distance).sum()
    }
}

/// A view with its parts' states at the start.
pub(super) struct Rooted<'a> {
    pub view: &'a View,
    pub states: Vec<PartState>,
}

impl Rooted<'_> {
    pub fn estimate(&self) -> usize {
        self.states.iter().map(|state| usize::from(state.distance)).sum()
    }
}

#[derive(Clone, Copy)]
struct Slot<'a> {
    cell: [u8; 32],
    bits: &'a [u8],
    classes: &'a Classes,
    orders: &'a Orders,
}

impl<'a> Slot<'a> {
    fn new(part: &'a Part) -> Self {
        Slot { cell: part.cell, bits: part.table.payload(), classes: part.table.classes, orders: part.table.orders }
    }
}

pub(super) struct Engine<'a, const SLOTS: usize, const CELLS: usize> {
    slots: [Slot<'a>; SLOTS],
    /// For each view, the slot of each tile's part.
    slot_of: Vec<[u8; 32]>,
    pruner: &'a Pruner,
    kernel: Kernel,
}

/// A move under way in one view: its entry has been asked for, and perhaps not yet read.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    part: PartState,
    byte: &'a u8,
    bit: u8,
    slot: u8,
}

/// A thread's working memory, and what it has found.
pub(super) struct Worker<'a, const SLOTS: usize, const CELLS: usize> {
    pub stack: Vec<Node<SLOTS, CELLS>>,
    /// Children that were just over the bound, and at least `floor` moves deep.
    pub fringe: Vec<Node<SLOTS, CELLS>>,
    pub floor: u8,
    /// The remembered moves of each solution.
    pub goals: Vec<u64>,
    pub generated: u64,
    pub expanded: u64,
    pub lookups: u64,
    parents: Vec<Node<SLOTS, CELLS>>,
    passes: Box<Passes<'a>>,
}

/// Indexed by a child's number in the batch.
struct Passes<'a> {
    /// The free bits hold the parent's index.
    branches: [u32; 256 + 4],
    slack: [[i8; MAX_VIEWS]; 256],
    lookups: [[Lookup<'a>; 256]; MAX_VIEWS],
    alive: [u8; 256],
}

impl<const SLOTS: usize, const CELLS: usize> Worker<'_, SLOTS, CELLS> {
    pub fn new() -> Self {
        let lookup = Lookup { part: PartState::default(), byte: &0, bit: 0, slot: 0 };
        Worker {
            stack: Vec::with_capacity(1024),
            fringe: Vec::new(),
            floor: u8::MAX,
            goals: Vec::new(),
            generated: 0,
            expanded: 0,
            lookups: 0,
            parents: Vec::with_capacity(BATCH),
            passes: Box::new(Passes { branches: [0; _], slack: [[0; _]; _], lookups: [[lookup; _]; _], alive: [0; _] }),
        }
    }
}

impl<'a, const SLOTS: usize, const CELLS: usize> Engine<'a, SLOTS, CELLS> {
    /// The views are looked up in the order given, and have at most `SLOTS` parts in all.
    pub fn new(views: &[&Rooted<'a>], pruner: &'a Pruner) -> Self {
        let mut slots = [Slot::new(&views[0].view.parts[0]); SLOTS];
        slots
            .iter_mut()
            .zip(views.iter().flat_map(|rooted| &rooted.view.parts))
            .for_each(|(slot, part)| *slot = Slot::new(part));
        let mut first = 0;
        let slot_of = views.iter().map(|rooted| {
            first += rooted.states.len() as u8;
            rooted.view.part_of.map(|part| first - rooted.states.len() as u8 + part)
        });
        Engine { slots, slot_of: slot_of.collect(), pruner, kernel: Kernel::best() }
    }

    /// The start as a node, unless a view's estimate is over the bound.
    pub fn root(views: &[&Rooted], start: &Position, bound: usize) -> Option<Node<SLOTS, CELLS>> {
        let branch = Branch((start.blank << 14 | start.blank << 9) as u32);
        let mut node =
            Node { parts: [PartState::default(); SLOTS], tiles: [0; CELLS], path: 0, branch, slack: [0; _], moves: 0 };
        node.parts
            .iter_mut()
            .zip(views.iter().flat_map(|rooted| &rooted.states))
            .for_each(|(part, state)| *part = *state);
        node.tiles.iter_mut().zip(&start.tiles).for_each(|(tile, &home)| *tile = home as u8);
        for (slack, rooted) in node.slack.iter_mut().zip(views) {
            *slack = (bound.checked_sub(rooted.estimate())? / 2) as i8;
        }
        Some(node)
    }

    /// The node after `path`, which lies on a solution, as a new root.
    pub fn follow(&self, mut node: Node<SLOTS, CELLS>, path: &[Move]) -> Node<SLOTS, CELLS> {
        for &way in path {
            let blank = node.branch.cell();
            let branch =
                self.pruner.branches(blank as u32).find(|branch| branch.way() == way).expect("the move is legal");
            for view in 0..self.slot_of.len() {
                let mut lookup = self.ask(&node, view, branch.cell());
                node.slack[view] -= lookup.read();
                node.parts[usize::from(lookup.slot)] = lookup.part;
            }
            node.tiles.swap(blank, branch.cell());
            node.branch = Branch((branch.cell() << 14 | branch.cell() << 9) as u32);
        }
        node
    }

    /// Ranks the move of the tile on `from` in one view, and starts loading its entry.
    #[inline(always)]
    fn ask(&self, parent: &Node<SLOTS, CELLS>, view: usize, from: usize) -> Lookup<'a> {
        let index = self.slot_of[view][usize::from(parent.tiles[from % CELLS]) % 32];
        let (slot, old) = (&self.slots[usize::from(index) % SLOTS], parent.parts[usize::from(index) % SLOTS]);
        let (from, to) = (u32::from(slot.cell[from % 32]), u32::from(slot.cell[parent.branch.cell()]));
        let order = slot.orders.rotated(old.order, Rotation::of(old.cells, from, to));
        let cells = old.cells ^ 1 << (from % 32) ^ 1 << (to % 32);
        let entry = slot.classes.number(cells, from) * slot.orders.count() + usize::from(order);
        prefetch(slot.bits, entry / 8);
        Lookup {
            part: PartState { cells, order, distance: old.distance },
            byte: &slot.bits[entry / 8],
            bit: entry as u8 % 8,
            slot: index,
        }
    }

    /// Expands batches from the top of the stack until it is empty, a solution turns up, or `nodes` more have been
    /// generated. A node that has made `bound` moves within the bound is a solution.
    pub fn run(&self, worker: &mut Worker<'a, SLOTS, CELLS>, bound: u8, nodes: u64) {
        self.kernel.run(
            #[inline(always)]
            || {
                let (enough, goals) = (worker.generated + nodes, worker.goals.len());
                while !worker.stack.is_empty() && worker.generated < enough && worker.goals.len() == goals {
                    self.expand(worker, bound);
                }
            },
        );
    }

    #[inline(always)]
    fn expand(&self, worker: &mut Worker<'a, SLOTS, CELLS>, bound: u8) {
        let Worker { stack, parents, fringe, floor, .. } = worker;
        let Passes { branches, slack, lookups, alive } = &mut *worker.passes;
        let keep = stack.len().saturating_sub(BATCH);
        parents.clear();
        parents.extend_from_slice(&stack[keep..]);
        stack.truncate(keep);
        let parents = &parents[..];
        let parent_of = |branch: u32| &parents[(branch % (1 << Branch::FREE_BITS)) as usize];

        let mut count = 0;
        for (index, parent) in parents.iter().enumerate() {
            let allowed = self.pruner.branches[parent.branch.state() as usize];
            let tagged = allowed.map(|branch| branch >> Branch::FREE_BITS << Branch::FREE_BITS | index as u32);
            branches[count % 256..][..4].copy_from_slice(&tagged);
            count += allowed[0] as usize & 7;
        }
        worker.generated += count as u64;
        worker.expanded += parents.len() as u64;
        *alive = const { identity() };

        // A child stops at the first view that prunes it, unless the fringe wants it.
        for (view, lookups) in lookups.iter_mut().enumerate().take(self.slot_of.len()) {
            worker.lookups += count as u64;
            for &child in &alive[..count] {
                let branch = branches[usize::from(child)];
                lookups[usize::from(child)] = self.ask(parent_of(branch), view, Branch(branch).cell());
            }
            let mut kept = 0;
            for index in 0..count {
                let child = usize::from(alive[index % 256]);
                let parent = parent_of(branches[child]);
                slack[child][view] = parent.slack[view] - lookups[child].read();
                alive[kept % 256] = child as u8;
                kept += usize::from((slack[child][view] >= 0) | (parent.moves >= *floor));
            }
            count = kept;
        }

        for child in alive[..count].iter().map(|&child| usize::from(child)) {
            let (branch, views) = (Branch(branches[child]), self.slot_of.len());
            let parent = parent_of(branch.0);
            let within = slack[child][..views].iter().fold(0, |signs, slack| signs | slack) >= 0;
            let path = parent.path | (branch.way() as u64).unbounded_shl(2 * u32::from(parent.moves));
            if within && parent.moves + 1 == bound {
                worker.goals.push(path);
                continue;
            }
            prefetch(&self.pruner.branches, branch.state() as usize);
            let list = if within { &mut *stack } else { &mut *fringe };
            let at = list.len();
            list.push(*parent);
            let node = &mut list[at];
            for (view, lookups) in lookups.iter().enumerate().take(views) {
                node.parts[usize::from(lookups[child].slot) % SLOTS] = lookups[child].part;
                node.slack[view] = slack[child][view];
            }
            node.tiles[parent.branch.cell() % CELLS] = parent.tiles[branch.cell() % CELLS];
            (node.path, node.branch, node.moves) = (path, branch, parent.moves + 1);
        }
    }
}

impl Lookup<'_> {
    /// Updates the part's distance from its entry, and returns 1 if it rose.
    #[inline(always)]
    fn read(&mut self) -> i8 {
        let fell = (u16::from(*self.byte >> (self.bit % 8)) ^ (self.part.distance + 1) >> 1) & 1;
        self.part.distance = (self.part.distance + 1).wrapping_sub(2 * fell);
        1 - fell as i8
    }
}

const fn identity() -> [u8; 256] {
    let (mut numbers, mut index) = ([0; 256], 0);
    while index < 256 {
        numbers[index] = index as u8;
        index += 1;
    }
    numbers
}
