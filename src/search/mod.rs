//! The searches. Each takes a solvable position.

pub(crate) mod astar;
pub(crate) mod bfs;

pub(crate) mod fast;
mod found;
pub(crate) mod idastar;
mod pruner;
pub(crate) mod tuned;

pub(crate) use crate::machine::Cores;
pub(crate) use pruner::Pruning;

pub(crate) use found::Found;
pub use found::Iteration;

/// The factor on the estimate in `moves + weight * estimate`, in thousandths so that costs compare exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Weight(u64);

impl Weight {
    pub const ONE: Weight = Weight(1000);

    pub fn new(weight: f64) -> Weight {
        Weight((weight * 1000.0).round() as u64)
    }

    #[inline(always)]
    fn cost(self, moves: u32, estimate: u32) -> u64 {
        u64::from(moves) * Weight::ONE.0 + u64::from(estimate) * self.0
    }

    /// Every solution passes through a node that costs at least `cost`, so none is shorter than this.
    fn length_bound(self, cost: u64) -> usize {
        cost.div_ceil(self.0) as usize
    }
}
