//! Plays moves on many boards, and judges them.

use crate::{
    arrays::{BoardArray, Vector},
    errors::{Raised, Result},
    job::Worker,
    problems::{Problems, QUICK_SHARE},
};
use pyo3::prelude::*;
use slidetile::{Amount, Board, GoalSet, Move, MoveStyle, Review, Reviewer, Solver, error::Detail};
use std::ops::Range;

/// The moves for each board.
#[derive(FromPyObject)]
pub enum GivenMoves {
    Texts(Vec<String>),
    /// A move for each board, as an index into `UDLR`.
    Places(Vec<u8>),
}

impl GivenMoves {
    fn read(&self, row: usize, board: &Board, style: MoveStyle) -> slidetile::Result<Vec<Move>> {
        match self {
            GivenMoves::Texts(texts) => style.read(board, &texts[row]),
            GivenMoves::Places(places) => {
                let way = Move::IN_LETTER_ORDER[usize::from(places[row])];
                Ok(vec![style.notation().unwrap_or_default().translate(way)])
            }
        }
    }
}

pub fn apply(
    problems: &Problems,
    moves: &GivenMoves,
    style: MoveStyle,
    threads: usize,
    worker: &Worker,
) -> Result<BoardArray> {
    let of_share = |rows: Range<usize>| {
        let mut ends = BoardArray::new(problems.size());
        ends.reserve(rows.len())?;
        for row in rows {
            worker.control.check()?;
            let (board, _) = problems.get(row)?;
            let end = moves
                .read(row, &board, style)
                .and_then(|moves| board.play(&moves));
            ends.push(&end.map_err(|error| Raised::in_row(row, error))?);
        }
        worker.add_done(ends.count());
        Ok(ends)
    };
    BoardArray::joined(
        problems.size(),
        &problems.in_shares(threads, QUICK_SHARE, of_share)?,
    )
}

/// Each board after each of `UDLR`, and whether that move is legal. An illegal one changes nothing.
pub fn neighbours(
    problems: &Problems,
    style: MoveStyle,
    threads: usize,
    worker: &Worker,
) -> Result<(BoardArray, Vector<bool>)> {
    let notation = style.notation().unwrap_or_default();
    let ways = Move::IN_LETTER_ORDER.map(|way| notation.translate(way));
    let of_share = |rows: Range<usize>| {
        let mut ends = BoardArray::new(problems.size());
        ends.reserve(rows.len() * ways.len())?;
        let mut are_legal = Vec::new();
        for row in rows.clone() {
            worker.control.check()?;
            let (board, _) = problems.get(row)?;
            for end in ways.map(|way| board.moved(way)) {
                ends.push(end.as_ref().unwrap_or(&board));
                are_legal.push(end.is_some());
            }
        }
        worker.add_done(rows.len());
        Ok((ends, are_legal))
    };
    let shares = problems.in_shares(threads, QUICK_SHARE, of_share)?;
    let (ends, are_legal): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
    Ok((
        BoardArray::joined(problems.size(), &ends)?,
        Vector(are_legal.concat()),
    ))
}

/// The fields of the command `check`, for one answer.
#[derive(Default, IntoPyObject)]
pub struct Verdict {
    status: &'static str,
    length: Option<usize>,
    cost: Option<f64>,
    error: Option<String>,
    optimum: Option<f64>,
    excess: Option<f64>,
    wasted: Option<Vec<usize>>,
}

impl Verdict {
    fn fault(status: &'static str, error: &impl ToString) -> Verdict {
        Verdict {
            status,
            error: Some(error.to_string()),
            ..Verdict::default()
        }
    }

    fn add_review(&mut self, review: Review, cost: Option<Amount>) {
        let excess = cost
            .zip(review.optimum)
            .map(|(cost, optimum)| cost.saturating_sub(optimum));
        self.excess = excess.map(Amount::to_f64);
        self.optimum = review.optimum.map(Amount::to_f64);
        self.wasted = review.wasted;
        self.error = self.error.take().or(review.shortfall);
    }
}

/// A solver that proves its answers also finds the optimum and the wasted moves.
pub fn check(
    solver: &Solver,
    problems: &Problems,
    moves: &GivenMoves,
    style: MoveStyle,
    worker: &Worker,
) -> Result<Vec<Verdict>> {
    problems.check(&worker.control)?;
    let verdict = |row| {
        worker.control.check()?;
        let (board, goal) = problems.get(row)?;
        let verdict = judge(
            solver,
            &board,
            &goal,
            moves.read(row, &board, style),
            worker,
        )?;
        worker.add_done(1);
        Ok(verdict)
    };
    problems.map_rows(solver.resources().threads(), 1, verdict)
}

fn judge(
    solver: &Solver,
    board: &Board,
    goal: &GoalSet,
    read: slidetile::Result<Vec<Move>>,
    worker: &Worker,
) -> Result<Verdict> {
    let options = solver.options();
    let played = read.and_then(|moves| Ok((board.play(&moves)?, moves)));
    let mut cost = None;
    let mut verdict = match &played {
        Ok((end, moves)) if goal.contains(end) => {
            let length = options.metric.length(moves);
            cost = Some(options.cost.in_metric(options.metric, board, moves)?);
            Verdict {
                status: "solved",
                length: Some(length),
                cost: cost.map(Amount::to_f64),
                ..Verdict::default()
            }
        }
        Ok(_) => Verdict::fault("wrong", &"the moves do not reach the goal"),
        Err(error) => match error.detail() {
            Detail::IllegalMove { .. } | Detail::TileNotBeside { .. } => {
                Verdict::fault("wrong", error)
            }
            _ => Verdict::fault("invalid", error),
        },
    };
    if options.optimal && board.can_reach(goal) {
        let legal = played.as_ref().ok().map(|(_, moves)| &moves[..]);
        let review = Reviewer::new(solver, goal, &worker.control).review(board, legal)?;
        verdict.add_review(review, cost);
    }
    Ok(verdict)
}
