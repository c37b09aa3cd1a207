//! Pattern databases: tables of the exact moves that a group of tiles needs.
//!
//! A [`Solver`](crate::Solver) builds and opens the tables that it needs by itself. This module is
//! for looking after them: a [`TableFolder`] lists them, a [`Table`] is one that has been opened,
//! and [`verify()`], [`pack`], [`unpack`] and [`export()`] work on their files.
//!
//! ```
//! use slidetile::{Control, Goal, Options, Resources, Solver, pdb};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! let folder = pdb::TableFolder::new(scratch.path());
//! let mut options = Options::default();
//! options.tables = Some(folder.path().into());
//! let goal = Goal::Last.board("3x3".parse()?)?;
//! Solver::new(options)?.build_tables(&goal, &Control::new())?;
//!
//! let path = &folder.list()?[0].path;
//! let header = pdb::verify(path, Resources::default(), &Control::new())?;
//! assert_eq!(header.deepest(), 31);
//! # Ok::<(), slidetile::Error>(())
//! ```

mod builder;
mod cache;
mod convert;
mod descent;
mod export;
mod folder;
mod header;
mod labellings;
mod one_bit;
mod packed;
mod partial;
mod partition;
mod pattern;
mod plan;
mod projection;
mod table;
#[cfg(test)]
mod tests;
mod track_builder;
mod value;
mod verify;
mod weighted;

pub use cache::SharedTables;
pub(crate) use cache::{Building, TableCache};
pub use convert::{pack, unpack};
pub(crate) use descent::Descent;
pub use export::export;
pub use folder::{ListedTable, TableFolder};
pub use header::Header;
pub(crate) use header::file_bytes;
pub(crate) use labellings::LABELLINGS;
pub(crate) use one_bit::{bit_of, next_distance, rises_in_lanes};
pub(crate) use partial::{Abstraction, MAX_ABSTRACTIONS, PartialState, PartialView};
pub(crate) use partition::Mirror;
pub use partition::Partition;
pub(crate) use partition::placed;
pub use pattern::Pattern;
pub use plan::TablePlan;
pub(crate) use projection::{Entry, Placed, Projection};
pub use table::Table;
pub use value::PatternValue;
pub(crate) use value::tiles_on;
pub use verify::verify;
pub(crate) use weighted::{groups_for_costs, weighted};
