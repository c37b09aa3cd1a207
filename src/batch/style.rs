//! Turns an instance and its outcome into a row.

use crate::{
    error::Error,
    input::Instance,
    puzzle::{Board, Cost, Goal, Metric, Move, MoveStyle},
    results::{Row, RowIteration, RowStatus},
    search::Iteration,
    solver::{Options, Outcome, Status},
};
use std::{fmt, sync::Arc};

const MICROSECONDS_PER_SECOND: f64 = 1e6;

/// How a row says why it has no solution. A program implements it to add advice in terms of its own
/// settings. By default, rows have this crate's words.
pub trait Wording: Send + Sync {
    /// The message for a record that cannot be read, or cannot be solved as asked.
    fn error(&self, error: &Error) -> String {
        error.to_string()
    }

    /// The message for the outcome of `board`, unless the board is solved.
    fn reason(&self, board: &Board, outcome: &Outcome) -> Option<String> {
        let _ = board;
        outcome.reason.clone()
    }
}

struct PlainWording;

impl Wording for PlainWording {}

/// How rows are written. Start from the default, and set the fields that matter.
///
/// ```
/// use slidetile::{Control, Instance, Options, ReadOptions, Solver, batch::RowStyle};
///
/// let instance = Instance::parse("1 2 3/4 5 6/0 7 8", ReadOptions::default())?;
/// let (board, goal) = instance.boards.clone()?;
/// let solver = Solver::new(Options::default())?;
/// let outcome = solver.solve(&board, &goal, &Control::new())?;
///
/// let mut style = RowStyle::default();
/// style.compact = true;
/// let row = style.row(solver.options(), &instance, 1, &outcome);
/// assert_eq!(row.moves.as_deref(), Some("R2"));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct RowStyle {
    /// How moves are written: the blank's direction, the tile's direction, or the tile's number.
    pub notation: MoveStyle,
    /// Whether letters are written [in runs](crate::Notation::write_runs).
    pub compact: bool,
    /// The wording of the field `error`.
    pub wording: Arc<dyn Wording>,
    /// Whether rows name their metric even if that is the single-tile one.
    pub names_metric: bool,
    /// Whether rows have their cost and its kind even if that is the unit cost.
    pub names_cost: bool,
}

impl Default for RowStyle {
    fn default() -> RowStyle {
        RowStyle {
            notation: MoveStyle::default(),
            compact: false,
            wording: Arc::new(PlainWording),
            names_metric: false,
            names_cost: false,
        }
    }
}

impl RowStyle {
    /// The row for the `outcome` of solving `instance` with `options`. `position` is its place in
    /// its input, from 1. If the moves do not fit in the options' memory as text, the row has the
    /// status `limit` and no solution.
    pub fn row(
        &self,
        options: &Options,
        instance: &Instance,
        position: u64,
        outcome: &Outcome,
    ) -> Row {
        let blank = self.blank_row(options, instance, position);
        match &instance.boards {
            Ok((board, _)) => {
                let memory = options.memory.unwrap_or(u64::MAX);
                self.filled(blank, options, board, outcome, memory)
            }
            Err(_) => blank,
        }
    }

    /// The row of an instance that has no outcome, so that its status is `invalid`. If the instance
    /// is faulty, the row says how.
    pub fn blank_row(&self, options: &Options, instance: &Instance, position: u64) -> Row {
        let mut row = Row {
            id: instance.id.clone(),
            expected: instance.optimum(options.metric, options.cost),
            notation: self.notation.name().into(),
            weight: options.weight,
            position,
            version: Row::VERSION,
            metric: self.metric_name(options).map(String::from),
            cost_kind: self.cost_name(options).map(String::from),
            ..Row::default()
        };
        match &instance.boards {
            Ok((board, goal)) => {
                row.board = Some(board.to_string());
                row.goal = Some(goal.to_string());
                row.size = Some(board.size().to_string());
                row.goal_name = Some(Goal::of(goal).to_string());
            }
            Err(error) => {
                let fault = self.wording.error(error);
                row.error = Some(format!("line {}: {fault}", instance.line));
            }
        }
        row
    }

