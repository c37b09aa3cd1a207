//! IDA*'s tree for the multi-tile metric, on boards of up to 16 cells.
//!
//! A node is a track ([`crate::rank::TrackIndex`]): the boards that one push joins. A solution of L
//! pushes is a path over L tracks, and its last push is along the row or the column of the blank's
//! home. Each of those two axes has tables of its own, and the bound says along which axis the
//! first push must then be. So an iteration has two [`AxisTree`]s below its root.

mod axis_tree;
mod search;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use axis_tree::AxisTree;
pub(crate) use search::MultiTileTree;
