//! `slidetile compare FILE`: methods side by side on a file's boards.

mod method;
mod plots;
mod report;
mod run;
mod unfinished;

pub use method::{Estimate, Method};
pub use plots::{estimates_plot, lengths_plot, nodes_plot, time_plot};
pub use report::{boards, report, results, screen, summary};
pub use run::FileComparison;
