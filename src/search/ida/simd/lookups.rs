//! The loop's second step: looking the children up in a view.
//!
//! A move changes one part of a view, so a look-up is one bit of one table. Getting there takes
//! arithmetic, which goes a vector of children at a time, and loads, which go one at a time:
//!
//! | Stage | Goes by | Finds |
//! |---|---|---|
//! | [`slide`](Lookups::slide) | vectors | the part that moves, its new cells, and its keys |
//! | [`prepare`](Lookups::prepare) | children | nothing yet: it prefetches the rank tables' entries |
//! | [`locate`](Lookups::locate) | children | the new class and order, and where their bit is |
//! | [`fetch`](Lookups::fetch) | children | nothing yet: it prefetches that bit |
//! | [`read`](Lookups::read) | children | that bit |
//! | [`update`](Lookups::update) | vectors | the part's new distance, and the view's slack |
//!
//! Many bits miss the cache and the TLB, and their misses push the rank tables out too. A processor
//! overlaps only misses that are within a few hundred instructions of each other. So each stage is
//! a short loop of its own over all the children, and starts the loads that the next one needs.

use super::{
    block::{Block, PairColumns, vectors},
    lookup_plan::{MappedMove, PartTable, ViewLookup},
    node::{self, DISTANCE_SHIFT, ORDER_BITS},
    stack::MAX_CHILDREN,
};
use crate::{
    machine::{Lanes, MAX_LANES, prefetch_one},
    pdb::rises_in_lanes,
    rank::{ClassTable, OrderTable, RotatedOrders, Rotation},
    search::pruner::Branch,
};

const ORDER_MASK: u32 = (1 << ORDER_BITS) - 1;
const BYTE_BITS: usize = u8::BITS as usize;

/// A word for each child. The spare vector puts the same child's words in different sets of the
/// cache.
type Words = [u32; MAX_CHILDREN + MAX_LANES];

/// The children's look-ups in one view, on their way through the stages.
#[repr(C, align(64))]
pub(super) struct Lookups<'a> {
    /// The number of the part that moves.
    parts: Words,
    /// That part's word: the new cells, and the old distance.
    placed: Words,
    /// The rank tables' keys for the part's class.
    class_keys: [Words; 2],
    /// The rank tables' key for the part's order.
    order_keys: Words,
    /// The remainder that goes with that key, and then the new order.
    orders: Words,
    /// The low bits of the table entry's number, which tell its place in a byte.
    entries: Words,
    /// The byte that has that entry's bit, and where it comes from.
    bytes: Words,
    addresses: [&'a u8; MAX_CHILDREN],
}

impl Default for Lookups<'_> {
    fn default() -> Self {
        Lookups {
            parts: [0; _],
            placed: [0; _],
            class_keys: [[0; _]; _],
            order_keys: [0; _],
            orders: [0; _],
            entries: [0; _],
            bytes: [0; _],
            addresses: [&0; _],
        }
    }
}

/// For each child of a vector, the part whose tile slides.
struct MovingPart<L> {
    /// The part's word from before the slide.
    placed: L,
    order: L,
    mapped: MappedMove<L>,
}

impl<L: Lanes> MovingPart<L> {
    /// Finds the one part that has a tile on the cell where the slide starts.
    #[inline(always)]
    fn find(view: &ViewLookup, pairs: &[PairColumns], ends: L, at: usize) -> Self {
        let one = L::splat(1);
        let mut placed = L::splat(0);
        let mut order = L::splat(0);
        let mut seen = L::splat(0);
        for ([parts @ .., orders], images) in pairs.iter().zip(&view.images) {
            for side in 0..2 {
                let word = parts[side].load::<L>(at);
                let mapped = MappedMove::of(ends, &images[side]);
                let moves = (word.shift_right(mapped.left()) & one).equals(one);
                let own_order = orders.load::<L>(at) >> (side as u32 * ORDER_BITS);
                placed = placed | (moves & word);
                order = order | (moves & own_order);
                seen = seen | (moves & mapped.0);
            }
        }
        MovingPart {
            placed,
            order: order & L::splat(ORDER_MASK),
            mapped: MappedMove(seen),
        }
    }
}

impl<'a> Lookups<'a> {
    /// Starts to load each child's bit in a view.
    #[inline(always)]
    pub fn request<L: Lanes>(
        &mut self,
        view: &ViewLookup<'a>,
        orders: &OrderTable,
        classes: impl ClassTable,
        children: &Block,
    ) {
        let count = children.len.min(MAX_CHILDREN);
        let branches = &children.head()[node::BRANCH];
        let pairs = &children.pairs()[view.pairs.clone()];
        for at in vectors::<L>(count) {
            let ends = Branch::ends(branches.load::<L>(at));
            self.slide(at, MovingPart::find(view, pairs, ends, at), orders, classes);
        }
        let rotated = orders.borrowed();
        for child in 0..count {
            self.prepare(child, rotated, classes);
        }
        let tables = view.tables.as_slice();
        for child in 0..count {
            self.locate(child, tables, rotated, classes);
        }
        self.fetch(count);
    }

