//! The loop's second step: looking the children up in a view.
//!
//! A move changes one part of a view, so a look-up is one bit of one table. Getting there takes
//! arithmetic, which goes a vector of children at a time, and loads, which go one at a time:
//!
//! | Stage | Goes by | Finds |
//! |---|---|---|
//! | [`slide`](Stages::slide) | vectors | the part that moves, its new cells, and its keys |
//! | [`prepare`](Stages::prepare) | children | nothing yet: it prefetches the rank tables' entries |
//! | [`locate`](Stages::locate) | children | the new class and order, and where their bit is, which is then prefetched |
//! | [`read`](Stages::read) | children | that bit |
//! | [`update`](Stages::update) | vectors | the part's new distance, and the view's slack |
//!
//! Many bits miss the cache and the TLB, and their misses push the rank tables out too. A processor
//! overlaps only misses that are within a few hundred instructions of each other. So each stage is
//! a short loop of its own over all the children, and starts the loads that the next one needs.

use super::{
    block::{Block, PairColumns, vectors},
    lookup_plan::{MappedMove, PartTable, ViewLookup},
    node::{self, DISTANCE_SHIFT},
    stack::MAX_CHILDREN,
};
use crate::{
    machine::{Lanes, MAX_LANES, prefetch_one},
    pdb::rises_in_lanes,
    rank::{ClassTable, OrderTable, RotatedOrders, Rotation},
    search::pruner::Branch,
};
use bytemuck::Zeroable;
use std::cell::RefCell;

/// Few rounds of an easy board have more children than this.
const MIN_ADDRESSES: usize = 64;
const BYTE_BITS: usize = u8::BITS as usize;

/// A word for each child. The spare vector puts the same child's words in different sets of the
/// cache.
type Words = [u32; MAX_CHILDREN + MAX_LANES];

/// The most [`Stages`] that a thread keeps for reuse.
const MAX_SPARE_STAGES: usize = 4;

thread_local! {
    /// Clearing new stages for each sweep would take a good part of an easy board's time.
    static SPARE_STAGES: RefCell<Vec<Box<Stages>>> = const { RefCell::new(Vec::new()) };
}

/// The children's look-ups in one view.
pub(super) struct Lookups<'a> {
    /// The stages are `None` only while they go back to the spare ones.
    stages: Option<Box<Stages>>,
    /// The byte that has each child's bit.
    addresses: Vec<&'a u8>,
}

/// What each stage leaves for the next.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Stages {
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
    /// The byte that has that entry's bit.
    bytes: Words,
}

impl Default for Lookups<'_> {
    fn default() -> Self {
        let spare = SPARE_STAGES.with_borrow_mut(Vec::pop);
        Lookups {
            stages: Some(spare.unwrap_or_else(bytemuck::zeroed_box)),
            addresses: Vec::new(),
        }
    }
}

