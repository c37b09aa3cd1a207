//! Counts and picks stored nodes by a number that each has. That stands in for sorting them, which
//! would take longer than making them did.

use super::{
    block::{Block, HeadColumns, vectors},
    node,
};
use crate::machine::{Kernel, LaneWork, Lanes, MAX_LANES};
use std::ops::Range;

/// Every measure is below this.
pub(super) const MEASURES: u32 = 1 << 10;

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
