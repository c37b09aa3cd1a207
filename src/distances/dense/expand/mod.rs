//! Makes the frames of one layer from the frames of the layer before.

pub(super) mod expander;
pub(super) mod multi_tile;
pub(super) mod partial;
pub(super) mod rotation_plan;
pub(super) mod single_tile;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod unpacked_frame;
pub(super) mod vertical_moves;
