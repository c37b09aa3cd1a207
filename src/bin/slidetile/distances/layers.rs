//! Prints each layer of a count as it ends, and the summary once the count is over.

use super::list::{self, ListFile};
use crate::{advice::move_noun, console::Console, exit::Result, flags::MetricFlag};
use serde_json::{Value, json};
use slidetile::{
    Control, Distribution, Event, Goal, GoalSet, Metric,
    results::{Format, Sheet},
    units,
};
use std::sync::{Arc, OnceLock};

pub struct LayerPrinter {
    sheet: Sheet,
    metric: Metric,
    /// The header waits for the first layer, so that a count which is refused prints nothing.
    header: String,
    console: Console,
}

impl LayerPrinter {
    pub fn new(goal: &GoalSet, metric: MetricFlag, format: Format, console: &Console) -> Self {
        let sheet = metric.add_to(Sheet::new(format, ["depth", "states"]));
        let metric = metric.get();
        let size = goal.size();
        let goal = Goal::of(goal);
        let unit = match metric {
            Metric::SingleTile => String::new(),
            other => format!(", in {}s", move_noun(other)),
        };
        let header = match format {
            Format::Text => format!(
                "States of the {size} puzzle by distance from the goal {goal}{unit}\n\
                 depth          states\n"
            ),
            _ => sheet.header(),
        };
        LayerPrinter {
            sheet,
            metric,
            header,
            console: console.clone(),
        }
    }

    /// Runs `count` with a control that prints its layers, and names any `list` as soon as that is
    /// whole. It stops the count if either fails.
    pub fn print_during(
        self,
        list: Option<Arc<ListFile>>,
        count: impl FnOnce(&Control) -> Result<Distribution>,
    ) -> Result<Distribution> {
        let console = self.console.clone();
        let first_failure = Arc::new(OnceLock::new());
        let listener = {
            let first_failure = first_failure.clone();
            let control = console.control();
            move |event: &Event| {
                let named = list.as_ref().map_or(Ok(()), |list| list.notice(event));
                if let Err(failure) = named.and_then(|()| self.show(event)) {
                    first_failure.get_or_init(|| failure);
                    control.cancel();
                }
            }
        };
        let found = count(&console.control().on_event(listener));
        match first_failure.get() {
            Some(failure) => Err(failure.clone()),
            None => found,
        }
    }

    fn show(&self, event: &Event) -> Result<()> {
        self.console.show(event);
        let Event::Layer { depth, states, .. } = *event else {
            return Ok(());
        };
        if depth == 0 {
            self.console.print(&self.header)?;
        }
        let record = json!({ "depth": depth, "states": states, "metric": self.metric.name() });
        self.console.print(&match self.sheet.format() {
            Format::Text => format!("{depth:5} {states:15}\n"),
            _ => self.sheet.line(&record),
        })
    }
}

pub fn print(
    goal: &GoalSet,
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

fn record(goal: &GoalSet, found: &Distribution, metric: MetricFlag) -> Value {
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
pub fn antipode_list(goal: &GoalSet, found: &Distribution) -> String {
    let mut text = list::heading(goal, found.metric, "that are farthest from the goal");
    for (id, board) in (1..).zip(&found.antipodes) {
        list::push_row(&mut text, id, board, last_depth(found));
    }
    text
}
