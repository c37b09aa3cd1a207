//! The searches. Each takes a solvable position.

pub(crate) mod astar;
pub(crate) mod bfs;
pub(crate) mod downhill;
pub(crate) mod fast;
mod found;
mod halt;
pub(crate) mod idastar;
pub(crate) mod long;
mod meter;
mod move_string;
pub(crate) mod multi_tile;
mod pruner;
pub(crate) mod tuned;
mod weight;

pub(crate) use found::Found;
pub use found::Iteration;
pub(crate) use pruner::{Pruner, Pruning};
pub(crate) use weight::Weight;