impl Drop for Lookups<'_> {
    fn drop(&mut self) {
        SPARE_STAGES.with_borrow_mut(|spare| {
            if spare.len() < MAX_SPARE_STAGES {
                spare.extend(self.stages.take());
            }
        });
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
        for ([parts @ .., orders], pair) in pairs.iter().zip(&view.pairs) {
            let orders = orders.load::<L>(at);
            let orders = [
                orders & L::splat(pair.first_mask),
                orders >> pair.first_bits,
            ];
            for side in 0..2 {
                let word = parts[side].load::<L>(at);
                let mapped = MappedMove::of(ends, &pair.images[side]);
                let moves = (word.shift_right(mapped.left()) & one).equals(one);
                placed = placed | (moves & word);
                order = order | (moves & orders[side]);
                seen = seen | (moves & mapped.0);
            }
        }
        MovingPart {
            placed,
            order,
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
        let stages = self.stages.as_deref_mut().expect("it has its stages");
        let count = children.len.min(MAX_CHILDREN);
        let branches = &children.head()[node::BRANCH];
        let pairs = &children.pairs()[view.places.clone()];
        for at in vectors::<L>(count) {
            let ends = Branch::ends(branches.load::<L>(at));
            stages.slide(at, MovingPart::find(view, pairs, ends, at), orders, classes);
        }
        let tables = view.tables.as_slice();
        let rotated = orders.borrowed();
        for child in 0..count {
            stages.prepare(child, rotated, classes);
        }
        if self.addresses.len() < count {
            let room = count.next_power_of_two().max(MIN_ADDRESSES);
            self.addresses.resize(room, &0);
        }
        // A prefetch waits for its page walk, and the next children are located meanwhile.
        for (child, address) in self.addresses[..count].iter_mut().enumerate() {
            *address = stages.locate(child, tables, rotated, classes);
            prefetch_one(*address);
        }
    }

    /// Reads the bits that were [requested](Self::request), and brings the children up to date in
    /// that view.
    #[inline(always)]
    pub fn apply<L: Lanes>(&mut self, view: &ViewLookup, children: &mut Block) {
        let stages = self.stages.as_deref_mut().expect("it has its stages");
        let count = children.len.min(MAX_CHILDREN);
        stages.read(&self.addresses[..count]);
        let (head, pairs) = children.split_mut();
        let slacks = &mut head[node::SLACKS];
        let pairs = &mut pairs[view.places.clone()];
        for at in vectors::<L>(count) {
            let rises = stages.update::<L>(view, at, pairs);
            let gained = slacks.load::<L>(at) + L::splat(view.gain);
            slacks.store(at, node::spend_slack(gained, view.index, rises));
        }
    }
}

impl Stages {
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
        let [order_keys, remainders] = orders.keys(mapped.tiles(), mover.order, rotations);
        let class_keys = classes.keys(mapped.tiles(), placed, mapped.left());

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
    fn locate<'a>(
        &mut self,
        child: usize,
        tables: &[PartTable<'a>],
        rotated: RotatedOrders,
        classes: impl ClassTable,
    ) -> &'a u8 {
        let table = &tables[self.parts[child] as usize];
        let class = classes.number([self.class_keys[0][child], self.class_keys[1][child]]);
        let order = rotated.order(self.order_keys[child], table.order_mask, self.orders[child]);
        let entry = class * table.orders + order as usize;
        self.orders[child] = order;
        self.entries[child] = entry as u32;
        &table.bits[entry / BYTE_BITS]
    }

    /// Loads the bytes that were located.
    #[inline(always)]
    fn read(&mut self, addresses: &[&u8]) {
        for (byte, &&stored) in self.bytes.iter_mut().zip(addresses) {
            *byte = stored.into();
        }
    }

    /// Puts the moved parts of the vector that starts `at` among its `pairs`. Gives 1 where a
    /// distance has risen, and 0 where it has fallen.
    #[inline(always)]
    fn update<L: Lanes>(&self, view: &ViewLookup, at: usize, pairs: &mut [PairColumns]) -> L {
        let one = L::splat(1);
        let places = L::load(&self.entries[at..]) & L::splat(u8::BITS - 1);
        let bits = L::load(&self.bytes[at..]).shift_right(places);
        let placed = L::load(&self.placed[at..]);
        let rises = rises_in_lanes(placed >> DISTANCE_SHIFT, bits);

        let step = rises + rises - one;
        let placed = placed + (step << DISTANCE_SHIFT);
        let order = L::load(&self.orders[at..]);
        let movers = L::load(&self.parts[at..]);
        let mut number = L::splat(0);
        for ([one_part, other_part, orders], pair) in pairs.iter_mut().zip(&view.pairs) {
            let is_one = movers.equals(number);
            let is_other = movers.equals(number + one);
            one_part.store(at, is_one.select(placed, one_part.load(at)));
            other_part.store(at, is_other.select(placed, other_part.load(at)));
            let changed =
                (is_one & L::splat(pair.first_mask)) | (is_other & L::splat(!pair.first_mask));
            let new = is_one.select(order, order << pair.first_bits);
            let old = orders.load::<L>(at);
            orders.store(at, old ^ (changed & (old ^ new)));
            number = number + one + one;
        }
        rises
    }
}
