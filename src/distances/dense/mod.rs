//! The search of a whole puzzle at one bit a state.
//!
//! Moves alternate between two colours of states. Layer d holds every state of its colour within
//! distance d, which is just the neighbours of layer d - 1; the states at exactly d are its growth
//! over layer d - 2.
//!
//! There is one path, however short the memory and however many the ranks. A layer is held packed
//! ([`tags`]) in slabs ([`slab`]). A slab for which memory has no room goes to its shard's file
//! ([`shard_maker`]). A layer gives its room up to the next as that is made ([`advance`]).

mod advance;
mod buffer;
mod bundle;
mod checkpoint;
mod count;
mod counting;
mod files;
mod fill;
mod geometry;
mod indexed_file;
mod inputs;
mod layer;
mod listing;
mod manifest;
mod mover;
#[cfg(test)]
mod plain_tests;
mod recipe;
mod restore;
mod shard_file;
mod shard_maker;
mod slab;
mod spelling;
mod tags;
mod team;
#[cfg(test)]
mod tests;
mod timetable;
mod trade;
mod version_1;

pub(super) use count::DenseCount;
pub(super) use geometry::Geometry;
pub(super) use team::Allotment;
