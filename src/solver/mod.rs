//! The front door: picks the algorithm and the heuristic, and owns the tables.

mod algorithm;
mod answer;
mod attempt;
mod best_moves;
mod checkpoint;
mod equipment;
mod estimates;
mod front;
mod options;
mod outcome;
#[cfg(feature = "mpi")]
mod remote_units;
mod stock;
mod table_search;
mod tables;
mod watch;

pub use algorithm::Algorithm;
pub(crate) use checkpoint::SearchCheckpoint;
pub use front::Solver;
pub use options::Options;
pub use outcome::{Limit, Outcome, Status};
