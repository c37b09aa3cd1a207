//! Expands nodes a batch at a time, in passes without unpredictable branches, so that the cache
//! misses of all their children overlap.

use super::{
    super::pruner::{Branch, Pruner},
    node::{MAX_VIEWS, Node, REMEMBERED, Rooted},
};
use crate::{
    heuristic::PartState,
    machine::{Kernel, prefetch, prefetch_one},
    puzzle::Move,
    rank::{Footprint, Footprints, Rotations, Step},
};

/// The nodes expanded at once. More hide the memory's latency better, and waste more on the way
/// down to a solution, so a sweep starts with half as many.
pub(super) const BATCH: usize = 64;

/// What a look-up needs of a part, in one place.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PartTables<'a> {
    steps: &'a [Step; 128],
    bits: &'a [u8],
    footprints: Footprints<'a>,
    rotations: Rotations<'a>,
}

pub(super) struct Engine<'a, const PARTS: usize, const CELLS: usize> {
    tables: [PartTables<'a>; PARTS],
    /// For each view, the index of each tile's part.
    part_of: [[u8; 256]; MAX_VIEWS],
    views: usize,
    pruner: &'a Pruner,
    kernel: Kernel,
}

/// A child's one changed part in one view, and its look-up.
#[derive(Clone, Copy)]
#[repr(C)]
struct Change<'a> {
    part: PartState,
    /// The entries of the rank tables that the move needs.
    footprint: &'a Footprint,
    rotated: &'a u16,
    step: &'a Step,
    part_index: u8,
    slack: i8,
    /// The least slack that the child is kept with: -1 if the fringe wants it, else 0.
    least: i8,
    /// The bit of the entry in its byte.
    bit: u8,
}

impl Change<'_> {
    const NONE: Self = Change {
        part: PartState {
            cells: 0,
            order: 0,
            distance: 0,
        },
        footprint: &Footprint::NONE,
        rotated: &0,
        step: &Step::NONE,
        part_index: 0,
        slack: 0,
        least: 0,
        bit: 0,
    };

    /// Updates the part's distance and the view's slack from the byte that holds the part's entry.
    #[inline(always)]
    fn read(&mut self, byte: u8) {
        let stored = u32::from(byte).wrapping_shr(self.bit.into());
        let lower = u32::from(self.part.distance).wrapping_sub(1);
        // The distance has risen unless the stored bit is bit 1 of the lower one.
        let rose = (stored ^ (lower >> 1)) & 1;
        self.part.distance = lower.wrapping_add(2 * rose) as u16;
        self.slack -= rose as i8;
    }
}

/// A thread's working memory, and what it has found.
pub(super) struct Worker<'a, const PARTS: usize, const CELLS: usize> {
    pub stack: Vec<Node<PARTS, CELLS>>,
    /// Children that were just over the bound, and whose parents had made at least `floor` moves.
    pub fringe: Vec<Node<PARTS, CELLS>>,
    pub floor: u8,
    /// At most [`BATCH`].
    pub batch: usize,
    /// The remembered moves of each solution.
    pub goals: Vec<u64>,
    pub generated: u64,
    pub expanded: u64,
    pub lookups: u64,
    passes: Box<Passes<'a, PARTS, CELLS>>,
}

/// The most children of a batch.
const CHILDREN: usize = 4 * BATCH;