    /// Reads the bits that were [requested](Self::request), and brings the children up to date in
    /// that view.
    #[inline(always)]
    pub fn apply<L: Lanes>(&mut self, view: &ViewLookup, children: &mut Block) {
        let count = children.len.min(MAX_CHILDREN);
        self.read(count);
        let (head, pairs) = children.split_mut();
        let slacks = &mut head[node::SLACKS];
        let pairs = &mut pairs[view.pairs.clone()];
        for at in vectors::<L>(count) {
            let rises = self.update::<L>(at, pairs);
            let gained = slacks.load::<L>(at) + L::splat(view.gain);
            slacks.store(at, node::spend_slack(gained, view.index, rises));
        }
    }

    /// Moves the tiles of the vector that starts `at`, and works out the keys to the rank tables.
    #[inline(always)]
    fn slide<L: Lanes>(
        &mut self,
        at: usize,
        mover: MovingPart<L>,
        orders: &OrderTable,
        classes: impl ClassTable,
    ) {
        let mapped = mover.mapped;
        let left = L::splat(1).shift_left(mapped.left());
        let entered = L::splat(1).shift_left(mapped.entered());
        let rotations = Rotation::in_lanes(mover.placed, left, entered);
        let placed = mover.placed ^ left ^ entered;
        let [order_keys, remainders] = orders.keys(mapped.size(), mover.order, rotations);
        let class_keys = classes.keys(mapped.size(), placed, mapped.left());

        mapped.number().store(&mut self.parts[at..]);
        placed.store(&mut self.placed[at..]);
        class_keys[0].store(&mut self.class_keys[0][at..]);
        class_keys[1].store(&mut self.class_keys[1][at..]);
        order_keys.store(&mut self.order_keys[at..]);
        remainders.store(&mut self.orders[at..]);
    }

    /// Starts to load what a child's keys lead to.
    #[inline(always)]
    fn prepare(&mut self, child: usize, rotated: RotatedOrders, classes: impl ClassTable) {
        classes.prepare(&mut self.class_keys[0][child]);
        rotated.prepare(self.order_keys[child]);
    }

    /// Finishes a child's rank, and finds the byte that has its bit.
    #[inline(always)]
    fn locate(
        &mut self,
        child: usize,
        tables: &[PartTable<'a>],
        rotated: RotatedOrders,
        classes: impl ClassTable,
    ) {
        let table = &tables[self.parts[child] as usize];
        let class = classes.number([self.class_keys[0][child], self.class_keys[1][child]]);
        let order = rotated.order(self.order_keys[child], self.orders[child]);
        let entry = class * table.orders + order as usize;
        self.orders[child] = order;
        self.entries[child] = entry as u32;
        self.addresses[child] = &table.bits[entry / BYTE_BITS];
    }

    /// Starts to load the bytes that were located for so many children. Each waits for a page walk,
    /// and the most of those are under way at once when there is nothing in between.
    #[inline(always)]
    fn fetch(&self, count: usize) {
        for &byte in &self.addresses[..count] {
            prefetch_one(byte);
        }
    }

    /// Loads the bytes that were located for so many children.
    #[inline(always)]
    fn read(&mut self, count: usize) {
        for (byte, &&stored) in self.bytes.iter_mut().zip(&self.addresses[..count]) {
            *byte = stored.into();
        }
    }

    /// Puts the moved parts of the vector that starts `at` among its `pairs`. Gives 1 where a
    /// distance has risen, and 0 where it has fallen.
    #[inline(always)]
    fn update<L: Lanes>(&self, at: usize, pairs: &mut [PairColumns]) -> L {
        let one = L::splat(1);
        let places = L::load(&self.entries[at..]) & L::splat(u8::BITS - 1);
        let bits = L::load(&self.bytes[at..]).shift_right(places);
        let placed = L::load(&self.placed[at..]);
        let rises = rises_in_lanes(placed >> DISTANCE_SHIFT, bits);

        let step = rises + rises - one;
        let placed = placed + (step << DISTANCE_SHIFT);
        let order = L::load(&self.orders[at..]);
        let order_twice = order | (order << ORDER_BITS);
        let movers = L::load(&self.parts[at..]);
        let mut number = L::splat(0);
        for [parts @ .., orders] in pairs {
            let mut changed = L::splat(0);
            for (side, part) in (0..).zip(parts) {
                let moves = movers.equals(number);
                part.store(at, moves.select(placed, part.load(at)));
                changed = changed | (moves & L::splat(ORDER_MASK << (side * ORDER_BITS)));
                number = number + one;
            }
            let old = orders.load::<L>(at);
            orders.store(at, old ^ (changed & (old ^ order_twice)));
        }
        rises
    }
}
