//! The report of a comparison. Its prose is in `templates/report.html`.

use super::{
    conclusions::conclusions,
    experiment::{Comparison, Experiment},
    measure::{Measure, duration},
    series::Series,
};
use crate::exit::{Failure, Result};
use askama::Template;
use slidetile::{Algorithm, Heuristic, units};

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
