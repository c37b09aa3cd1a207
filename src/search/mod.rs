//! The search algorithms. Each takes a solvable position.

pub(crate) mod astar;
pub(crate) mod beam;
pub(crate) mod bfs;
pub(crate) mod downhill;
pub(crate) mod ida;
mod pruner;
mod result;
pub(crate) mod stages;
mod weight;

pub(crate) use pruner::{Fork, Pruner, Pruning};
pub use result::Iteration;
pub(crate) use result::{SearchResult, likely_lower_bound};
pub(crate) use weight::Weight;
