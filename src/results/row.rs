//! One result.

use super::sheet::{FieldValue, Format, Sheet};
use crate::{
    choice,
    error::{Error, Result},
    puzzle::{Amount, Cost, Goal, Metric},
};
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// How a row's board ended.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum RowStatus {
    /// There is a solution, and it has been replayed.
    Solved,
    /// No moves lead to the goal.
    Unsolvable,
    /// A limit on time, nodes or memory came first. The row may still have the best solution so
    /// far.
    Limit,
    /// The record could not be read, or the options do not fit its board.
    #[default]
    Invalid,
}

impl RowStatus {
    /// Every status.
    pub const ALL: &[RowStatus] = &[Self::Solved, Self::Unsolvable, Self::Limit, Self::Invalid];

    /// The name in results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for RowStatus {
    type Err = Error;

    fn from_str(text: &str) -> Result<RowStatus> {
        choice::parse("status", RowStatus::ALL, text)
    }
}

/// A pass of IDA\*, as a row holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RowIteration {
    /// The iteration's bound.
    pub bound: Amount,
    /// The nodes that it generated.
    pub generated: u64,
}

/// One result, with the fields that files hold. A [`RowStyle`](crate::batch::RowStyle) makes one
/// from an outcome, and serde reads one from a line of JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The instance's own name or number, or else its position.
    pub id: String,
    /// The board, with `/` between rows.
    pub board: Option<String>,
    /// The goal, with `/` between rows.
    pub goal: Option<String>,
    /// The board's size.
    pub size: Option<String>,
    /// How the search ended.
    pub status: RowStatus,
    /// The reason why the board was not solved, if it was not.
    pub error: Option<String>,
    /// The solution's moves, counted in the [`metric`](Self::metric).
    pub length: Option<usize>,
    /// The solution.
    pub moves: Option<String>,
    /// The name of the [`MoveStyle`](crate::MoveStyle) that it is in.
    pub notation: String,
    /// Whether it is proven shortest, or with tile costs cheapest.
    pub optimal: bool,
    /// No solution is shorter, or with tile costs cheaper.
    pub lower_bound: Option<Amount>,
    /// The optimal length or cost that the input gave.
    pub expected: Option<Amount>,
    /// The name of the search that gave the answer.
    pub algorithm: Option<String>,
    /// The name of the search's heuristic.
    pub heuristic: Option<String>,
    /// The name of the search's partition.
    pub partition: Option<String>,
    /// The heuristic's value for the start.
    pub initial_estimate: Option<Amount>,
    /// Children made after move pruning.
    pub generated: Option<u64>,
    /// Nodes whose children were listed.
    pub expanded: Option<u64>,
    /// The time searched, to a microsecond.
    pub seconds: Option<f64>,
    /// Every optimal solution, if they were asked for.
    pub solutions: Option<Vec<String>>,
    /// The passes of IDA\*.
    pub iterations: Option<Vec<RowIteration>>,
    /// The factor on the estimate.
    pub weight: f64,
    /// The record's place in the input, from 1.
    pub position: u64,
    /// The version of the format of results.
    pub version: u32,
    /// The goal by name where it has one. Text shows this in place of `goal`.
    pub goal_name: Option<String>,
    /// Every first move that starts an optimal solution, if they were asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_moves: Option<String>,
    /// The name of the [`Metric`] that its lengths are in. Without one, they are in single-tile
    /// moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metric: Option<String>,
    /// The solution's cost, if the row names its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Amount>,
    /// The name of the [`Cost`] of moving a tile. Without one, every move costs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_kind: Option<String>,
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

/// These columns follow the others, where they are asked for.
pub(super) const BEST_MOVES: &str = "best_moves";
pub(crate) const METRIC: &str = "metric";
pub(crate) const COST: &str = "cost";
pub(crate) const COST_KIND: &str = "cost_kind";

/// An inverse cost that an input gives may be rounded, and so be this far from the truth.
const INVERSE_TOLERANCE: f64 = 1e-4;

