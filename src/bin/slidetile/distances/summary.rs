//! The summary of a count once it is over.

use super::list;
use crate::{console::Console, exit::Result, flags::MetricFlag};
use serde_json::{Value, json};
use slidetile::{Board, Distribution, results::Format, units};

pub fn print(
    goal: &Board,
    found: &Distribution,
    metric: MetricFlag,
    format: Format,
    console: &Console,
) -> Result<()> {
    match format {
        Format::Text => console.print(&(in_words(found).join("\n") + "\n"))?,
        Format::Json => console.print(&format!("{}\n", record(goal, found, metric)))?,
        // A line of other columns would spoil the table of layers.
        _ => console.notice(&in_words(found).join("; ")),
    }
    Ok(())
}

/// The depth of the last layer that was counted.
pub fn last_depth(found: &Distribution) -> usize {
    found.layers.len() - 1
}

fn in_words(found: &Distribution) -> Vec<String> {
    let total = units::grouped(found.total());
    let mut lines = match found.radius().zip(found.mean()) {
        Some((radius, mean)) => vec![
            format!("Total: {total} states"),
            format!("Radius: {radius}"),
            format!("Mean: {mean:.4}"),
        ],
        None => vec![format!(
            "Total: {total} states within {} moves; deeper layers were not counted",
            last_depth(found)
        )],
    };
    let (depth, states) = found.widest();
    let states = units::grouped(states);
    lines.push(format!("Widest layer: {states} states, at depth {depth}"));
    lines
}

fn record(goal: &Board, found: &Distribution, metric: MetricFlag) -> Value {
    let (widest_depth, widest_states) = found.widest();
    let mut record = json!({
        "size": goal.size().to_string(),
        "goal": goal.to_string(),
        "complete": found.complete,
        "total": found.total(),
        "radius": found.radius(),
        "mean": found.mean(),
        "widest_depth": widest_depth,
        "widest_states": widest_states,
        "layers": found.layers,
    });
    if let Some(name) = metric.name() {
        record[MetricFlag::FIELD] = name.into();
    }
    record
}

/// The farthest boards, as a file that `batch` reads.
pub fn antipode_list(goal: &Board, found: &Distribution) -> String {
    let mut text = list::heading(goal, found.metric, "that are farthest from the goal");
    for (id, board) in (1..).zip(&found.antipodes) {
        list::push_row(&mut text, id, board, last_depth(found));
    }
    text
}
