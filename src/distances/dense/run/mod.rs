//! Runs a dense count from layer to layer.

pub(super) mod checkpoint;
pub(super) mod count;
pub(super) mod frame_exchange;
pub(super) mod layer_builder;
pub(super) mod listing;
mod residues;
#[cfg(test)]
pub(super) mod tests;
