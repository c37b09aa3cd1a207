//! The **fringe** is the children that an iteration cut off, for the next one to start from. Where
//! there are too many, only those below some depth, the floor, are kept.

use super::{
    block::Block,
    node,
    seeds::{MEASURES, Measure},
    stack::FULL,
};
use crate::{
    control::{Budget, Reservation},
    machine::Kernel,
};

/// One fringe has at most this many nodes, and one part in this many of the memory.
const MAX_NODES: u64 = 1 << 24;
const MEMORY_PARTS: u64 = 8;
/// The last sweep's fringe is held while the next is collected, and their blocks have gaps.
const COPIES: u64 = 3;

/// The floor of a fringe that takes no node.
const CLOSED: u8 = u8::MAX;

/// Every child that was over the bound, and that had made more moves than the floor.
pub(super) struct Fringe {
    floor: u8,
    /// The words of a node.
    width: usize,
    blocks: Vec<Block>,
    /// The nodes of all blocks but the last.
    earlier_nodes: usize,
}

impl Fringe {
    /// An empty fringe for nodes of `width` words. Without a floor it stays empty.
    pub fn new(width: usize, floor: Option<u8>) -> Fringe {
        Fringe {
            floor: floor.unwrap_or(CLOSED),
            width,
            blocks: Vec::new(),
            earlier_nodes: 0,
        }
    }

    #[inline(always)]
    pub fn floor(&self) -> u8 {
        self.floor
    }

    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        self.floor != CLOSED
    }

    /// Whether it has every child that was cut off.
    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.floor == 0
    }

    fn len(&self) -> usize {
        self.earlier_nodes + self.blocks.last().map_or(0, |last| last.len)
    }

    /// A block that has room for `count` more nodes.
    #[inline(always)]
    pub fn block_for(&mut self, count: usize) -> &mut Block {
        if self
            .blocks
            .last()
            .is_none_or(|last| last.len + count > FULL)
        {
            self.push(Block::new(self.width));
        }
        self.blocks.last_mut().expect("there is a block")
    }

    fn push(&mut self, block: Block) {
        self.earlier_nodes = self.len();
        self.blocks.push(block);
    }

    /// If there are more than `room` nodes, raises the floor until half of that is free.
    pub fn fit(&mut self, kernel: Kernel, room: usize) {
        if self.len() <= room {
            return;
        }
        let floor = self.floor_for(kernel, room / 2);
        let old = std::mem::replace(self, Fringe::new(self.width, Some(floor)));
        let mut deeper = Block::new(self.width);
        for block in old.blocks {
            deeper.len = 0;
            Measure::Depth.select(kernel, u32::from(floor) + 1..MEASURES, &block, &mut deeper);
            self.append(&deeper);
        }
    }

    /// Adds the nodes of a block, and leaves no gap before them.
    fn append(&mut self, nodes: &Block) {
        let last = self.block_for(1);
        let fitting = nodes.len.min(FULL - last.len);
        last.append_run(nodes, 0..fitting);
        let rest = fitting..nodes.len;
        self.block_for(rest.len()).append_run(nodes, rest);
    }

    /// The lowest floor that leaves at most `most` nodes.
    fn floor_for(&self, kernel: Kernel, most: usize) -> u8 {
        let by_depth = Measure::Depth.histogram(kernel, &self.blocks);
        let mut deeper = 0;
        let is_too_many = |&depth: &u8| {
            deeper += by_depth[usize::from(depth)];
            deeper > most
        };
        (0..=u8::MAX).rev().find(is_too_many).unwrap_or(0)
    }

    /// Adds another thread's fringe.
    pub fn join(&mut self, other: Fringe) {
        self.floor = self.floor.max(other.floor);
        other.blocks.into_iter().for_each(|block| self.push(block));
    }

    /// The nodes, made to fit the next bound.
    pub fn into_seeds(mut self) -> Vec<Block> {
        for block in &mut self.blocks {
            let count = block.len;
            let slacks = &mut block.split_mut().0[node::SLACKS].0[..count];
            slacks.iter_mut().for_each(node::add_slack);
        }
        self.blocks
    }
}

/// How much of the fringe a sweep keeps.
#[derive(Clone, Copy)]
pub(super) struct FringeLimits {
    /// The most nodes.
    pub room: usize,
    /// The floor to start with.
    pub floor: u8,
}

/// Reserves the memory for the fringes of one sweep after another.
pub(super) struct FringeMemory<'a> {
    budget: &'a Budget<'a>,
    reservation: Reservation<'a>,
}

impl<'a> FringeMemory<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        let reservation = budget.reserve();
        FringeMemory {
            budget,
            reservation,
        }
    }

    /// Room for the nodes that are `wanted`, or for fewer if other searches have the memory.
    pub fn room_for(&mut self, wanted: u64, node_bytes: u64) -> usize {
        let affordable = self.budget.memory() / MEMORY_PARTS / node_bytes;
        let nodes = wanted.min(MAX_NODES).min(affordable);
        let bytes_per_node = node_bytes * COPIES;
        let granted = self.reservation.resize_towards(nodes * bytes_per_node);
        (granted / bytes_per_node) as usize
    }

    pub fn release(&mut self) {
        self.reservation.resize_towards(0);
    }
}