    pub(super) fn filled(
        &self,
        blank: Row,
        options: &Options,
        board: &Board,
        outcome: &Outcome,
        memory: u64,
    ) -> Row {
        let moves = outcome.solutions.iter().map(Vec::len).sum();
        if let Err(error) = self.notation.check_fits(board.size(), moves, memory) {
            let row = self.filled(blank, options, board, &outcome.without_solutions(), memory);
            let error = Some(self.wording.error(&error));
            return Row { error, ..row };
        }
        let was_searched = outcome.status != Status::Unsolvable;
        let lists_all = options.all && outcome.status == Status::Solved;
        // Spaces part the solutions of a list.
        let listed = |moves: &Vec<Move>| self.write(board, moves).replace(' ', "-");
        let solutions = outcome.solutions.iter().map(listed);
        let iteration = |&Iteration { bound, generated }| RowIteration {
            bound: outcome.amount(bound),
            generated,
        };
        let iterations = outcome.iterations.iter().map(iteration);
        Row {
            status: match outcome.status {
                Status::Solved => RowStatus::Solved,
                Status::Unsolvable => RowStatus::Unsolvable,
                Status::Limit => RowStatus::Limit,
            },
            error: self.wording.reason(board, outcome),
            length: outcome.length(),
            moves: outcome.moves().map(|moves| self.write(board, moves)),
            optimal: outcome.optimal,
            lower_bound: was_searched.then(|| outcome.amount(outcome.lower_bound)),
            algorithm: was_searched.then(|| outcome.algorithm.name().into()),
            heuristic: outcome.heuristic.map(|heuristic| heuristic.name().into()),
            partition: outcome.partition.clone(),
            initial_estimate: outcome.initial_estimate.map(|it| outcome.amount(it)),
            cost: outcome.cost.filter(|_| blank.cost_kind.is_some()),
            generated: Some(outcome.generated),
            expanded: Some(outcome.expanded),
            seconds: Some(outcome.time.as_micros() as f64 / MICROSECONDS_PER_SECOND),
            solutions: lists_all.then(|| solutions.collect()),
            iterations: (!outcome.iterations.is_empty()).then(|| iterations.collect()),
            best_moves: outcome
                .best_moves
                .as_ref()
                .map(|best| self.write_choices(board, best)),
            ..blank
        }
    }

    /// The value of the field `metric`, if rows have it.
    pub(super) fn metric_name(&self, options: &Options) -> Option<&'static str> {
        let is_named = self.names_metric || options.metric != Metric::SingleTile;
        is_named.then_some(options.metric.name())
    }

    /// The value of the field `cost_kind`, if rows have it.
    pub(super) fn cost_name(&self, options: &Options) -> Option<&'static str> {
        let is_named = self.names_cost || options.cost != Cost::Unit;
        is_named.then_some(options.cost.name())
    }

    /// Moves from `start`, as a row has them. They must be legal.
    pub fn write(&self, start: &Board, moves: &[Move]) -> String {
        match self.notation {
            MoveStyle::Letters(notation) if self.compact => notation.write_runs(moves),
            style => style.write(start, moves).unwrap_or_default(),
        }
    }

    /// Moves of which any one can be made on `board`, in the order of their letters.
    fn write_choices(&self, board: &Board, choices: &[Move]) -> String {
        let notation = self.notation.notation();
        let ordered = Move::IN_LETTER_ORDER.map(|way| notation.unwrap_or_default().translate(way));
        let chosen = ordered.into_iter().filter(|way| choices.contains(way));
        let words: Vec<String> = chosen.map(|way| self.write(board, &[way])).collect();
        words.join(if notation.is_some() { "" } else { " " })
    }
}

impl fmt::Debug for RowStyle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("RowStyle")
            .field("notation", &self.notation)
            .field("compact", &self.compact)
            .field("names_metric", &self.names_metric)
            .field("names_cost", &self.names_cost)
            .finish_non_exhaustive()
    }
}
