//! The page of a comparison of partitions, and its tables for scripts. The page's prose is in
//! `templates/partitions.html`.

use super::run::{PartitionComparison, PartitionResult};
use crate::{
    compare::measure::{Measure, Runs, duration, to_microsecond},
    exit::{Failure, Result},
};
use askama::Template;
use serde_json::json;
use slidetile::{
    Options,
    results::{Format, Row, Sheet, printable},
    units,
};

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

const SUMMARY_COLUMNS: [&str; 10] = [
    "partition",
    "solved",
    "limited",
    "mean_length",
    "mean_estimate",
    "mean_generated",
    "mean_seconds",
    "tables",
    "table_bytes",
    "build_seconds",
];

/// Every run as a row of CSV.
pub fn results(comparison: &PartitionComparison) -> String {
    let sheet = Row::sheet(Format::Csv);
    let rows = comparison
        .entries
        .iter()
        .flat_map(|entry| comparison.rows(entry));
    let lines: String = rows.map(|row| row.line(&sheet)).collect();
    sheet.header() + &lines
}

/// A line for each partition.
pub fn summary(comparison: &PartitionComparison, format: Format) -> String {
    let sheet = Sheet::new(format, SUMMARY_COLUMNS);
    let mut text = sheet.header();
    for entry in &comparison.entries {
        text += &sheet.line(&json!({
            "partition": entry.name,
            "solved": entry.solved(),
            "limited": entry.stopped(),
            "mean_length": to_thousandth(entry.mean_length().value),
            "mean_estimate": to_thousandth(entry.mean_estimate()),
            "mean_generated": entry.mean_generated().value.round() as u64,
            "mean_seconds": to_microsecond(entry.mean(Measure::Time).value),
            "tables": entry.tables,
            "table_bytes": entry.table_bytes,
            "build_seconds": entry.build_time.map(|time| to_thousandth(time.as_secs_f64())),
        }));
    }
    text
}

fn to_thousandth(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
