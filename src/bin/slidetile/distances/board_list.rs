//! The text of a file of boards at one distance, which `batch` reads.

use crate::{metric::metric_line, scramble::goal_line};
use slidetile::{Board, Metric};
use std::fmt::Write;

/// The lines before the first board. `which` tells these boards from the others of their size.
pub fn heading(goal: &Board, metric: Metric, which: &str) -> String {
    let size = goal.size();
    let title = format!("# The {size} boards {which}. Columns: id, board, optimal length.\n");
    title + &goal_line(goal) + &metric_line(metric)
}

pub fn push_row(text: &mut String, id: u64, board: &Board, distance: usize) {
    // Writing to a string cannot fail.
    writeln!(text, "{id}\t{board}\t{distance}").ok();
}
