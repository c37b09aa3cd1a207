//! `solve --plan` and `batch --plan`: a line for each board and coming bound.

use crate::{advice::explain, console::Console, exit::Result};
use serde::Serialize;
use slidetile::{
    Error, ErrorKind, Forecast, Instance, Solver,
    error::Detail,
    results::{Format, Sheet},
};

const COLUMNS: [&str; 5] = ["id", "bound", "nodes", "seconds", "error"];
/// A forecast has no more digits that mean anything.
const SECONDS_DIGITS: usize = 3;

#[derive(Default, Serialize)]
struct PlanLine<'a> {
    id: &'a str,
    bound: Option<usize>,
    nodes: Option<u64>,
    seconds: Option<f64>,
    error: Option<String>,
}

pub struct Planner<'a> {
    solver: &'a Solver,
    console: &'a Console,
    sheet: Sheet,
    has_header: bool,
}

impl<'a> Planner<'a> {
    pub fn new(solver: &'a Solver, format: Format, console: &'a Console) -> Self {
        Planner {
            solver,
            console,
            sheet: Sheet::new(format, COLUMNS),
            has_header: false,
        }
    }

    /// Prints a board's lines. If the board is at fault, its one line says so, and the fault is
    /// returned.
    pub fn print(&mut self, instance: &Instance) -> Result<Option<Error>> {
        let control = self.console.control();
        let boards = instance.boards.as_ref().map_err(Error::clone);
        let planned = boards.and_then(|(board, goal)| self.solver.forecast(board, goal, &control));
        let blank = || PlanLine {
            id: &instance.id,
            ..PlanLine::default()
        };
        let line = |forecast: &Forecast| PlanLine {
            bound: Some(forecast.bound),
            nodes: Some(forecast.nodes),
            seconds: Some(rounded(forecast.time.as_secs_f64())),
            ..blank()
        };
        let lines = match &planned {
            Ok(bounds) => bounds.iter().map(line).collect(),
            Err(fault) if is_of_board(fault) => vec![PlanLine {
                error: Some(explain(fault)),
                ..blank()
            }],
            Err(error) => return Err(error.clone().into()),
        };
        if !std::mem::replace(&mut self.has_header, true) {
            self.console.print(&self.sheet.header())?;
        }
        for line in &lines {
            self.console.print(&self.sheet.line(line))?;
        }
        Ok(planned.err())
    }
}

fn rounded(seconds: f64) -> f64 {
    let digits = format!("{seconds:.*e}", SECONDS_DIGITS - 1);
    digits.parse().unwrap_or(seconds)
}

/// Whether another board might not have the fault.
fn is_of_board(fault: &Error) -> bool {
    fault.kind() == ErrorKind::Input && !matches!(fault.detail(), Detail::SingleTileOnly { .. })
}

/// Whether the fault is only that the board cannot reach the goal.
pub fn is_unsolvable(fault: &Error) -> bool {
    matches!(fault.detail(), Detail::Unsolvable { .. })
}
