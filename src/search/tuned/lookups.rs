//! The loop's second step: looking the children up in a view.
//!
//! A move changes one part of a view, so a look-up is one bit of one table. Getting there takes
//! arithmetic, which goes eight children at a time, and loads, which go one at a time:
//!
//! | Stage | Goes by | Finds |
//! |---|---|---|
//! | [`slide`](Lookups::slide) | vectors | the part that moves, its new cells, and its keys |
//! | [`prepare`](Lookups::prepare) | children | nothing yet: it asks for the atlas's entries |
//! | [`locate`](Lookups::locate) | children | the new class and order, and asks for their bit |
//! | [`read`](Lookups::read) | children | that bit |
//! | [`settle`] | vectors | the part's new distance, and the view's slack |
//!
//! Many bits miss the cache and the TLB, and their misses push the atlas out too. A processor
//! overlaps only misses that are within a few hundred instructions of each other. So each stage is
//! a short loop of its own over all the children, and starts the loads that the next one needs.

use super::{
    super::pruner::Branch,
    block::{Block, PairColumns, vectors},
    node::{self, DISTANCE_SHIFT, ORDER_BITS},
    optics::{Lens, PartTable, Sight},
};
use crate::{
    machine::{LANES, Lanes, prefetch_one},
    pdb::rises_in_lanes,
    rank::{ClassAtlas, OrderAtlas, RotatedOrders, Rotation},
};

const ORDER_MASK: u32 = (1 << ORDER_BITS) - 1;
const BYTE_BITS: usize = u8::BITS as usize;

type Words = [u32; LANES];

