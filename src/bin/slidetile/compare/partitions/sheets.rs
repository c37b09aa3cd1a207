//! A comparison of partitions as tables for scripts.

use super::run::PartitionComparison;
use crate::compare::measure::to_microsecond;
use serde_json::json;
use slidetile::results::{Format, Row, Sheet};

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
            "mean_seconds": to_microsecond(entry.mean_seconds().value),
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
