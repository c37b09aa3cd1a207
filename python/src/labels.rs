//! A value for each of many boards: its length, its best moves, its estimate, or whether it can be solved.

use crate::{
    arrays::Vector,
    errors::{Raised, Result},
    job::Worker,
    problems::{Problems, QUICK_SHARE},
};
use pyo3::prelude::*;
use slidetile::{Cost, Heuristic, Move, Notation, Solver, Status};

/// The label of a board that cannot reach the goal.
const UNSOLVABLE: i16 = -1;

#[derive(IntoPyObject)]
pub struct Labels {
    /// The optimal lengths, unless tiles have costs.
    lengths: Vector<i16>,
    /// Four flags for each board, if the solver finds best moves.
    best_moves: Vector<bool>,
    /// Whether a limit stopped each board, so that its labels mean nothing.
    stopped: Vector<bool>,
    /// Why the first of those was stopped.
    reason: Option<String>,
}

pub fn label(
    solver: &Solver,
    problems: &Problems,
    notation: Notation,
    worker: &Worker,
) -> Result<Labels> {
    let options = solver.options();
    let mut bounds = Vec::new();
    let mut best_moves = Vec::new();
    let mut stopped = Vec::new();
    let mut reason = None;
    problems.check(&worker.control)?;
    solver.solve_each(problems.iter(), &worker.control, |outcome| {
        let is_solved = outcome.status == Status::Solved && outcome.optimal;
        let is_stopped = !is_solved && outcome.status != Status::Unsolvable;
        if is_stopped && reason.is_none() {
            let cause = outcome
                .reason
                .as_deref()
                .unwrap_or("it is not proven optimal");
            reason = Some(format!("row {}: {cause}", stopped.len()));
        }
        stopped.push(is_stopped);
        if options.cost == Cost::Unit {
            bounds.push(is_solved.then_some(outcome.lower_bound));
        }
        if options.best_moves {
            let best = outcome.best_moves.unwrap_or_default();
            best_moves
                .extend(Move::IN_LETTER_ORDER.map(|way| best.contains(&notation.translate(way))));
        }
        worker.add_done(1);
    })?;
    Ok(Labels {
        lengths: narrowed(bounds)?,
        best_moves: Vector(best_moves),
        stopped: Vector(stopped),
        reason,
    })
}

#[derive(IntoPyObject)]
pub enum Estimates {
    Moves(Vector<i16>),
    Costs(Vector<f64>),
}

pub fn estimates(
    solver: &Solver,
    problems: &Problems,
    heuristic: Heuristic,
    worker: &Worker,
) -> Result<Estimates> {
    let estimate = |row| {
        worker.control.check()?;
        let (board, goal) = problems.get(row)?;
        worker.add_done(1);
        if heuristic == Heuristic::Pdb && !board.can_reach(&*goal) {
            return Ok(None);
        }
        Ok(Some(solver.estimate(
            &board,
            &*goal,
            heuristic,
            &worker.control,
        )?))
    };
    let estimates = problems.map_rows(solver.resources().threads(), QUICK_SHARE, estimate)?;
    let cost = solver.options().cost;
    if cost == Cost::Unit {
        return Ok(Estimates::Moves(narrowed(estimates)?));
    }
    let of_parts = |parts| cost.amount(problems.size(), parts).to_f64();
    let costs = estimates
        .into_iter()
        .map(|parts| parts.map_or(UNSOLVABLE.into(), of_parts));
    Ok(Estimates::Costs(Vector(costs.collect())))
}

pub fn solvable(problems: &Problems, threads: usize, worker: &Worker) -> Result<Vector<bool>> {
    let is_solvable = |row| {
        worker.control.check()?;
        let (board, goal) = problems.get(row)?;
        Ok(board.can_reach(&*goal))
    };
    let flags = problems.map_rows(threads, QUICK_SHARE, is_solvable)?;
    worker.add_done(problems.count());
    Ok(Vector(flags))
}

/// A board that has no number of moves cannot reach the goal.
fn narrowed(numbers: Vec<Option<usize>>) -> Result<Vector<i16>> {
    let narrow = |(row, number): (usize, Option<usize>)| match number {
        None => Ok(UNSOLVABLE),
        Some(moves) => {
            let too_many = |_| Raised::in_row(row, format!("{moves} moves do not fit in int16"));
            moves.try_into().map_err(too_many)
        }
    };
    Ok(Vector(
        numbers
            .into_iter()
            .enumerate()
            .map(narrow)
            .collect::<Result<_>>()?,
    ))
}