/// The look-ups of a vector of children, on their way through the stages.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Lookups<'a> {
    /// The number of the part that moves.
    parts: Words,
    /// Its word: the new cells, and the old distance.
    placed: Words,
    /// What the atlas needs for its class.
    class_keys: [Words; 2],
    /// What the atlas needs for its order.
    order_keys: Words,
    /// The remainder that goes with that key, and then the new order.
    orders: Words,
    /// The low bits of its entry's number, which tell its place in a byte.
    entries: Words,
    /// The byte that has that entry's bit, and where it comes from.
    bytes: Words,
    addresses: [&'a u8; LANES],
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

/// Starts to load each child's bit in one view. `pending` has an item for each vector.
#[inline(always)]
pub(super) fn ask<'a, L: Lanes>(
    lens: &Lens<'a>,
    orders: &OrderAtlas,
    classes: impl ClassAtlas,
    children: &Block,
    pending: &mut [Lookups<'a>],
) {
    let branches = &children.head()[node::BRANCH];
    let pairs = &children.pairs()[lens.pairs.clone()];
    let pending = &mut pending[..children.len.div_ceil(LANES)];
    for (at, lookups) in vectors(children.len).zip(pending.iter_mut()) {
        let ends = Branch::ends(branches.load::<L>(at));
        lookups.slide(MovingPart::find(lens, pairs, ends, at), orders, classes);
    }

    let rotated = orders.borrowed();
    for lookups in pending.iter_mut() {
        lookups.prepare(rotated, classes);
    }

    let tables = lens.tables.as_slice();
    let (full, last) = pending.split_at_mut(children.len / LANES);
    for lookups in full {
        for lane in 0..LANES {
            lookups.locate(lane, tables, rotated, classes);
        }
    }
    // The stale lanes beyond the last child may have no entry.
    for lane in 0..children.len % LANES {
        last[0].locate(lane, tables, rotated, classes);
    }
}

/// For each of eight children, the part whose tile slides.
struct MovingPart<L> {
    /// Its word from before the slide.
    placed: L,
    order: L,
    sight: Sight<L>,
}

impl<L: Lanes> MovingPart<L> {
    /// It is the one part that has a tile where, as it sees the `ends`, the slide starts.
    #[inline(always)]
    fn find(lens: &Lens, pairs: &[PairColumns], ends: L, at: usize) -> Self {
        let one = L::splat(1);
        let mut placed = L::splat(0);
        let mut order = L::splat(0);
        let mut seen = L::splat(0);
        for ([parts @ .., orders], images) in pairs.iter().zip(&lens.images) {
            for side in 0..2 {
                let word = parts[side].load::<L>(at);
                let sight = Sight::of(ends, &images[side]);
                let moves = (word.shift_right(sight.left()) & one).equals(one);
                let own_order = orders.load::<L>(at) >> (side as u32 * ORDER_BITS);
                placed = placed | (moves & word);
                order = order | (moves & own_order);
                seen = seen | (moves & sight.0);
            }
        }
        MovingPart {
            placed,
            order: order & L::splat(ORDER_MASK),
            sight: Sight(seen),
        }
    }
}

impl<'a> Lookups<'a> {
    /// Moves the tiles, and works out the keys to the atlas.
    #[inline(always)]
    fn slide<L: Lanes>(
        &mut self,
        mover: MovingPart<L>,
        orders: &OrderAtlas,
        classes: impl ClassAtlas,
    ) {
        let sight = mover.sight;
        let left = L::splat(1).shift_left(sight.left());
        let entered = L::splat(1).shift_left(sight.entered());
        let rotations = Rotation::in_lanes(mover.placed, left, entered);
        let placed = mover.placed ^ left ^ entered;
        let [order_keys, remainders] = orders.keys(sight.size(), mover.order, rotations);
        let class_keys = classes.keys(sight.size(), placed, sight.left());

        sight.number().store(&mut self.parts);
        placed.store(&mut self.placed);
        class_keys[0].store(&mut self.class_keys[0]);
        class_keys[1].store(&mut self.class_keys[1]);
        order_keys.store(&mut self.order_keys);
        remainders.store(&mut self.orders);
    }

    /// Starts to load what the keys lead to.
    #[inline(always)]
    fn prepare(&mut self, rotated: RotatedOrders, classes: impl ClassAtlas) {
        for lane in 0..LANES {
            classes.prepare(&mut self.class_keys[0][lane]);
            rotated.prepare(self.order_keys[lane]);
        }
    }

    /// Finishes one child's rank, and starts to load its bit.
    #[inline(always)]
    fn locate(
        &mut self,
        lane: usize,
        tables: &[PartTable<'a>],
        rotated: RotatedOrders,
        classes: impl ClassAtlas,
    ) {
        let table = &tables[self.parts[lane] as usize];
        let class = classes.number([self.class_keys[0][lane], self.class_keys[1][lane]]);
        let order = rotated.order(self.order_keys[lane], self.orders[lane]);
        let entry = class * table.orders + order as usize;
        let byte = &table.bits[entry / BYTE_BITS];
        prefetch_one(byte);
        self.orders[lane] = order;
        self.entries[lane] = entry as u32;
        self.addresses[lane] = byte;
    }

    /// Loads the bytes that were located.
    #[inline(always)]
    fn read(&mut self) {
        for (byte, &&stored) in self.bytes.iter_mut().zip(&self.addresses) {
            *byte = stored.into();
        }
    }

    /// The entries' bits, with others above them.
    #[inline(always)]
    fn bits<L: Lanes>(&self) -> L {
        let places = L::load(&self.entries) & L::splat(u8::BITS - 1);
        L::load(&self.bytes).shift_right(places)
    }
}

/// Reads the bits that [`ask`] has asked for, and brings the children up to date in that view.
#[inline(always)]
pub(super) fn settle<L: Lanes>(lens: &Lens, pending: &mut [Lookups], children: &mut Block) {
    let pending = &mut pending[..children.len.div_ceil(LANES)];
    for lookups in pending.iter_mut() {
        lookups.read();
    }

    let one = L::splat(1);
    let count = children.len;
    let (head, pairs) = children.split_mut();
    let slacks = &mut head[node::SLACKS];
    let pairs = &mut pairs[lens.pairs.clone()];
    let view = lens.view;
    for (at, lookups) in vectors(count).zip(pending) {
        let placed = L::load(&lookups.placed);
        let rises = rises_in_lanes(placed >> DISTANCE_SHIFT, lookups.bits());
        slacks.store(at, node::tightened(slacks.load(at), view, rises));

        let step = rises + rises - one;
        let placed = placed + (step << DISTANCE_SHIFT);
        let order = L::load(&lookups.orders);
        let order_twice = order | (order << ORDER_BITS);
        let movers = L::load(&lookups.parts);
        let mut number = L::splat(0);
        for [parts @ .., orders] in pairs.iter_mut() {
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
    }
}
