//! The search of all of a puzzle at one bit a state.
//!
//! A layer is a function of the one before it alone. It holds every state within its distance that
//! it has a bit for. There is one method, however short the memory and however many the ranks:
//! layers are held packed, in chunks, and a chunk for which memory has no room goes to its shard's
//! file. A layer gives up its memory to the next as that is made.
//!
//! | Module | Job |
//! |---|---|
//! | [`layout`] | which bit stands for which state, and which rank has it |
//! | [`codec`] | packing and unpacking a frame |
//! | [`storage`] | a layer in memory and in files |
//! | [`expand`] | making the frames of one layer from those of the last |
//! | [`run`] | going from layer to layer, with threads, ranks, checkpoints and lists |

mod codec;
mod cost;
mod expand;
mod layout;
mod run;
mod storage;

pub use cost::Expectation;
pub(crate) use cost::corner_radius;
pub(super) use cost::{BASE_MEMORY, CHECKPOINT_RATIO, DenseCost};
pub(super) use layout::geometry::Geometry;
pub(super) use run::count::DenseCount;
pub(super) use storage::rank_state::Allocation;
