//! IDA* in the multi-tile metric, on boards of up to 16 cells.
//!
//! A node is a track ([`crate::rank::Network`]), and a solution of L moves is a walk over L tracks
//! that ends on one of the goal's two. Each of those ends is an **approach** with tables of its
//! own, and the bound says along which axis it must start. So an iteration is two trees.

mod approach;
mod brood;
mod iteration;
#[cfg(test)]
mod tests;
mod walker;

pub(crate) use approach::Approach;
pub(crate) use iteration::{MultiTileSearch, estimate};
