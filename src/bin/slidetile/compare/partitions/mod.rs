//! `slidetile compare FILE`: partitions side by side on a file's boards.

mod plots;
mod report;
mod run;
mod unfinished;

pub use plots::{estimates_plot, nodes_plot, time_plot};
pub use report::{boards, report, results, screen, summary};
pub use run::PartitionComparison;
