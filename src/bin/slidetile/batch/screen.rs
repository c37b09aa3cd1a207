//! A batch's rows on a terminal: the fields that people look for, a line for each board.

use crate::{
    advice::amount_in_brief,
    aligned::{AlignedTable, Column, cell},
    console::Console,
    quantities::{duration, short},
};
use slidetile::{
    Cost, Options,
    batch::Output,
    results::{Row, RowStatus},
};
use std::{
    borrow::Cow,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

const ID_WIDTH: usize = 5;
const TIME_WIDTH: usize = 7;
const BEST_MOVES_WIDTH: usize = 8;
/// The cost comes after the id and the length.
const COST_COLUMN: usize = 2;
const COST_WIDTH: usize = 7;

pub struct BatchScreen {
    table: AlignedTable,
    width: usize,
    has_best_moves: bool,
    has_costs: bool,
    has_cut_moves: AtomicBool,
}

impl BatchScreen {
    pub fn new(options: &Options, width: usize) -> BatchScreen {
        let mut columns = vec![
            Column::text("id").at_least(ID_WIDTH),
            Column::number("length"),
            Column::text("optimal"),
            Column::number("nodes"),
            Column::number("time").at_least(TIME_WIDTH),
        ];
        let has_costs = options.cost != Cost::Unit;
        if has_costs {
            columns.insert(COST_COLUMN, Column::number("cost").at_least(COST_WIDTH));
        }
        columns.extend(
            options
                .best_moves
                .then(|| Column::text("best").at_least(BEST_MOVES_WIDTH)),
        );
        columns.push(Column::text("moves"));
        BatchScreen {
            table: AlignedTable::new(columns),
            width,
            has_best_moves: options.best_moves,
            has_costs,
            has_cut_moves: AtomicBool::new(false),
        }
    }

    pub fn output<'a>(&'a self, console: &'a Console) -> Output<'a> {
        Output::stream_with(console, self.table.header(), |row| self.line(row))
    }

    /// Says where the whole solutions are, if it could not show them.
    pub fn finish(&self, console: &Console) {
        if self.has_cut_moves.load(Relaxed) {
            console.notice("moves are cut to fit; --format csv prints every field in full");
        }
    }

    fn line(&self, row: &Row) -> String {
        let mut cells = vec![
            row.id.clone(),
            cell(row.length),
            cell(row.length.map(|_| if row.optimal { "yes" } else { "no" })),
            cell(row.generated.map(|nodes| short(nodes as f64))),
            cell(row.seconds.map(duration)),
        ];
        if self.has_costs {
            cells.insert(COST_COLUMN, cell(row.cost.map(amount_in_brief)));
        }
        cells.extend(self.has_best_moves.then(|| cell(row.best_moves.as_ref())));
        let moves = match &row.solutions {
            Some(solutions) => format!("({}) {}", solutions.len(), solutions.join(" ")),
            None => cell(row.moves.as_ref()),
        };
        let shown = self.table.cut_to_fit(&moves, self.width);
        self.has_cut_moves
            .fetch_or(matches!(shown, Cow::Owned(_)), Relaxed);
        cells.push(if row.moves.is_some() {
            shown.into()
        } else {
            row.status.to_string()
        });
        let line = self.table.line(cells);
        match &row.error {
            Some(error) if row.status != RowStatus::Invalid => line + &self.table.line(["", error]),
            // The progress has named the fault of an invalid row already.
            _ => line,
        }
    }
}
