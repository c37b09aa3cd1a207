//! How much of the fringe a sweep keeps.

use crate::control::{Budget, Lease};

/// One fringe has at most so many nodes, and one part in so many of the memory.
const MOST_NODES: u64 = 1 << 24;
const MEMORY_PARTS: u64 = 8;
/// The last sweep's fringe is held while this one's is gathered, and their blocks have gaps.
const COPIES: u64 = 3;

#[derive(Clone, Copy)]
pub(super) struct Gathering {
    /// The most nodes.
    pub room: usize,
    /// The floor to start with.
    pub floor: u8,
}

/// The memory of the fringes of one sweep after another, until dropped.
pub(super) struct FringeMemory<'a> {
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

impl<'a> FringeMemory<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        let lease = budget.lease();
        FringeMemory { budget, lease }
    }

    /// Room for the nodes that are `wanted`, or for fewer where other searches have the memory.
    pub fn room_for(&mut self, wanted: u64, node_bytes: u64) -> usize {
        let affordable = self.budget.memory() / MEMORY_PARTS / node_bytes;
        let nodes = wanted.min(MOST_NODES).min(affordable);
        let bytes_a_node = node_bytes * COPIES;
        let granted = self.lease.resize_towards(nodes * bytes_a_node);
        (granted / bytes_a_node) as usize
    }
}
