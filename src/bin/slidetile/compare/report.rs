//! The page of a comparison of heuristics, and its tables for scripts. The page's prose is in
//! `templates/report.html`.

use super::{
    conclusions::{self, SizeContrast},
    experiment::{Comparison, Experiment, HeuristicResult, SizeResult},
    plot::{self, Group},
    series::{Measure, Series, to_microsecond},
};
use crate::{
    aligned::{AlignedTable, Column},
    exit::{Failure, Result},
    quantities::duration,
};
use askama::Template;
use serde::Serialize;
use serde_json::json;
use slidetile::{
    Algorithm, Heuristic,
    results::{Format, Row, Sheet},
    units,
};

/// Up to this many cells, the heuristic `pdb` has tables in files.
const MAX_CELLS_WITH_TABLES: usize = 25;

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    comparison: &'a Comparison,
    algorithm: Algorithm,
    setting: String,
    conclusions: Vec<String>,
    /// The sizes to explain, if the larger was the easier.
    contrast: Option<SizeContrast<'a>>,
    has_large_boards: bool,
    time_plot: &'a str,
    nodes_plot: &'a str,
    command: &'a str,
}

pub fn draw(comparison: &Comparison, measure: Measure) -> Result<String> {
    let mut groups = Vec::new();
    for size in &comparison.by_size {
        groups.push(Group {
            label: size.size.to_string(),
            series: size.ranking().0,
            ranking: size.ranking(),
        });
    }
    let names = Vec::from_iter(groups[0].series.iter().map(|series| series.name.clone()));
    plot::draw(&groups, &names, "heuristic and board size", measure)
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
        comparison,
        algorithm: experiment.options.algorithm,
        setting: setting(experiment),
        conclusions: conclusions::on_heuristics(comparison),
        contrast: SizeContrast::of(comparison).filter(SizeContrast::is_larger_easier),
        has_large_boards: experiment
            .sizes
            .iter()
            .any(|size| size.cells() > MAX_CELLS_WITH_TABLES),
        time_plot,
        nodes_plot,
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

/// The time for a heuristic's tables.
fn preparation(result: &HeuristicResult) -> String {
    match result.heuristic {
        Heuristic::Pdb => duration(result.preparation.as_secs_f64()),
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
struct TrialRecord<'a> {
    #[serde(flatten)]
    row: &'a Row,
    table_seconds: f64,
}

/// Every run as a row of CSV, with the time for its tables.
pub fn results(comparison: &Comparison) -> String {
    let mut columns = Row::sheet(Format::Csv).columns().to_vec();
    columns.push("table_seconds");
    let sheet = Sheet::new(Format::Csv, columns);
    let mut text = sheet.header();
    for (_, result) in comparison.results() {
        for trial in &result.series.trials {
            text += &sheet.line(&TrialRecord {
                row: &trial.row,
                table_seconds: to_microsecond(result.preparation.as_secs_f64()),
            });
        }
    }
    text
}

/// A line for each size and heuristic.
pub fn summary(comparison: &Comparison, format: Format) -> String {
    let sheet = Sheet::new(format, SUMMARY_COLUMNS);
    let mut text = sheet.header();
    for (
        size,
        HeuristicResult {
            series,
            preparation,
            ..
        },
    ) in comparison.results()
    {
        text += &sheet.line(&json!({
            "size": size.size.to_string(),
            "heuristic": series.name,
            "solved": series.solved(),
            "limited": series.stopped(),
            "median_expanded": series.median(Measure::Expanded).value.round() as u64,
            "median_seconds": to_microsecond(series.median(Measure::Time).value),
            "table_seconds": to_microsecond(preparation.as_secs_f64()),
            "mean_expanded": series.mean(Measure::Expanded).value.round() as u64,
            "mean_seconds": to_microsecond(series.mean(Measure::Time).value),
        }));
    }
    text
}

/// The summary for a terminal.
pub fn screen(comparison: &Comparison) -> String {
    let row = |(size, result): (&SizeResult, &HeuristicResult)| {
        let series = &result.series;
        [
            size.size.to_string(),
            series.name.clone(),
            series.solved_of_all(),
            size.ranking().marked_mean(series, Measure::Expanded),
            size.ranking().marked_mean(series, Measure::Time),
            Measure::Time.write(series.median(Measure::Time)),
        ]
    };
    let columns = [
        Column::text("size"),
        Column::text("heuristic"),
        Column::number("solved"),
        Column::number("mean nodes"),
        Column::number("mean time"),
        Column::number("median time"),
    ];
    AlignedTable::of_rows(columns, &Vec::from_iter(comparison.results().map(row)))
}
