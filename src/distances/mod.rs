//! Exhaustive breadth-first search: the number of states at each distance from a goal.

mod count;
mod dense;
mod distribution;
mod exchange;
mod expectation;
mod listing;
mod needs;
mod options;
mod outlook;
mod plan;
mod progress;
mod sparse;
#[cfg(test)]
mod tests;

pub use count::{distances, list_states};
pub use distribution::Distribution;
pub use expectation::Expectation;
pub use options::DistanceOptions;
pub use plan::{DistanceMethod, DistancePlan};
#[cfg(feature = "mpi")]
pub(crate) use {count::CountRequest, exchange::Exchange};
