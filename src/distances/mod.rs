//! Exhaustive breadth-first search: the number of states at each distance from a goal.

mod communicator;
mod count;
mod dense;
mod distribution;
mod options;
mod plan;
mod progress;
mod sparse;
#[cfg(test)]
mod tests;

#[cfg(feature = "mpi")]
pub(crate) use communicator::Communicator;
#[cfg(feature = "mpi")]
pub(crate) use count::CountRequest;
pub(crate) use count::fill_table;
pub use count::{distances, list_states};
pub use dense::Expectation;
pub(crate) use dense::corner_radius;
pub use distribution::Distribution;
pub use options::DistanceOptions;
pub(crate) use plan::MAX_PARTIAL_STATES;
pub use plan::{DistanceMethod, DistancePlan};
