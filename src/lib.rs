//! A fast engine for sliding-tile puzzles: optimal solutions, pattern databases and exhaustive distance counts.
//!
//! ```
//! use slidetile::{Board, Control, Goal, Heuristic, Options, Solver};
//!
//! let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let goal = Goal::Last.board(board.size())?;
//! let (solver, control) = (Solver::new(Options::default())?, Control::new());
//!
//! let outcome = solver.solve(&board, &goal, &control)?;
//! assert!(outcome.optimal);
//! assert_eq!(outcome.moves().map(<[_]>::len), Some(31));
//! assert_eq!(solver.estimate(&board, &goal, Heuristic::Manhattan, &control)?, 21);
//! # Ok::<(), slidetile::Error>(())
//! ```
//!
//! By default tables live in memory and no file is written. To keep them, name a folder; to build them ahead of time,
//! ask:
//!
//! ```
//! use slidetile::{Control, Goal, Options, Partition, Solver};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let mut options = Options::default();
//! options.tables = Some(folder.path().into());
//! options.partition = Some(Partition::named("5-5-5")?);
//! Solver::new(options)?.build_tables(&Goal::First.board("4x4".parse()?)?, &Control::new())?;
//! # Ok::<(), slidetile::Error>(())
//! ```
//!
//! [`Reader`] reads files of boards, [`Scrambler`] makes boards, and [`distances()`] counts whole state spaces. Long
//! work takes a [`Control`], for progress and cancellation. With `default-features = false`, the command's
//! dependencies are left out.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(target_endian = "big")]
compile_error!("tables and checkpoints are mapped as little-endian words");

#[cfg(feature = "cli")]
mod batch;
mod choice;
#[cfg(feature = "mpi")]
mod cluster;
mod control;
mod distances;
pub mod error;
mod frontier;
mod heuristic;
mod machine;
mod notation;
pub mod pdb;
mod puzzle;
mod rank;
#[cfg(feature = "cli")]
mod report;
mod search;
mod solver;
mod store;
#[cfg(test)]
mod truth;
pub mod units;

pub use control::{Control, Event, Setback};
pub use distances::{DistanceMethod, DistanceOptions, DistancePlan, Distribution, distances};
pub use error::{Error, ErrorKind, Result};
pub use heuristic::Heuristic;
pub use machine::Resources;
pub use notation::{Columns, Instance, Notation, ReadOptions, Reader};
pub use pdb::Partition;
pub use puzzle::{Board, Cell, Goal, Move, Scrambler, Size, Tile};
pub use search::Iteration;
pub use solver::{Algorithm, Limit, Options, Outcome, Solver, Status};
pub use store::Existing;

/// What the `slidetile` command and the fuzz targets are made of. Not part of the library's interface: anything here,
/// and any other hidden item, may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "mpi")]
    pub use crate::cluster::Cluster;
    pub use crate::{
        batch::{Batch, Journal, Output, Request, Shard, Tally},
        control::machine,
        error::IoContext,
        notation::{Format, Row, RowStatus, Table, check_goal, printable, read_goal, read_one},
        report::{Comparison, Experiment, distribution_plot, player_page},
        store::Draft,
        units,
    };
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
