//! `slidetile compare FILE`: partitions side by side on a file's boards.

mod page;
mod plots;
mod run;
mod sheets;

pub use page::report;
pub use plots::{estimates_plot, nodes_plot};
pub use run::PartitionComparison;
pub use sheets::{results, summary};
