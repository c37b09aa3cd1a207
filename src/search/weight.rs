//! The cost of a node: what its moves have cost, and a multiple of its estimate.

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
    pub fn cost(self, spent: u64, estimate: u64) -> u64 {
        spent * SCALE + estimate * self.0
    }

    /// The most moves, or parts of a cost, that a solution within a `limit` can have.
    pub fn moves_within(self, limit: u64) -> usize {
        (limit / self.0) as usize
    }

    /// If every solution passes through a node of at least this `cost`, none is shorter than this.
    pub fn length_bound(self, cost: u64) -> usize {
        cost.div_ceil(self.0) as usize
    }
}