/// The columns that people look for come first.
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
    pub(crate) const VERSION: u32 = 1;

    /// The sheet that rows are written in.
    pub fn sheet(format: Format) -> Sheet {
        match format {
            Format::Text => Sheet::new(format, TEXT_COLUMNS),
            Format::Json | Format::Csv => Sheet::new(format, COLUMNS),
        }
    }

    /// The sheet of rows with the column `best_moves` after the others.
    pub fn sheet_with_best_moves(format: Format) -> Sheet {
        Row::sheet(format).with(BEST_MOVES)
    }

    /// The row as a line of `sheet`.
    pub fn line(&self, sheet: &Sheet) -> String {
        sheet.line_of_fields(|name| self.field(name, sheet))
    }

    fn field(&self, name: &str, sheet: &Sheet) -> FieldValue<'_> {
        match name {
            "id" => FieldValue::Text(&self.id),
            "board" => FieldValue::text(self.board.as_deref()),
            "goal" => FieldValue::text(self.goal_in(sheet)),
            "size" => FieldValue::text(self.size.as_deref()),
            "status" => FieldValue::Text(self.status.name()),
            "error" => FieldValue::text(self.error.as_deref()),
            "length" => FieldValue::of(self.length),
            "moves" => FieldValue::text(self.moves.as_deref()),
            "notation" => FieldValue::Text(&self.notation),
            "optimal" => FieldValue::of(self.optimal),
            "lower_bound" => FieldValue::of(self.lower_bound),
            "expected" => FieldValue::of(self.expected),
            "algorithm" => FieldValue::text(self.algorithm.as_deref()),
            "heuristic" => FieldValue::text(self.heuristic.as_deref()),
            "partition" => FieldValue::text(self.partition.as_deref()),
            "initial_estimate" => FieldValue::of(self.initial_estimate),
            "generated" => FieldValue::of(self.generated),
            "expanded" => FieldValue::of(self.expanded),
            "seconds" => FieldValue::of(self.seconds),
            "solutions" => FieldValue::of(&self.solutions),
            "iterations" => FieldValue::of(&self.iterations),
            "weight" => FieldValue::of(self.weight),
            "position" => FieldValue::of(self.position),
            "version" => FieldValue::of(self.version),
            "goal_name" => FieldValue::text(self.goal_name.as_deref()),
            BEST_MOVES => FieldValue::text(self.best_moves.as_deref()),
            METRIC => FieldValue::text(self.metric.as_deref()),
            COST => FieldValue::of(self.cost),
            COST_KIND => FieldValue::text(self.cost_kind.as_deref()),
            _ => FieldValue::text(None),
        }
    }

    /// The goal as `sheet` shows it.
    pub(super) fn goal_in(&self, sheet: &Sheet) -> Option<&str> {
        let name = self.goal_name.as_deref();
        name.filter(|_| sheet.format() == Format::Text)
            .or(self.goal.as_deref())
    }

    /// The quantity that the search minimised: the solution's cost if the row has one, and otherwise its length.
    pub fn measure(&self) -> Option<Amount> {
        self.cost.or(self.length.map(Amount::from))
    }

    /// How the answer contradicts the length or the cost that the input gave, if it does.
    pub fn contradiction(&self) -> Option<String> {
        let expected = self.expected?;
        let kind = self.cost_kind.as_deref().and_then(|name| name.parse().ok());
        let kind: Cost = kind.unwrap_or_default();
        let tolerance = if kind == Cost::Inverse {
            INVERSE_TOLERANCE
        } else {
            0.0
        };
        let exceeds = |one: Amount, other| one.saturating_sub(other).to_f64() > tolerance;
        // All solutions of a board have one parity, in single-tile moves to a whole goal.
        let is_whole = |goal: &String| matches!(goal.parse(), Ok(Goal::Board(_)));
        let has_parity = || {
            let is_single_tile = self.metric.as_deref() != Some(Metric::MultiTile.name());
            kind == Cost::Unit && is_single_tile && self.goal.iter().all(is_whole)
        };
        let is_impossible = |&found: &Amount| {
            let is_odd = (found + expected).whole().is_some_and(|sum| sum % 2 == 1);
            exceeds(expected, found)
                || (self.optimal && exceeds(found, expected))
                || (is_odd && has_parity())
        };
        let found = if self.status == RowStatus::Unsolvable {
            "the board is unsolvable".into()
        } else if let Some(found) = self.measure().filter(is_impossible) {
            format!("found {found}")
        } else {
            let bound = self.lower_bound.filter(|&bound| exceeds(bound, expected))?;
            format!("at least {bound} are needed")
        };
        Some(match kind {
            Cost::Unit => format!("expected {expected} moves, but {found}"),
            _ => format!("expected a cost of {expected}, but {found}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_written_as_serde_sees_it() {
        let row: Row = serde_json::from_value(serde_json::json!({
            "id": "=a,\"b\"", "board": "1 2/0 3", "goal": "1 2/3 0", "size": "2x2",
            "status": "limit", "error": "two\nlines", "length": 1, "moves": "R",
            "notation": "blank", "optimal": true, "lower_bound": 2, "expected": 3,
            "algorithm": "idastar", "heuristic": "pdb", "partition": "own", "initial_estimate": 4,
            "generated": 5, "expanded": 6, "seconds": 0.000007, "solutions": ["R", "L"],
            "iterations": [{ "bound": 8, "generated": 9 }], "weight": 1.5, "position": 10,
            "version": 11, "goal_name": "last", "best_moves": "UL", "metric": "mtm",
            "cost": 12.5, "cost_kind": "inverse",
        }))
        .unwrap();
        for format in [Format::Json, Format::Csv] {
            let sheet = Sheet::new(
                format,
                COLUMNS.into_iter().chain([
                    "goal_name",
                    BEST_MOVES,
                    METRIC,
                    COST,
                    COST_KIND,
                    "other",
                ]),
            );
            assert_eq!(row.line(&sheet), sheet.line(&row));
            assert_eq!(Row::default().line(&sheet), sheet.line(&Row::default()));
        }
    }
}
