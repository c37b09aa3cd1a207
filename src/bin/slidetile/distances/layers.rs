//! Prints each layer of a count as it ends.

use super::list::ListFile;
use crate::{console::Console, exit::Result, flags::MetricFlag, metric::move_noun};
use serde_json::json;
use slidetile::{
    Board, Control, Distribution, Event, Goal, Metric,
    results::{Format, Sheet},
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
    pub fn new(goal: &Board, metric: MetricFlag, format: Format, console: &Console) -> Self {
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
