//! The page of a comparison of heuristics, and its tables for scripts. The page's prose is in
//! `templates/report.html`.

use super::{
    conclusions::conclusions,
    experiment::{Comparison, Experiment, Series},
    measure::{Measure, Runs, duration, to_microsecond},
};
use crate::{
    advice::advising_style,
    exit::{Failure, Result},
};
use askama::Template;
use serde::Serialize;
use serde_json::json;
use slidetile::{
    Algorithm, Heuristic, Instance,
    results::{Format, Row, Sheet},
    units,
};

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    algorithm: Algorithm,
    setting: String,
    conclusions: Vec<String>,
    time_plot: &'a str,
    nodes_plot: &'a str,
    series: &'a [Series],
    heuristics: &'a [Heuristic],
    command: &'a str,
}

/// The plots are SVG, and `command` repeats the experiment.
pub fn report(
    comparison: &Comparison,
    time_plot: &str,
    nodes_plot: &str,
    command: &str,
) -> Result<String> {
    let experiment = &comparison.experiment;
    let page = ReportPage {
        algorithm: experiment.options.algorithm,
        setting: setting(experiment),
        conclusions: conclusions(comparison),
        time_plot,
        nodes_plot,
        series: &comparison.series,
        heuristics: &experiment.heuristics,
        command,
    };
    page.render().map_err(Failure::drawing)
}

fn setting(experiment: &Experiment) -> String {
    let Experiment { goal, seed, .. } = experiment;
    let starts = units::counted(experiment.starts as u64, "start");
    let (shortest, longest) = experiment.walk.clone().into_inner();
    let mut text = format!(
        "{starts} for each size, made by {shortest} to {longest} random moves from the goal \
         ({goal}) with seed {seed}, and solved with each heuristic in turn."
    );
    if let Some(nodes) = experiment.options.node_limit {
        let nodes = units::grouped(nodes);
        text += &format!(" A run stops at {nodes} nodes generated.");
    }
    if let Some(time) = experiment.options.time_limit {
        text += &format!(" A run stops after {}.", duration(time.as_secs_f64()));
    }
    text
}

/// The time for a series's tables.
fn preparation(series: &Series) -> String {
    match series.heuristic {
        Heuristic::Pdb => duration(series.preparation.as_secs_f64()),
        _ => "none".into(),
    }
}

fn mean_length(series: &Series) -> String {
    let length = series.mean_length();
    format!("{}{:.1}", length.sign(), length.value)
}

fn algorithm_name(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::IdaStar => "IDA*",
        _ => "A*",
    }
}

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
