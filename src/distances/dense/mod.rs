//! The search of a whole puzzle at one bit a state.
//!
//! Moves alternate between two colours of states. Layer d holds every state of its colour within
//! distance d, which is just the neighbours of layer d - 1; the states at exactly d are its growth
//! over layer d - 2. The same search runs in memory and through files, on one rank or many.

mod antipodes;
mod checkpoint;
mod count;
mod disk;
mod fill;
mod geometry;
mod halo;
mod layers;
mod memory;
mod mover;
mod recipe;
mod shard_file;
#[cfg(test)]
mod tests;

pub(super) use count::DenseCount;
pub(super) use geometry::Geometry;
