//! Exhaustive breadth-first search: the number of states at each distance from a goal.

mod count;
mod dense;
mod distribution;
mod exchange;
mod options;
mod plan;
mod sparse;
#[cfg(test)]
mod tests;

pub use count::distances;
pub use distribution::Distribution;
pub use options::DistanceOptions;
pub use plan::{DistanceMethod, DistancePlan};
#[cfg(feature = "mpi")]
pub(crate) use {count::distances_among, exchange::Exchange};
