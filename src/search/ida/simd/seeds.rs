//! The nodes that a sweep starts from, handed out nearest the goal first.
//!
//! The range of their estimates is cut into bands, each with several times the nodes of the one
//! before. A thread takes one block's nodes of one band at a time. So the order is exact at the
//! start, where a solution is likely, and a few passes over the blocks get through all nodes.

use super::{
    block::Block,
    measure::{MEASURES, Measure},
};
use crate::machine::Kernel;
use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// The least nodes of the first band, and how many times more each band brings.
const FIRST_BAND_NODES: usize = 16;
const BAND_GROWTH: usize = 3;

pub(super) struct Seeds {
    blocks: Vec<Block>,
    kernel: Kernel,
    order: Measure,
    bands: Vec<Range<u32>>,
    /// The pairs of a band and a block that have been taken.
    taken: AtomicUsize,
}

impl Seeds {
    pub fn new(blocks: Vec<Block>, kernel: Kernel, order: Measure) -> Seeds {
        let nodes = blocks.iter().map(|block| block.len).sum();
        let mut bands = Vec::new();
        let mut start = 0;
        if nodes > FIRST_BAND_NODES {
            let histogram = order.histogram(kernel, &blocks);
            for end in band_ends(&histogram, nodes) {
                bands.push(start..end);
                start = end;
            }
        }
        bands.push(start..MEASURES);
        Seeds {
            blocks,
            kernel,
            order,
            bands,
            taken: AtomicUsize::new(0),
        }
    }

    /// The next nodes, unless all have been taken.
    pub fn take(&self) -> Option<Block> {
        loop {
            let portion = self.taken.fetch_add(1, Relaxed);
            if portion >= self.bands.len() * self.blocks.len() {
                return None;
            }
            let band = self.bands[portion / self.blocks.len()].clone();
            let block = &self.blocks[portion % self.blocks.len()];
            let mut nodes = Block::new(block.width());
            self.order.select(self.kernel, band, block, &mut nodes);
            if nodes.len > 0 {
                return Some(nodes);
            }
        }
    }
}

/// Where each band but the last ends, for so many `nodes` with this `histogram`.
fn band_ends(histogram: &[usize], nodes: usize) -> Vec<u32> {
    let mut ends = Vec::new();
    let mut covered = 0;
    let mut wanted = FIRST_BAND_NODES;
    for (end, count) in (1..).zip(histogram) {
        covered += count;
        if covered == nodes {
            break;
        }
        if covered >= wanted {
            ends.push(end);
            wanted = covered * BAND_GROWTH;
        }
    }
    ends
}
