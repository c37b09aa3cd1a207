//! The page of a comparison on a file's boards, and its tables for scripts. The page's prose is in
//! `templates/file_report.html`.

use super::run::{FileComparison, MethodResult};
use crate::{
    aligned::{AlignedTable, Column},
    compare::{
        conclusions,
        series::{Measure, to_microsecond},
    },
    exit::{Failure, Result},
    quantities::duration,
};
use askama::Template;
use serde_json::json;
use slidetile::{
    Algorithm, Metric, Partition,
    results::{Format, Row, Sheet, printable},
    units,
};

#[derive(Template)]
#[template(path = "file_report.html")]
struct FilePage<'a> {
    comparison: &'a FileComparison,
    boards: String,
    algorithms: String,
    input: &'a str,
    conclusions: Vec<String>,
    plots: &'a [&'a str],
    command: &'a str,
}

/// `input` names the file of boards, the `plots` are SVG, and `command` repeats the comparison.
pub fn report(
    comparison: &FileComparison,
    input: &str,
    plots: &[&str],
    command: &str,
) -> Result<String> {
    let page = FilePage {
        comparison,
        boards: units::counted(comparison.tasks.len() as u64, "board"),
        algorithms: algorithms(comparison),
        input: &printable(input),
        conclusions: conclusions::on_methods(comparison.ranking()),
        plots,
        command,
    };
    page.render().map_err(Failure::drawing)
}

/// `IDA*`, `A* and IDA*`
fn algorithms(comparison: &FileComparison) -> String {
    let is_used = |algorithm| {
        comparison
            .entries
            .iter()
            .any(|entry| entry.method.algorithm == algorithm)
    };
    let all = [(Algorithm::AStar, "A*"), (Algorithm::IdaStar, "IDA*")];
    let used = all.into_iter().filter(|&(algorithm, _)| is_used(algorithm));
    Vec::from_iter(used.map(|(_, name)| name)).join(" and ")
}

/// `196 MB in 2 files`
fn tables(entry: &MethodResult) -> String {
    if entry.tables == 0 {
        return "none".into();
    }
    let files = units::counted(entry.tables as u64, "file");
    format!("{} in {files}", units::bytes(entry.table_bytes))
}

fn build_time(entry: &MethodResult) -> String {
    match entry.build_time {
        Some(time) => duration(time.as_secs_f64()),
        None if entry.tables == 0 => "none".into(),
        None => "built before".into(),
    }
}

const SUMMARY_COLUMNS: [&str; 15] = [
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
    "median_generated",
    "median_seconds",
    "heuristic",
    "algorithm",
    "weight",
];

/// The boards that were compared, as CSV that needs no flags to be read.
pub fn boards(comparison: &FileComparison) -> String {
    let sheet = Sheet::new(Format::Csv, ["id", "board", "goal", "length"]);
    let mut text = sheet.header();
    for task in &comparison.tasks {
        text += &sheet.line(&json!({
            "id": task.instance.id,
            "board": task.board.to_string(),
            "goal": task.goal.to_string(),
            "length": task.instance.expected_in(Metric::SingleTile),
        }));
    }
    text
}

/// Every run as a row of CSV.
pub fn results(comparison: &FileComparison) -> String {
    let sheet = Row::sheet(Format::Csv);
    let lines: String = comparison.rows().map(|row| row.line(&sheet)).collect();
    sheet.header() + &lines
}

/// A line for each method.
pub fn summary(comparison: &FileComparison, format: Format) -> String {
    let sheet = Sheet::new(format, SUMMARY_COLUMNS);
    let mut text = sheet.header();
    for entry in &comparison.entries {
        let series = &entry.series;
        text += &sheet.line(&json!({
            "partition": entry.method.estimate.partition().map(Partition::name),
            "solved": series.solved(),
            "limited": series.stopped(),
            "mean_length": to_thousandth(series.mean_length().value),
            "mean_estimate": to_thousandth(series.mean_estimate()),
            "mean_generated": series.mean(Measure::Generated).value.round() as u64,
            "mean_seconds": to_microsecond(series.mean(Measure::Time).value),
            "tables": entry.tables,
            "table_bytes": entry.table_bytes,
            "build_seconds": entry.build_time.map(|time| to_thousandth(time.as_secs_f64())),
            "median_generated": series.median(Measure::Generated).value.round() as u64,
            "median_seconds": to_microsecond(series.median(Measure::Time).value),
            "heuristic": entry.method.estimate.heuristic().name(),
            "algorithm": entry.method.algorithm.name(),
            "weight": entry.method.weight,
        }));
    }
    text
}

/// The summary for a terminal.
pub fn screen(comparison: &FileComparison) -> String {
    let ranking = comparison.ranking();
    let row = |entry: &MethodResult| {
        let series = &entry.series;
        [
            series.name.clone(),
            series.solved_of_all(),
            format!(
                "{}{:.2}",
                series.mean_length().sign(),
                series.mean_length().value
            ),
            format!("{:.2}", series.mean_estimate()),
            ranking.marked_mean(series, Measure::Generated),
            ranking.marked_mean(series, Measure::Time),
            units::bytes(entry.table_bytes),
        ]
    };
    let columns = [
        Column::text("method"),
        Column::number("solved"),
        Column::number("length"),
        Column::number("estimate"),
        Column::number("mean nodes"),
        Column::number("mean time"),
        Column::number("tables"),
    ];
    AlignedTable::of_rows(columns, &Vec::from_iter(comparison.entries.iter().map(row)))
}

fn to_thousandth(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
