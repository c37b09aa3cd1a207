//! The search of a whole puzzle at one bit a state.
//!
//! A layer is a function of the one before it alone, and reaches every state within its distance
//! that it has room for. What it holds depends on the metric ([`colours`], [`tracks`]), and so does
//! the way to make a group of it ([`stepper`], [`pusher`]). The rest serves both.
//!
//! There is one path, however short the memory and however many the ranks. A layer is held packed
//! ([`tags`]) in slabs ([`slab`]). A slab for which memory has no room goes to its shard's file
//! ([`shard_maker`]). A layer gives its room up to the next as that is made ([`advance`]).

mod advance;
mod buffer;
mod bundle;
mod checkpoint;
mod colours;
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
mod open_frame;
mod origin;
#[cfg(test)]
mod plain_tests;
mod pusher;
mod recipe;
mod restore;
mod rotor;
mod shard_file;
mod shard_maker;
mod slab;
mod spelling;
mod stepper;
mod tags;
mod team;
#[cfg(test)]
mod tests;
mod timetable;
mod tracks;
mod trade;
mod version_1;
mod vertical;

pub(super) use count::DenseCount;
pub(super) use geometry::Geometry;
pub(super) use team::Allotment;
