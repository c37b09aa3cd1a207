//! The entry point of solving: picks the algorithm and the heuristic, and owns the tables.

mod answer;
mod api;
mod best_moves;
mod board_search;
mod change_detector;
mod checkpoint;
mod cost_search;
mod cost_tables;
mod estimates;
mod nine_tiles;
mod options;
mod outcome;
mod partial_search;
mod partial_tables;
#[cfg(feature = "mpi")]
mod remote_units;
mod review;
mod shared;
mod table_budget;
mod table_search;
mod tables;

pub use api::Solver;
pub(crate) use checkpoint::{CachedCheckpoint, SearchCheckpoint, remove_checkpoint};
pub use options::{Algorithm, Options};
pub use outcome::{Limit, Outcome, Status};
pub use review::{Review, Reviewer};
