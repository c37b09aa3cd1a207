//! The report of a comparison. Its conclusions are worked out from the runs.

use super::{
    STYLE,
    compare::{Comparison, Series},
    escape, fill,
    plot::{Measure, duration},
};
use crate::{control::units, heuristic::Heuristic, solver::Algorithm};

const A_STAR: &str = "A* keeps every board that it has seen, and always expands one with the least f = g + h, where g is the \
    moves made and h the heuristic's estimate of the moves left. Ties go to the smaller h. When the goal is taken, no \
    other path can be shorter. A node is <em>expanded</em> when its children are listed. The code is in \
    <code>src/search/astar.rs</code>.";
const IDA_STAR: &str = "IDA* searches depth first, cutting off each path once f = g + h passes a bound, where g is the moves made \
    and h the heuristic's estimate of the moves left. It raises the bound until the goal is inside it, so the first \
    solution is a shortest one. A node is <em>expanded</em> when its children are listed. The code is in \
    <code>src/search/idastar.rs</code> and <code>src/search/tuned/</code>.";

/// What a heuristic does, and its files.
fn description(heuristic: Heuristic) -> (&'static str, &'static [&'static str]) {
    match heuristic {
        Heuristic::Misplaced => (
            "The tiles that are not at home. Each must move at least once.",
            &["simple"],
        ),
        Heuristic::Manhattan => (
            "The rows and columns between each tile and its home. A move takes one tile one step.",
            &["simple"],
        ),
        Heuristic::LinearConflict => (
            "Manhattan distance, plus two for each tile that must step out of its home row or column and back to let \
             others pass. Manhattan distance counts neither step.",
            &["linear_conflict"],
        ),
        Heuristic::Pdb => (
            "The tiles are split into groups, and a table holds the moves that each group's own tiles need. A move \
             belongs to one group, so the values add up. Above 25 cells the groups are 2x2 blocks.",
            &["views", "plane"],
        ),
    }
}

fn at_least((value, is_bound): (f64, bool), measure: Measure) -> String {
    let value = if measure == Measure::Time {
        duration(value)
    } else {
        units::grouped(value.round() as u64)
    };
    if is_bound {
        format!("≥ {value}")
    } else {
        value
    }
}

fn row(series: &Series) -> String {
    let figures = |measure: Measure| {
        let (values, stopped) = (
            series.sorted(measure),
            series.solved() < series.trials.len(),
        );
        let (least, most) = (
            at_least(values[0], measure),
            at_least((values[values.len() - 1].0, stopped), measure),
        );
        format!(
            "<td>{}<td>{least} to {most}",
            at_least(series.median(measure), measure)
        )
    };
    let estimates: usize = series
        .trials
        .iter()
        .filter_map(|trial| trial.outcome.initial_estimate)
        .sum();
    format!(
        "<tr><td>{}<td>{}<td>{} of {}<td>{:.1}{}{}<td>{}\n",
        series.goal.size(),
        series.heuristic.name(),
        series.solved(),
        series.trials.len(),
        estimates as f64 / series.trials.len() as f64,
        figures(Measure::Nodes),
        figures(Measure::Time),
        if series.heuristic == Heuristic::Pdb {
            duration(series.preparation.as_secs_f64())
        } else {
            "none".into()
        },
    )
}

/// Ranks the heuristics of one size by their totals, in which every run counts.
fn conclusion(of_size: &[Series]) -> String {
    let ranking = |measure: Measure| {
        let total = |series: &Series| {
            (
                series
                    .trials
                    .iter()
                    .map(|trial| measure.of(trial))
                    .sum::<f64>(),
                series.solved() < series.trials.len(),
            )
        };
        let mut totals: Vec<_> = of_size
            .iter()
            .map(|series| (series.heuristic.name(), total(series)))
            .collect();
        totals.sort_by(|one, other| (one.1.1.cmp(&other.1.1)).then(one.1.0.total_cmp(&other.1.0)));
        totals
    };
    let (size, nodes, times) = (
        of_size[0].goal.size(),
        ranking(Measure::Nodes),
        ranking(Measure::Time),
    );
    let (best, (fewest, stopped)) = nodes[0];
    if stopped {
        return format!(
            "On the {size}, every heuristic was stopped on some start, so these runs cannot rank them."
        );
    }
    let ratio = |&(name, (total, stopped)): &(&str, (f64, bool))| {
        format!(
            "{name} {}{:.1} times as many",
            if stopped { "at least " } else { "" },
            total / fewest
        )
    };
    let others: Vec<String> = nodes[1..].iter().map(ratio).collect();
    format!(
        "On the {size}, <b>{best}</b> expanded the fewest nodes, {} over all starts{}{}. The least time was <b>{}</b>'s, {} without tables.",
        units::grouped(fewest as u64),
        if others.is_empty() { "" } else { ": " },
        others.join(", "),
        times[0].0,
        duration(times[0].1.0),
    )
}

fn conclusions(comparison: &Comparison) -> Vec<String> {
    let by_size = || {
        comparison
            .series
            .chunks(comparison.experiment.heuristics.len())
    };
    let mut found: Vec<String> = by_size().map(conclusion).collect();
    let stopped = |&heuristic: &Heuristic| {
        let runs = comparison
            .series
            .iter()
            .filter(|series| series.heuristic == heuristic)
            .flat_map(|series| &series.trials);
        let count = runs.clone().filter(|trial| !trial.is_solved()).count();
        (count > 0).then(|| format!("{count} of {} with {}", runs.count(), heuristic.name()))
    };
    let stopped: Vec<String> = comparison
        .experiment
        .heuristics
        .iter()
        .filter_map(stopped)
        .collect();
    found.push(if stopped.is_empty() {
        "No run hit a limit.".into()
    } else {
        format!("Runs that hit a limit: {}.", stopped.join(", "))
    });
    let agree = |of_size: &[Series], start: usize| {
        let lengths: Vec<usize> = of_size
            .iter()
            .filter_map(|series| series.trials[start].outcome.moves())
            .map(<[_]>::len)
            .collect();
        (lengths.len() > 1).then(|| lengths.iter().all(|&length| length == lengths[0]))
    };
    let compared: Vec<bool> = by_size()
        .flat_map(|of_size| {
            (0..comparison.experiment.starts).filter_map(move |start| agree(of_size, start))
        })
        .collect();
    if !compared.is_empty() {
        let (same, all) = (
            compared.iter().filter(|&&same| same).count(),
            compared.len(),
        );
        found.push(format!(
            "The heuristics gave the same length on {same} of the {all} boards that more than one of them solved."
        ));
    }
    found
}

pub(super) fn report(comparison: &Comparison, time_plot: &str, nodes_plot: &str) -> String {
    let (experiment, options) = (&comparison.experiment, &comparison.experiment.options);
    let (algorithm, explanation) = if options.algorithm == Algorithm::IdaStar {
        ("IDA*", IDA_STAR)
    } else {
        ("A*", A_STAR)
    };
    let mut setting = format!(
        "{} for each size, made by {} to {} random moves from the goal ({}) with seed {}, and solved with each heuristic in turn.",
        units::counted(experiment.starts as u64, "start"),
        experiment.walk.start(),
        experiment.walk.end(),
        experiment.goal,
        experiment.seed,
    );
    setting.extend(
        options
            .node_limit
            .map(|nodes| format!(" A run stops at {} nodes generated.", units::grouped(nodes))),
    );
    setting.extend(
        options
            .time_limit
            .map(|time| format!(" A run stops after {}.", duration(time.as_secs_f64()))),
    );
    let heuristic_row = |&heuristic: &Heuristic| {
        let (text, files) = description(heuristic);
        let files: Vec<String> = files
            .iter()
            .map(|file| format!("<code>src/heuristic/{file}.rs</code>"))
            .collect();
        format!(
            "<tr><td>{}<td>{text}<td>{}\n",
            heuristic.name(),
            files.join("<br>")
        )
    };
    let values = [
        ("algorithm", algorithm),
        ("explanation", explanation),
        ("style", STYLE),
        ("setting", &escape(&setting)),
        (
            "conclusions",
            &conclusions(comparison)
                .iter()
                .map(|text| format!("<li>{text}\n"))
                .collect::<String>(),
        ),
        ("time", time_plot),
        ("nodes", nodes_plot),
        (
            "rows",
            &comparison.series.iter().map(row).collect::<String>(),
        ),
        (
            "heuristics",
            &experiment
                .heuristics
                .iter()
                .map(heuristic_row)
                .collect::<String>(),
        ),
        ("command", &escape(&experiment.command)),
    ];
    fill(include_str!("report.html"), &values)
}
