//! Pattern databases: partitions, the builder, the table file, the verifier and the folder that keeps them.

mod builder;
mod header;
mod pack;
mod partition;
mod pattern;
mod shelf;
mod table;
#[cfg(test)]
mod tests;
mod verify;

pub use header::Header;
pub use pack::{pack, unpack};
pub use partition::Partition;
pub(crate) use partition::Placed;
pub use pattern::Pattern;
pub(crate) use shelf::{Building, Shelf};
pub use shelf::{Plan, default_folder, list};
pub use table::inspect;
pub(crate) use table::{Entry, Table};
pub use verify::verify;
