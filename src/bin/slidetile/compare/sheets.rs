//! A comparison as tables for scripts.

use super::{
    experiment::Comparison,
    measure::{Measure, to_microsecond},
};
use crate::advice::advising_style;
use serde::Serialize;
use serde_json::json;
use slidetile::{
    Instance,
    results::{Format, Row, Sheet},
};

const SUMMARY_COLUMNS: [&str; 9] = [
    "size",
    "heuristic",
    "solved",
    "limited",
    "median_expanded",
    "median_seconds",
    "table_seconds",
    "mean_expanded",
    "mean_seconds",
];

#[derive(Serialize)]
struct TrialRecord {
    #[serde(flatten)]
    row: Row,
    table_seconds: f64,
}

/// Every run as a row of CSV, with the time for its tables.
pub fn results(comparison: &Comparison) -> String {
    let mut columns = Row::sheet(Format::Csv).columns().to_vec();
    columns.push("table_seconds");
    let sheet = Sheet::new(Format::Csv, columns);
    let style = advising_style();
    let options = &comparison.experiment.options;

    let mut text = sheet.header();
    let mut position = 0;
    for series in &comparison.series {
        for (start, trial) in (1u64..).zip(&series.trials) {
            position += 1;
            let id = start.to_string();
            let instance = Instance::new(id, trial.board.clone(), series.goal.clone());
            text += &sheet.line(&TrialRecord {
                row: style.row(options, &instance, position, &trial.outcome),
                table_seconds: to_microsecond(series.preparation.as_secs_f64()),
            });
        }
    }
    text
}

/// A line for each size and heuristic.
pub fn summary(comparison: &Comparison, format: Format) -> String {
    let sheet = Sheet::new(format, SUMMARY_COLUMNS);
    let mut text = sheet.header();
    for series in &comparison.series {
        text += &sheet.line(&json!({
            "size": series.size().to_string(),
            "heuristic": series.heuristic.name(),
            "solved": series.solved(),
            "limited": series.stopped(),
            "median_expanded": series.median(Measure::Nodes).value.round() as u64,
            "median_seconds": to_microsecond(series.median(Measure::Time).value),
            "table_seconds": to_microsecond(series.preparation.as_secs_f64()),
            "mean_expanded": series.mean(Measure::Nodes).value.round() as u64,
            "mean_seconds": to_microsecond(series.mean(Measure::Time).value),
        }));
    }
    text
}
