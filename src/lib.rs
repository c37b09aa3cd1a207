//! A fast engine for sliding-tile puzzles: optimal solutions, pattern databases and exhaustive
//! distance counts.
//!
//! ```
//! use slidetile::{Board, Control, Goal, Heuristic, Options, Solver};
//!
//! let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let goal = Goal::Last.board(board.size())?;
//! let solver = Solver::new(Options::default())?;
//! let control = Control::new();
//!
//! let outcome = solver.solve(&board, &goal, &control)?;
//! assert!(outcome.optimal);
//! assert_eq!(outcome.moves().map(<[_]>::len), Some(31));
//! assert_eq!(solver.estimate(&board, &goal, Heuristic::Manhattan, &control)?, 21);
//! # Ok::<(), slidetile::Error>(())
//! ```
//!
//! By default tables live in memory and no file is written. To keep them, name a folder; to build
//! them ahead of time, ask:
//!
//! ```
//! use slidetile::{Control, Goal, Options, Partition, Solver};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let mut options = Options::default();
//! options.tables = Some(folder.path().into());
//! options.partition = Some(Partition::named("5-5-5")?);
//! let goal = Goal::First.board("4x4".parse()?)?;
//! Solver::new(options)?.build_tables(&goal, &Control::new())?;
//! # Ok::<(), slidetile::Error>(())
//! ```
//!
//! # Where to look
//!
//! The `slidetile` command is built on what is shown here, and on nothing else.
//!
//! | To | Use |
//! |---|---|
//! | solve one board, from any thread | [`Solver::solve`] |
//! | solve many in parallel | [`Solver::solve_all`], [`Solver::solve_each`] |
//! | read files of boards, or make boards | [`Reader`], [`Scrambler`], [`Solver::boards_at`] |
//! | write result rows, and resume a file of them | [`batch::Batch`], [`results`] |
//! | plan and build tables | [`Solver::plan_tables`], [`Solver::build_tables`] |
//! | list, open, look up, verify, pack and export tables | [`pdb`] |
//! | count a whole state space, or plan to | [`distances()`], [`DistancePlan`] |
//! | go through every board at some distances | [`list_states`] |
//! | solve or count a top row, a fringe, or a puzzle with equal tiles | [`Goal`], [`GoalSet`] |
//! | give tiles costs | [`Cost`] |
//! | search with a heuristic of your own | [`CustomHeuristic`] |
//! | set some moves beside the optimum | [`Reviewer`] |
//! | count one push of several tiles as one move | [`Metric`] |
//! | show progress, and cancel | [`Control`] |
//! | act on the facts of an error | [`error::Detail`] |
//!
//! # Features
//!
//! - `cli`, the default, builds the command. Without it, its dependencies are left out.
//! - `mpi` adds the module `cluster`, which shares counts and batches among the ranks of a job.

pub use control::{BestSoFar, Control, Event, Forecast, Warning};
pub use distances::{
    DistanceMethod, DistanceOptions, DistancePlan, Distribution, Expectation, distances,
    list_states,
};
pub use error::{Error, ErrorKind, Result};
pub use heuristic::{CustomHeuristic, Heuristic};
pub use input::{Columns, FieldChoice, Instance, ReadOptions, Reader, Remark, Topic};
pub use machine::Resources;
pub use pdb::Partition;
pub use puzzle::{
    Amount, Board, Cell, Cost, Goal, GoalSet, Metric, Move, MoveStyle, Notation, Scrambler, Size,
    Tile,
};
pub use results::Claim;
pub use sampling::DistanceSample;
pub use search::Iteration;
#[cfg(feature = "fit-weights")]
pub use search::beam::{FittedWeights, fit_weights};
pub use solver::{Algorithm, Limit, Options, Outcome, Review, Reviewer, Solver, Status};
pub use store::Existing;

#[cfg(target_endian = "big")]
compile_error!("tables and checkpoints are mapped as little-endian words");

pub mod batch;
mod choice;
#[cfg(feature = "mpi")]
pub mod cluster;
mod control;
mod distances;
pub mod error;
mod formula_guard;
mod frontier;
mod heuristic;
mod input;
mod machine;
pub mod pdb;
mod puzzle;
mod rank;
pub mod results;
mod sampling;
mod search;
mod solver;
mod store;
mod system;
#[cfg(test)]
mod truth;
pub mod units;

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