struct Passes<'a, const PARTS: usize, const CELLS: usize> {
    parents: [Node<PARTS, CELLS>; BATCH],
    /// By a child's number in the batch. The free bits hold the parent's index.
    branches: [u32; CHILDREN + 4],
    changes: [[Change<'a>; CHILDREN]; MAX_VIEWS],
    /// The children that no view has pruned yet, and the bytes of their entries.
    alive: [u8; CHILDREN],
    bytes: [&'a u8; CHILDREN],
    over: [u8; CHILDREN],
}

impl<const PARTS: usize, const CELLS: usize> Worker<'_, PARTS, CELLS> {
    pub fn new() -> Self {
        let changes = [[Change::NONE; _]; _];
        Worker {
            stack: Vec::with_capacity(1024),
            fringe: Vec::new(),
            floor: u8::MAX,
            batch: BATCH,
            goals: Vec::new(),
            generated: 0,
            expanded: 0,
            lookups: 0,
            passes: Box::new(Passes {
                parents: [Node::ZERO; _],
                branches: [0; _],
                changes,
                alive: [0; _],
                bytes: [&0; _],
                over: [0; _],
            }),
        }
    }
}

impl<'a, const PARTS: usize, const CELLS: usize> Engine<'a, PARTS, CELLS> {
    /// The views are looked up in the order given, and have at most `PARTS` parts in all.
    pub fn new(views: &[&Rooted<'a>], pruner: &'a Pruner) -> Self {
        let mut parts = views.iter().flat_map(|rooted| &rooted.view.parts);
        let tables = std::array::from_fn(|_| {
            let part = parts.next().unwrap_or(&views[0].view.parts[0]);
            let table = &part.table;
            PartTables {
                steps: &part.steps,
                bits: table.payload(),
                footprints: table.classes.footprints(),
                rotations: table.orders.rotations(),
            }
        });
        let (mut part_of, mut first) = ([[0; 256]; MAX_VIEWS], 0);
        for (part_of, rooted) in part_of.iter_mut().zip(views) {
            part_of[..32].copy_from_slice(&rooted.view.part_of.map(|part| first + part));
            first += rooted.states.len() as u8;
        }
        Engine {
            tables,
            part_of,
            views: views.len(),
            pruner,
            kernel: Kernel::best(),
        }
    }

    /// The node after `path`, which lies on a solution, as a new root.
    pub fn follow(&self, mut node: Node<PARTS, CELLS>, path: &[Move]) -> Node<PARTS, CELLS> {
        for &way in path {
            let blank = node.branch.cell();
            let branch = self
                .pruner
                .branches(blank as u32)
                .find(|branch| branch.way() == way)
                .expect("the move is legal");
            for view in 0..self.views {
                let mut change = Change::NONE;
                self.pick(&node, view, branch, &mut change);
                self.slide(&mut change);
                let byte = *self.locate(&mut change);
                change.read(byte);
                (node.parts[usize::from(change.part_index)], node.slack[view]) =
                    (change.part, change.slack);
            }
            node.tiles.swap(blank, branch.cell());
            node.branch = Branch::start(branch.cell());
        }
        node
    }

    /// Finds the part that a move changes in one view.
    #[inline(always)]
    fn pick(
        &self,
        parent: &Node<PARTS, CELLS>,
        view: usize,
        branch: Branch,
        change: &mut Change<'a>,
    ) {
        let index =
            Self::part_index(self.part_of[view][usize::from(parent.tiles[branch.cell() % CELLS])]);
        (change.part, change.part_index, change.slack) =
            (parent.parts[index], index as u8, parent.slack[view]);
        change.step = &self.tables[index].steps[branch.arrival()];
    }

    /// Moves the part's tile, and starts loading what its rank needs.
    #[inline(always)]
    fn slide(&self, change: &mut Change<'a>) {
        let (table, step, PartState { cells, order, .. }) = (
            &self.tables[Self::part_index(change.part_index)],
            change.step,
            change.part,
        );
        change.part.cells = step.cells(cells);
        (change.rotated, change.footprint) = (
            table.rotations.entry(order, step.rotation(cells)),
            table.footprints.get(change.part.cells),
        );
        prefetch_one(change.rotated);
        prefetch_one(change.footprint);
    }

    /// A part's index, in a form that needs no bounds check.
    #[inline(always)]
    fn part_index(number: u8) -> usize {
        if PARTS.is_power_of_two() {
            usize::from(number) % PARTS
        } else {
            usize::from(number).min(PARTS - 1)
        }
    }

    /// Finishes the rank, and returns the byte of its entry.
    #[inline(always)]
    fn locate(&self, change: &mut Change) -> &'a u8 {
        let table = &self.tables[Self::part_index(change.part_index)];
        change.part.order = table.rotations.apply(*change.rotated, change.part.order);
        let entry = change.footprint.class(change.step.domino) * table.rotations.orders()
            + usize::from(change.part.order);
        change.bit = entry as u8 % 8;
        &table.bits[entry / 8]
    }

    /// Expands batches from the top of the stack until it is empty, a solution turns up, or `nodes`
    /// more have been generated. A node that has made `bound` moves within the bound is a solution.
    pub fn run(&self, worker: &mut Worker<'a, PARTS, CELLS>, bound: u8, nodes: u64) {
        match self.views {
            1 => self.run_views::<1>(worker, bound, nodes),
            2 => self.run_views::<2>(worker, bound, nodes),
            _ => self.run_views::<MAX_VIEWS>(worker, bound, nodes),
        }
    }

    fn run_views<const VIEWS: usize>(
        &self,
        worker: &mut Worker<'a, PARTS, CELLS>,
        bound: u8,
        nodes: u64,
    ) {
        self.kernel.run(
            #[inline(always)]
            || {
                let (enough, goals) = (worker.generated + nodes, worker.goals.len());
                while !worker.stack.is_empty()
                    && worker.generated < enough
                    && worker.goals.len() == goals
                {
                    let mut count = self.list_children(worker);
                    for view in 0..VIEWS {
                        worker.lookups += count as u64;
                        count = self.prune(&mut worker.passes, view, count, worker.floor);
                    }
                    self.push::<VIEWS>(worker, count, bound);
                }
            },
        );
    }

    #[inline(always)]
    fn list_children(&self, worker: &mut Worker<PARTS, CELLS>) -> usize {
        let (
            Passes {
                parents,
                branches,
                alive,
                ..
            },
            mut count,
        ) = (&mut *worker.passes, 0);
        let keep = worker.stack.len().saturating_sub(worker.batch);
        for (index, (parent, node)) in parents.iter_mut().zip(&worker.stack[keep..]).enumerate() {
            *parent = *node;
            let allowed = self.pruner.branches[node.branch.state() as usize];
            let tagged = allowed
                .map(|branch| branch >> Branch::FREE_BITS << Branch::FREE_BITS | index as u32);
            branches[count % CHILDREN..][..4].copy_from_slice(&tagged);
            count += allowed[0] as usize & 7;
        }
        worker.generated += count as u64;
        worker.expanded += (worker.stack.len() - keep) as u64;
        worker.stack.truncate(keep);
        *alive = std::array::from_fn(|child| child as u8);
        count
    }

    /// Looks up `count` living children in one view, and returns how many are left. A child stops
    /// at the first view that prunes it, unless the fringe wants it.
    #[inline(always)]
    fn prune(
        &self,
        passes: &mut Passes<'a, PARTS, CELLS>,
        view: usize,
        count: usize,
        floor: u8,
    ) -> usize {
        let (
            Passes {
                parents,
                branches,
                changes,
                alive,
                bytes,
                ..
            },
            count,
        ) = (passes, count.min(CHILDREN));
        // Short loops keep many children in flight, since each step of a look-up waits for a load.
        let changes = &mut changes[view];
        for child in alive[..count]
            .iter()
            .map(|&child| usize::from(child) % CHILDREN)
        {
            let parent = &parents[branches[child] as usize % BATCH];
            self.pick(parent, view, Branch(branches[child]), &mut changes[child]);
            changes[child].least = -i8::from(parent.moves >= floor);
        }
        for &child in &alive[..count] {
            self.slide(&mut changes[usize::from(child) % CHILDREN]);
        }
        for (&child, byte) in alive[..count].iter().zip(bytes.iter_mut()) {
            *byte = self.locate(&mut changes[usize::from(child) % CHILDREN]);
            // A prefetch that misses the TLB holds up retirement, so only in a short loop do many
            // of them overlap.
            prefetch_one(*byte);
        }
        let mut kept = 0;
        for index in 0..count {
            let (child, change) = (
                alive[index],
                &mut changes[usize::from(alive[index]) % CHILDREN],
            );
            change.read(*bytes[index]);
            alive[kept % CHILDREN] = child;
            kept += usize::from(change.slack >= change.least);
        }
        kept
    }

    /// Puts the living children on the stack, or on the fringe if they are over the bound.
    #[inline(always)]
    fn push<const VIEWS: usize>(&self, worker: &mut Worker<PARTS, CELLS>, count: usize, bound: u8) {
        let Passes {
            parents,
            branches,
            changes,
            alive,
            over,
            ..
        } = &mut *worker.passes;
        let (mut within_count, mut over_count) = (0, 0);
        for index in 0..count.min(CHILDREN) {
            let child = alive[index];
            let is_within = (0..VIEWS).fold(0, |signs, view| {
                signs | changes[view][usize::from(child) % CHILDREN].slack
            }) >= 0;
            (alive[within_count % CHILDREN], over[over_count % CHILDREN]) = (child, child);
            (within_count, over_count) = (
                within_count + usize::from(is_within),
                over_count + usize::from(!is_within),
            );
        }
        let first = worker.stack.len();
        let mut deepest = 0;
        for (list, children) in [
            (&mut worker.stack, &alive[..within_count]),
            (&mut worker.fringe, &over[..over_count]),
        ] {
            let (first, children) = (
                list.len(),
                children.iter().map(|&child| usize::from(child) % CHILDREN),
            );
            list.extend(
                children
                    .clone()
                    .map(|child| parents[branches[child] as usize % BATCH]),
            );
            for (node, child) in list[first..].iter_mut().zip(children) {
                let (branch, parent) = (
                    Branch(branches[child]),
                    &parents[branches[child] as usize % BATCH],
                );
                prefetch(&self.pruner.branches, branch.state() as usize);
                for (changes, slack) in changes[..VIEWS].iter().zip(&mut node.slack) {
                    (
                        node.parts[Self::part_index(changes[child].part_index)],
                        *slack,
                    ) = (changes[child].part, changes[child].slack);
                }
                node.tiles[parent.branch.cell() % CELLS] = parent.tiles[branch.cell() % CELLS];
                let longer = parent.path << 2 | u64::from(branch.way_bits());
                node.path = std::hint::select_unpredictable(
                    usize::from(parent.moves) < REMEMBERED,
                    longer,
                    parent.path,
                );
                (node.branch, node.moves) = (branch, parent.moves + 1);
                deepest = deepest.max(node.moves);
            }
        }
        if deepest == bound {
            worker.goals.extend(
                worker
                    .stack
                    .extract_if(first.., |node| node.moves == bound)
                    .map(|goal| goal.path),
            );
        }
    }
}
