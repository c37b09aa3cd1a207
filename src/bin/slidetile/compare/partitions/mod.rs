//! `slidetile compare FILE`: partitions side by side on a file's boards.

mod plots;
mod report;
mod run;

pub use plots::{estimates_plot, nodes_plot};
pub use report::{report, results, summary};
pub use run::PartitionComparison;
