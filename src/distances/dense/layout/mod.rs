//! Which bit of a layer stands for which state, and which rank has it.

pub(super) mod geometry;
pub(super) mod multi_tile;
pub(super) mod partial;
pub(super) mod schedule;
pub(super) mod single_tile;
pub(super) mod unrank;
