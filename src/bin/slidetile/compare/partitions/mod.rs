//! `slidetile compare FILE`: partitions side by side on a file's boards.

mod contest;
mod entry;
mod page;
mod plots;
mod sheets;

pub use contest::Contest;
pub use page::report;
pub use plots::{estimates_plot, nodes_plot};
pub use sheets::{results, summary};
