//! The nodes that a sweep starts from, handed out nearest the goal first.
//!
//! Their remoteness is cut into **bands**, each with several times the nodes of the one before. A
//! **portion** is what one block has of one band. So the order is exact at the start, where a
//! solution is likely, and a few passes over the blocks get through them all.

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
    remoteness: Measure,
    bands: Vec<Range<u32>>,
    /// The portions that have been asked for.
    taken: AtomicUsize,
}

impl Seeds {
    pub fn new(blocks: Vec<Block>, kernel: Kernel, remoteness: Measure) -> Seeds {
        let nodes = blocks.iter().map(|block| block.len).sum();
        let mut bands = Vec::new();
        let mut start = 0;
        if nodes > FIRST_BAND_NODES {
            let census = remoteness.census(kernel, &blocks);
            for end in band_ends(&census, nodes) {
                bands.push(start..end);
                start = end;
            }
        }
        bands.push(start..MEASURES);
        Seeds {
            blocks,
            kernel,
            remoteness,
            bands,
            taken: AtomicUsize::new(0),
        }
    }

    /// The next portion that has any nodes.
    pub fn take(&self) -> Option<Block> {
        loop {
            let portion = self.taken.fetch_add(1, Relaxed);
            if portion >= self.bands.len() * self.blocks.len() {
                return None;
            }
            let band = self.bands[portion / self.blocks.len()].clone();
            let block = &self.blocks[portion % self.blocks.len()];
            let mut nodes = Block::new(block.width());
            self.remoteness.select(self.kernel, band, block, &mut nodes);
            if nodes.len > 0 {
                return Some(nodes);
            }
        }
    }
}

/// Where each band but the last ends, for so many `nodes` with this `census`.
fn band_ends(census: &[usize], nodes: usize) -> Vec<u32> {
    let mut ends = Vec::new();
    let mut covered = 0;
    let mut wanted = FIRST_BAND_NODES;
    for (end, count) in (1..).zip(census) {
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
