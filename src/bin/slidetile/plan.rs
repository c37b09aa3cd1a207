//! `solve --plan` and `batch --plan`: a line for each board and coming bound.

use crate::{
    advice::explain,
    aligned::{AlignedTable, Column},
    console::Console,
    exit::Result,
    quantities::{duration, short, to_digits},
};
use serde::Serialize;
use slidetile::{
    Error, ErrorKind, Forecast, Instance, Solver,
    error::Detail,
    results::{Format, Sheet},
};

const COLUMNS: [&str; 5] = ["id", "bound", "nodes", "seconds", "error"];
/// A forecast has no more digits that mean anything.
const SECONDS_DIGITS: usize = 3;
const ID_WIDTH: usize = 5;
const TIME_WIDTH: usize = 11;

#[derive(Default, Serialize)]
struct PlanLine<'a> {
    id: &'a str,
    bound: Option<usize>,
    nodes: Option<u64>,
    seconds: Option<f64>,
    error: Option<String>,
}

impl PlanLine<'_> {
    /// Its cells on a terminal. Its board's bounds so far take `total_seconds`.
    fn cells(&self, total_seconds: f64) -> Vec<String> {
        let id = self.id.into();
        let (Some(bound), Some(nodes), Some(seconds)) = (self.bound, self.nodes, self.seconds)
        else {
            return vec![id, self.error.clone().unwrap_or_default()];
        };
        let nodes = short(nodes as f64);
        vec![
            id,
            bound.to_string(),
            nodes,
            duration(seconds),
            duration(total_seconds),
        ]
    }
}

pub struct Planner<'a> {
    solver: &'a Solver,
    console: &'a Console,
    sheet: Sheet,
    /// The table for a terminal, in place of the sheet.
    screen: Option<AlignedTable>,
    has_header: bool,
}

impl<'a> Planner<'a> {
    pub fn new(solver: &'a Solver, format: Format, console: &'a Console) -> Self {
        let columns = [
            Column::text("id").at_least(ID_WIDTH),
            Column::number("bound"),
            Column::number("nodes"),
            Column::number("time").at_least(TIME_WIDTH),
            Column::number("total time").at_least(TIME_WIDTH),
        ];
        Planner {
            screen: console
                .screen_width(format)
                .map(|_| AlignedTable::new(columns)),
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
            seconds: Some(to_digits(forecast.time.as_secs_f64(), SECONDS_DIGITS)),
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
            let header = self.screen.as_ref().map(AlignedTable::header);
            self.console
                .print(&header.unwrap_or_else(|| self.sheet.header()))?;
        }
        let mut total_seconds = 0.0;
        for line in &lines {
            total_seconds += line.seconds.unwrap_or(0.0);
            self.console.print(&match &self.screen {
                Some(table) => table.line(line.cells(total_seconds)),
                None => self.sheet.line(line),
            })?;
        }
        Ok(planned.err())
    }
}

/// Whether another board might not have the fault.
fn is_of_board(fault: &Error) -> bool {
    fault.kind() == ErrorKind::Input && !matches!(fault.detail(), Detail::SingleTileOnly { .. })
}

/// Whether the fault is only that the board cannot reach the goal.
pub fn is_unsolvable(fault: &Error) -> bool {
    matches!(fault.detail(), Detail::Unsolvable { .. })
}
