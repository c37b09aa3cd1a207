//! IDA* (Korf, 1985): one driver, and five trees that it can search.
//!
//! | Module | Job |
//! |---|---|
//! | [`driver`] | raises the bound, keeps to the limits, and saves checkpoints |
//! | [`work_units`] | cuts a long iteration into pieces that can be saved or sent to another process |
//! | [`spans`], [`ends`], [`progress`] | record what has been searched, and from where |
//! | [`threads`] | shares some subtrees among idle threads |
//! | [`scalar`] | the tree for any heuristic, searched a node at a time |
//! | [`partial`] | the tree for a partial goal, which adds threads and [`transpositions`] to that |
//! | [`costs`] | the tree for tiles that have costs |
//! | [`depth_first`] | the search that those three share |
//! | [`simd`] | the tree for pattern databases, searched a vector of nodes at a time |
//! | [`multi_tile`] | the tree for the multi-tile metric |

mod context;
pub(crate) mod costs;
mod depth_first;
mod driver;
mod ends;
pub(crate) mod multi_tile;
pub(crate) mod partial;
mod progress;
pub(crate) mod scalar;
pub(crate) mod simd;
mod spans;
mod threads;
mod transpositions;
mod work_units;

pub(crate) use context::Context;
pub(crate) use driver::{Hooks, Tree, search};
pub(crate) use ends::{Direction, ViewHomes};
pub(crate) use progress::{CheckpointStore, Progress, Spent};
pub(crate) use work_units::WorkQueue;
#[cfg(feature = "mpi")]
pub(crate) use work_units::{DescribedViews, Subtrees, TreeDescription, UnitResult, WorkUnit};
