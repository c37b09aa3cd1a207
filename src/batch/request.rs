//! Turns an instance into its row.

use crate::{
    control::Control,
    error::{ErrorKind, Result},
    notation::{Instance, Notation, Pass, Row, RowStatus},
    puzzle::{Board, Move},
    solver::{Options, Outcome, Solver, Status},
};

/// What is asked of every board.
#[derive(Clone)]
pub struct Request {
    /// How to solve.
    pub options: Options,
    /// How to write moves.
    pub notation: Notation,
    /// Whether to write them in runs.
    pub compact: bool,
    /// Adds advice to the reason for an outcome of a board.
    pub advise: fn(String, Option<&str>, &Outcome) -> String,
}

impl Request {
    pub(crate) fn unanswered(&self, id: String, position: u64) -> Row {
        Row {
            id,
            notation: self.notation.name().into(),
            position,
            weight: self.options.weight,
            version: Row::VERSION,
            ..Row::default()
        }
    }

    /// The row of an instance before it is solved. If the instance is invalid, that is its whole row.
    pub fn blank_row(&self, instance: &Instance, position: u64) -> Row {
        let mut row = Row {
            expected: instance.expected,
            ..self.unanswered(instance.id.clone(), position)
        };
        match &instance.boards {
            Ok((board, goal)) => row.set_boards(board, goal),
            Err(error) => row.error = Some(format!("line {}: {error}", instance.line)),
        }
        row
    }

    /// Moves in the notation asked for.
    pub fn moves(&self, moves: &[Move]) -> String {
        if self.compact {
            self.notation.write_runs(moves)
        } else {
            self.notation.write(moves)
        }
    }

    /// Fills in a blank row.
    pub fn answered(&self, row: Row, outcome: &Outcome) -> Row {
        let searched = outcome.status != Status::Unsolvable;
        let passes = outcome.iterations.iter().map(|pass| Pass {
            bound: pass.bound,
            generated: pass.generated,
        });
        Row {
            status: match outcome.status {
                Status::Solved => RowStatus::Solved,
                Status::Unsolvable => RowStatus::Unsolvable,
                Status::Limit => RowStatus::Limit,
            },
            error: outcome
                .reason
                .clone()
                .map(|reason| (self.advise)(reason, row.board.as_deref(), outcome)),
            length: outcome.moves().map(<[_]>::len),
            moves: outcome.moves().map(|moves| self.moves(moves)),
            optimal: outcome.optimal,
            lower_bound: searched.then_some(outcome.lower_bound),
            algorithm: searched.then(|| outcome.algorithm.name().into()),
            heuristic: outcome.heuristic.map(|heuristic| heuristic.name().into()),
            partition: outcome.partition.clone(),
            initial_estimate: outcome.initial_estimate,
            generated: Some(outcome.generated),
            expanded: Some(outcome.expanded),
            seconds: Some(outcome.time.as_micros() as f64 / 1e6),
            solutions: (self.options.all && outcome.status == Status::Solved).then(|| {
                outcome
                    .solutions
                    .iter()
                    .map(|moves| self.moves(moves))
                    .collect()
            }),
            iterations: Some(passes.collect::<Vec<_>>()).filter(|passes| !passes.is_empty()),
            ..row
        }
    }

    /// Solves a board. One that the options do not fit is an invalid row, and not the end of a batch.
    pub(crate) fn answer(
        &self,
        solver: &Solver,

        row: Row,
        (board, goal): &(Board, Board),
        control: &Control,
    ) -> Result<Row> {
        match solver.solve_on_one_share(board, goal, control) {
            Ok(outcome) => Ok(self.answered(row, &outcome)),
            Err(error) if error.kind() == ErrorKind::Input => Ok(Row {
                error: Some(error.to_string()),
                ..row
            }),
            Err(error) => Err(error),
        }
    }
}
