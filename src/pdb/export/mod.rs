//! A table as a plain array of bytes, for other programs.
//!
//! The table has a bit of each distance, by class and order. The array has whole distances, by
//! placement. [`distances`] recovers the distances of every class in turn, and a [`window`] gathers
//! those of as many placements as fit in memory, and gives them in the order of [`placements`].

mod array;
mod distances;
mod placements;
mod window;

pub use array::export;
