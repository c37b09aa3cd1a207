//! The report of a comparison of partitions. Its prose is in `templates/partitions.html`.

use super::run::{PartitionComparison, PartitionResult};
use crate::{
    compare::measure::{Measure, duration},
    exit::{Failure, Result},
};
use askama::Template;
use slidetile::{Options, results::printable, units};

#[derive(Template)]
#[template(path = "partitions.html")]
struct PartitionsPage<'a> {
    boards: String,
    input: &'a str,
    options: &'a Options,
    entries: &'a [PartitionResult],
    estimates_plot: &'a str,
    nodes_plot: &'a str,
}

/// `input` names the file of boards, and the plots are SVG.
pub fn report(
    comparison: &PartitionComparison,
    input: &str,
    estimates_plot: &str,
    nodes_plot: &str,
) -> Result<String> {
    let page = PartitionsPage {
        boards: units::counted(comparison.tasks.len() as u64, "board"),
        input: &printable(input),
        options: &comparison.options,
        entries: &comparison.entries,
        estimates_plot,
        nodes_plot,
    };
    page.render().map_err(Failure::drawing)
}

/// `196 MB in 2 files`
fn tables(entry: &PartitionResult) -> String {
    let files = units::counted(entry.tables as u64, "file");
    format!("{} in {files}", units::bytes(entry.table_bytes))
}

fn build_time(entry: &PartitionResult) -> String {
    match entry.build_time {
        Some(time) => duration(time.as_secs_f64()),
        None => "built before".into(),
    }
}
