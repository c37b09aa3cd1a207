//! The searches. Each takes a solvable position.

pub(crate) mod astar;
pub(crate) mod bfs;
pub(crate) mod downhill;
pub(crate) mod fast;
mod found;
pub(crate) mod idastar;
mod meter;
mod pruner;
pub(crate) mod tuned;
mod weight;

pub(crate) use found::Found;
pub use found::Iteration;
pub(crate) use pruner::{Pruner, Pruning};
pub(crate) use weight::Weight;
