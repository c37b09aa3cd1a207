//! The nodes that a sweep starts from, handed out nearest the goal first.
//!
//! The range of their estimates is cut into bands, each with several times the nodes of the one
//! before. A thread takes one block's nodes of one band at a time. So the order is exact at the
//! start, where a solution is likely, and a few passes over the blocks get through all nodes.

use super::{
    block::{Block, HeadColumns, vectors},
    node,
};
use crate::machine::{Kernel, LaneWork, Lanes, MAX_LANES};
use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// The least nodes of the first band, and how many times more each band brings.
const FIRST_BAND_NODES: usize = 32;
const BAND_GROWTH: usize = 2;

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

/// Every measure is below this.
pub(super) const MEASURES: u32 = 1 << 10;

/// A number by which stored nodes are counted and picked. That stands in for sorting them, which
/// would take longer than making them did.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// The moves that a node has made.
    Depth,
    /// The sum of a node's estimates, for a node of so many `views` that is within the `bound`.
    EstimateSum { views: usize, bound: usize },
}

impl Measure {
    /// How many nodes of `blocks` have each measure.
    pub fn histogram(self, kernel: Kernel, blocks: &[Block]) -> Vec<usize> {
        kernel.run_on_lanes(Histogram {
            measure: self,
            blocks,
        })
    }

    /// Appends those nodes of `from` whose measures are `wanted`.
    pub fn select(self, kernel: Kernel, wanted: Range<u32>, from: &Block, into: &mut Block) {
        kernel.run_on_lanes(Selecting {
            measure: self,
            wanted,
            from,
            into,
        });
    }

    #[inline(always)]
    fn of<L: Lanes>(self, heads: &HeadColumns, at: usize) -> L {
        let depths = node::depths(heads[node::PATH].load::<L>(at));
        match self {
            Measure::Depth => depths,
            Measure::EstimateSum { views, bound } => {
                let moves_left = L::splat(bound as u32) - depths;
                let slacks = heads[node::SLACKS].load(at);
                // Only a table that is being overwritten can give a sum that needs the mask.
                node::estimate_sums(slacks, moves_left, views) & L::splat(MEASURES - 1)
            }
        }
    }
}

struct Histogram<'a> {
    measure: Measure,
    blocks: &'a [Block],
}

impl LaneWork for Histogram<'_> {
    type Output = Vec<usize>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<usize> {
        let mut counts = vec![0; MEASURES as usize];
        let mut measures = [0; MAX_LANES];
        for block in self.blocks {
            for at in vectors::<L>(block.len) {
                self.measure.of::<L>(block.head(), at).store(&mut measures);
                for &measure in measures[..L::COUNT].iter().take(block.len - at) {
                    counts[measure as usize] += 1;
                }
            }
        }
        counts
    }
}

struct Selecting<'a> {
    measure: Measure,
    wanted: Range<u32>,
    from: &'a Block,
    into: &'a mut Block,
}

impl LaneWork for Selecting<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let heads = self.from.head();
        let start = L::splat(self.wanted.start);
        let end = L::splat(self.wanted.end);
        self.into.append_picked::<L>(
            self.from,
            #[inline(always)]
            |at| {
                let measures = self.measure.of::<L>(heads, at);
                end.exceeds(measures).lane_set() & !start.exceeds(measures).lane_set()
            },
        );
    }
}
