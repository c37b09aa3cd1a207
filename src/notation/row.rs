//! A result as scripts see it.

use super::{Format, Table};
use crate::puzzle::Goal;
use serde::{Deserialize, Serialize};

/// How a board ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum RowStatus {
    Solved,
    Unsolvable,
    Limit,
    #[default]
    Invalid,
}

/// A pass of IDA*.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// Its bound.
    pub bound: usize,
    /// Its nodes.
    pub generated: u64,
}

/// One result. `docs/results.md` defines the fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Row {
    pub id: String,
    pub board: Option<String>,
    pub goal: Option<String>,
    pub size: Option<String>,
    pub status: RowStatus,
    pub error: Option<String>,
    pub length: Option<usize>,
    pub moves: Option<String>,
    pub notation: String,
    pub optimal: bool,
    pub lower_bound: Option<usize>,
    pub expected: Option<usize>,
    pub algorithm: Option<String>,
    pub heuristic: Option<String>,
    pub partition: Option<String>,
    pub initial_estimate: Option<usize>,
    pub generated: Option<u64>,
    pub expanded: Option<u64>,
    pub seconds: Option<f64>,
    pub solutions: Option<Vec<String>>,
    pub iterations: Option<Vec<Pass>>,
    pub weight: f64,
    pub position: u64,
    pub version: u32,
    /// The goal by name where it has one, for text.
    pub goal_name: Option<String>,
}

/// New columns only ever go at the end.
const COLUMNS: [&str; 24] = [
    "id",
    "board",
    "goal",
    "size",
    "status",
    "error",
    "length",
    "moves",
    "notation",
    "optimal",
    "lower_bound",
    "expected",
    "algorithm",
    "heuristic",
    "partition",
    "initial_estimate",
    "generated",
    "expanded",
    "seconds",
    "solutions",
    "iterations",
    "weight",
    "position",
    "version",
];

/// What people look for comes first.
const TEXT_COLUMNS: [&str; 18] = [
    "id",
    "status",
    "length",
    "optimal",
    "moves",
    "notation",
    "size",
    "goal",
    "board",
    "lower_bound",
    "expected",
    "algorithm",
    "heuristic",
    "weight",
    "position",
    "version",
    "solutions",
    "error",
];

impl Row {
    /// The version of the result format.
    pub const VERSION: u32 = 1;

    /// The table that rows are written in.
    pub fn table(format: Format) -> Table {
        Table {
            format,
            columns: if format == Format::Text {
                TEXT_COLUMNS.into()
            } else {
                COLUMNS.into()
            },
        }
    }

    /// The row as a line of `table`.
    pub fn line(mut self, table: &Table) -> String {
        if table.format == Format::Text {
            self.goal = self.goal_name.take();
        }
        table.line(serde_json::to_value(self).unwrap_or_default())
    }

    pub(crate) fn set_boards(&mut self, board: &crate::puzzle::Board, goal: &crate::puzzle::Board) {
        (self.board, self.goal) = (Some(board.to_string()), Some(goal.to_string()));
        (self.size, self.goal_name) = (
            Some(board.size().to_string()),
            Some(Goal::of(goal).to_string()),
        );
    }

    /// How the answer contradicts the length that the input gave, if it does.
    pub fn contradiction(&self) -> Option<String> {
        let expected = self.expected?;
        let found = match (self.status, self.length, self.lower_bound) {
            (RowStatus::Unsolvable, ..) => "the board is unsolvable".into(),
            (_, Some(length), _)
                if length < expected
                    || length % 2 != expected % 2
                    || self.optimal && length > expected =>
            {
                format!("found {length}")
            }
            (.., Some(bound)) if bound > expected => format!("at least {bound} are needed"),
            _ => return None,
        };
        Some(format!("expected {expected} moves, but {found}"))
    }
}
