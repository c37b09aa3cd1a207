//! The cost of a node: its moves, and a multiple of its estimate.

/// Costs are in thousandths of a move, so that they compare exactly.
const SCALE: u64 = 1000;

/// The factor on the estimate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Weight(u64);

impl Weight {
    pub const ONE: Weight = Weight(SCALE);

    pub fn new(weight: f64) -> Weight {
        Weight((weight * SCALE as f64).round() as u64)
    }

    #[inline(always)]
    pub fn cost(self, moves: u32, estimate: u32) -> u64 {
        u64::from(moves) * SCALE + u64::from(estimate) * self.0
    }

    /// If every solution passes through a node of at least this `cost`, none is shorter than this.
    pub fn length_bound(self, cost: u64) -> usize {
        cost.div_ceil(self.0) as usize
    }
}
