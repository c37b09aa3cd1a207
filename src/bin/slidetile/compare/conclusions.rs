//! The conclusions of a comparison, as sentences of HTML. None holds a user's text.

use super::{
    experiment::{Comparison, Series},
    measure::{Measure, Runs},
};

pub fn conclusions(comparison: &Comparison) -> Vec<String> {
    let mut sentences: Vec<String> = comparison.by_size().map(on_one_size).collect();
    sentences.extend(on_sizes(comparison));
    sentences.push(on_limits(comparison));
    sentences.extend(on_lengths(comparison));
    sentences
}

/// Sorts series by their averages, the least first. Series with a stopped run come after all that
/// have none.
fn ranked(same_size: &[Series], measure: Measure) -> Vec<&Series> {
    let mut ranking: Vec<&Series> = same_size.iter().collect();
    ranking.sort_by(|one, other| {
        let one = one.mean(measure);
        let other = other.mean(measure);
        let by_limits = one.is_lower_bound.cmp(&other.is_lower_bound);
        by_limits.then(one.value.total_cmp(&other.value))
    });
    ranking
}

fn on_one_size(same_size: &[Series]) -> String {
    let by_nodes = ranked(same_size, Measure::Nodes);
    let best = by_nodes[0];
    let size = best.size();
    if best.stopped() > 0 {
        return format!(
            "On the {size}, every heuristic was stopped on some start, so these runs cannot rank \
             them."
        );
    }

    // Ratios are of the figures as the table rounds them.
    let fewest = best.mean(Measure::Nodes).value.round();
    let mut text = format!(
        "On the {size}, <b>{}</b> expanded the fewest nodes, {} on average",
        best.heuristic,
        Measure::Nodes.write(best.mean(Measure::Nodes))
    );
    let mut separator = ":";
    for other in &by_nodes[1..] {
        let heuristic = other.heuristic;
        let qualifier = if other.stopped() > 0 { "at least " } else { "" };
        let ratio = other.mean(Measure::Nodes).value.round() / fewest;
        text += &format!("{separator} {heuristic} {qualifier}{ratio:.1} times as many");
        separator = ",";
    }

    let quickest = ranked(same_size, Measure::Time)[0];
    let heuristic = quickest.heuristic;
    let time = Measure::Time.write(quickest.mean(Measure::Time));
    format!("{text}. The least average time was <b>{heuristic}</b>'s, {time} without tables.")
}

/// Sets the smallest board beside the largest, under the heuristic that is best on the smallest.
fn on_sizes(comparison: &Comparison) -> Option<String> {
    let cells = |same_size: &&[Series]| same_size[0].size().cells();
    let smallest = comparison.by_size().min_by_key(cells)?;
    let largest = comparison.by_size().max_by_key(cells)?;
    let small = ranked(smallest, Measure::Nodes)[0];
    let large = largest
        .iter()
        .find(|series| series.heuristic == small.heuristic)?;
    if cells(&smallest) == cells(&largest) || small.stopped() + large.stopped() > 0 {
        return None;
    }
    // One unlucky start can outweigh all the others in an average.
    let nodes = |series: &Series| series.median(Measure::Nodes);
    let verdict = if nodes(large).value < nodes(small).value {
        "easier"
    } else {
        "no easier"
    };
    let figures = |series: &Series| {
        format!(
            "on the {} its estimate averaged {:.1} of {:.1} moves, and it expanded a median of \
             {} nodes",
            series.size(),
            series.mean_estimate(),
            series.mean_length().value,
            Measure::Nodes.write(nodes(series))
        )
    };
    Some(format!(
        "A typical start was {verdict} on the larger board, for {}: {}; {}.",
        small.heuristic,
        figures(small),
        figures(large)
    ))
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
    for same_size in comparison.by_size() {
        for start in 0..comparison.experiment.starts {
            let length = |series: &Series| {
                let outcome = &series.trials[start].outcome;
                outcome.length().filter(|_| outcome.optimal)
            };
            let lengths: Vec<usize> = same_size.iter().filter_map(length).collect();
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
