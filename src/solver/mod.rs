//! The front door: picks the algorithm and the heuristic, and owns the tables.

mod algorithm;
mod attempt;
mod equipment;
mod front;
mod options;
mod outcome;
mod tables;
mod watch;

pub use algorithm::Algorithm;
pub use front::Solver;
pub use options::Options;
pub use outcome::{Limit, Outcome, Status};
