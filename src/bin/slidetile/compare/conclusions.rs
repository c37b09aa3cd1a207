//! What the runs of a comparison show, as sentences of HTML. None holds a user's text.

use super::{
    experiment::Comparison,
    measure::{Measure, duration},
    series::Series,
};
use slidetile::units;

pub fn conclusions(comparison: &Comparison) -> Vec<String> {
    let mut sentences: Vec<String> = comparison.by_size().map(on_one_size).collect();
    sentences.push(on_limits(comparison));
    sentences.extend(on_lengths(comparison));
    sentences
}

/// By their totals, the least first. Those with a stopped run come after all that have none.
fn ranked(rivals: &[Series], measure: Measure) -> Vec<&Series> {
    let mut ranking: Vec<&Series> = rivals.iter().collect();
    ranking.sort_by(|one, other| {
        let one = one.total(measure);
        let other = other.total(measure);
        let by_limits = one.is_lower_bound.cmp(&other.is_lower_bound);
        by_limits.then(one.value.total_cmp(&other.value))
    });
    ranking
}

fn on_one_size(rivals: &[Series]) -> String {
    let by_nodes = ranked(rivals, Measure::Nodes);
    let leanest = by_nodes[0];
    let size = leanest.size();
    if leanest.stopped() > 0 {
        return format!(
            "On the {size}, every heuristic was stopped on some start, so these runs cannot rank \
             them."
        );
    }

    let fewest = leanest.total(Measure::Nodes).value;
    let mut text = format!(
        "On the {size}, <b>{}</b> expanded the fewest nodes, {} over all starts",
        leanest.heuristic,
        units::grouped(fewest as u64)
    );
    let mut separator = ":";
    for other in &by_nodes[1..] {
        let heuristic = other.heuristic;
        let hedge = if other.stopped() > 0 { "at least " } else { "" };
        let ratio = other.total(Measure::Nodes).value / fewest;
        text += &format!("{separator} {heuristic} {hedge}{ratio:.1} times as many");
        separator = ",";
    }

    let quickest = ranked(rivals, Measure::Time)[0];
    let heuristic = quickest.heuristic;
    let time = duration(quickest.total(Measure::Time).value);
    format!("{text}. The least time was <b>{heuristic}</b>'s, {time} without tables.")
}

fn on_limits(comparison: &Comparison) -> String {
    let experiment = &comparison.experiment;
    let runs = experiment.sizes.len() * experiment.starts;
    let mut clauses = Vec::new();
    for &heuristic in &experiment.heuristics {
        let is_own = |series: &&Series| series.heuristic == heuristic;
        let own = comparison.series.iter().filter(is_own);
        let stopped: usize = own.map(Series::stopped).sum();
        if stopped > 0 {
            clauses.push(format!("{stopped} of {runs} with {heuristic}"));
        }
    }
    if clauses.is_empty() {
        return "No run hit a limit.".into();
    }
    format!("Runs that hit a limit: {}.", clauses.join(", "))
}

/// Admissible heuristics must agree on every length.
fn on_lengths(comparison: &Comparison) -> Option<String> {
    let mut compared = 0;
    let mut agreed = 0;
    for rivals in comparison.by_size() {
        for start in 0..comparison.experiment.starts {
            let length = |series: &Series| Some(series.trials[start].outcome.moves()?.len());
            let lengths: Vec<usize> = rivals.iter().filter_map(length).collect();
            if lengths.len() > 1 {
                compared += 1;
                agreed += usize::from(lengths.iter().all(|&length| length == lengths[0]));
            }
        }
    }
    (compared > 0).then(|| {
        format!(
            "The heuristics gave the same length on {agreed} of the {compared} boards that more \
             than one of them solved."
        )
    })
}
