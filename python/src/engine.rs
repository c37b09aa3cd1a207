//! A solver, with the style of its rows. Each method starts a job.

use crate::{
    arrays::{BoardArray, Vector},
    errors::{Raised, Result},
    job::{Job, Worker},
    reading::{GivenBoard, Reading},
    settings::Keywords,
};
use numpy::PyReadonlyArray3;
use pyo3::{prelude::*, types::PyDict};
use slidetile::{
    GoalSet, Heuristic, Move, Notation, Outcome, Scrambler, Solver, Status,
    batch::RowStyle,
    pdb::SharedTables,
    results::{Format, Row},
};
use std::{ops::Range, panic::resume_unwind, sync::Arc, thread};

/// The label of a board that cannot reach the goal.
const UNSOLVABLE: i16 = -1;
/// A thread takes at least so many boards to estimate.
const ESTIMATES_PER_THREAD: usize = 256;

/// The tables that the engines of one process have open.
#[pyclass(frozen, module = "slidetile._native")]
pub struct OpenTables(SharedTables);

#[pymethods]
impl OpenTables {
    #[new]
    fn new() -> OpenTables {
        OpenTables(SharedTables::default())
    }
}

#[pyclass(frozen, module = "slidetile._native")]
pub struct Engine {
    solver: Arc<Solver>,
    style: RowStyle,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(keywords: &Bound<PyDict>, tables: &OpenTables, copy_tables: bool) -> Result<Engine> {
        let keywords = Keywords(keywords);
        let mut options = keywords.for_solver()?;
        options.shared_tables = Some(tables.0.clone());
        options.copy_tables = copy_tables;
        Ok(Engine {
            solver: Arc::new(Solver::new(options)?),
            style: keywords.for_rows()?,
        })
    }

    /// The result is the board's row, as JSON.
    fn solve(&self, board: GivenBoard, reading: &Reading) -> Result<Job> {
        let instance = reading.instance(&board)?;
        let (board, goal) = instance.boards.clone()?;
        let style = self.style.clone();
        self.start(move |solver, worker| {
            let outcome = solver.solve(&board, &goal, &worker.control)?;
            worker.add_done(1);
            let row = style.row(solver.options(), &instance, 1, &outcome);
            Ok(row.line(&Row::sheet_with_best_moves(Format::Json).with("metric")))
        })
    }

    /// The result is the optimal lengths, and four flags for each board if the solver finds best
    /// moves.
    fn label(&self, boards: PyReadonlyArray3<u16>, reading: &Reading) -> Result<Job> {
        let boards = BoardArray::copy_of(&boards)?;
        let goal = reading.goal(boards.size)?;
        let style = self.style.notation;
        let notation = style.notation().unwrap_or_default();
        self.start(move |solver, worker| label_all(solver, &boards, &goal, notation, worker))
    }

    fn estimate(
        &self,
        boards: PyReadonlyArray3<u16>,
        heuristic: &str,
        reading: &Reading,
    ) -> Result<Job> {
        let boards = BoardArray::copy_of(&boards)?;
        let goal = reading.goal(boards.size)?;
        let heuristic: Heuristic = heuristic.parse()?;
        self.start(move |solver, worker| {
            let estimate = |row| {
                worker.control.check()?;
                let board = boards.board(row, &goal)?;
                worker.add_done(1);
                if heuristic == Heuristic::Pdb && !board.can_reach(&goal) {
                    return Ok(UNSOLVABLE);
                }
                let moves = solver.estimate(&board, &goal, heuristic, &worker.control)?;
                narrowed(moves, row)
            };
            let threads = solver.resources().threads();
            in_parts(boards.count(), threads, |rows| rows.map(estimate).collect())
        })
    }

    /// `walk` has the least and the most moves.
    fn scramble(
        &self,
        size: &str,
        count: usize,
        seed: u64,
        walk: Option<(usize, usize)>,
        reading: &Reading,
    ) -> Result<Job> {
        let goal = reading.goal(size.parse()?)?;
        Job::start(move |worker| {
            let check = || worker.control.check();
            let mut scrambler = Scrambler::new(goal.example(), seed);
            let mut boards = BoardArray::new(goal.size());
            boards.reserve(count)?;
            for _ in 0..count {
                check()?;
                boards.push(&match walk {
                    Some((least, most)) => scrambler.try_walk(least..=most, |_| check())?,
                    None => scrambler.uniform(),
                });
                worker.add_done(1);
            }
            Ok(boards)
        })
    }

    /// The result is the boards, and whether they are uniform.
    fn boards_at(
        &self,
        size: &str,
        count: usize,
        seed: u64,
        distance: usize,
        reading: &Reading,
    ) -> Result<Job> {
        let goal = reading.goal(size.parse()?)?;
        self.start(move |solver, worker| {
            let sample = solver.boards_at(&goal, distance, seed, count, &worker.control)?;
            worker.add_done(count);
            Ok((BoardArray::of(goal.size(), &sample.boards), sample.uniform))
        })
    }
}

impl Engine {
    fn start<T>(
        &self,
        work: impl FnOnce(&Solver, &Worker) -> Result<T> + Send + 'static,
    ) -> Result<Job>
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        let solver = self.solver.clone();
        Job::start(move |worker| work(&solver, worker))
    }
}

fn label_all(
    solver: &Solver,
    boards: &BoardArray,
    goal: &GoalSet,
    notation: Notation,
    worker: &Worker,
) -> Result<(Vector<i16>, Vector<bool>)> {
    let control = &worker.control;
    // A faulty row is named before any time is spent on the others.
    for row in 0..boards.count() {
        control.check()?;
        boards.board(row, goal)?;
    }
    let problems = (0..boards.count()).map_while(|row| Some((boards.board(row, goal).ok()?, goal)));
    let mut lengths = Vec::new();
    let mut best_moves = Vec::new();
    let mut failure = None;
    let solved = solver.solve_each(problems, control, |outcome| {
        match optimal_length(&outcome, lengths.len()) {
            Ok(length) => lengths.push(length),
            Err(raised) => {
                failure.get_or_insert(raised);
                return control.cancel();
            }
        }
        if solver.options().best_moves {
            let best = outcome.best_moves.unwrap_or_default();
            best_moves
                .extend(Move::IN_LETTER_ORDER.map(|way| best.contains(&notation.translate(way))));
        }
        worker.add_done(1);
    });
    failure.map_or(Ok(()), Err)?;
    solved?;
    Ok((Vector(lengths), Vector(best_moves)))
}

fn optimal_length(outcome: &Outcome, row: usize) -> Result<i16> {
    match outcome.status {
        Status::Unsolvable => Ok(UNSOLVABLE),
        Status::Solved if outcome.optimal => narrowed(outcome.lower_bound, row),
        _ => {
            let reason = outcome.reason.as_deref();
            let reason = reason.unwrap_or("it is not proven optimal");
            Err(Raised::limit(format!("row {row}: {reason}")))
        }
    }
}

/// Shares so many `rows` among the `threads`, and joins what `work` makes of each share.
fn in_parts(
    rows: usize,
    threads: usize,
    work: impl Fn(Range<usize>) -> Result<Vec<i16>> + Sync,
) -> Result<Vector<i16>> {
    let share = rows.div_ceil(threads).max(ESTIMATES_PER_THREAD);
    let work = &work;
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for first in (0..rows).step_by(share) {
            let own = first..rows.min(first + share);
            let started = thread::Builder::new().spawn_scoped(scope, move || work(own));
            workers.push(started.map_err(Raised::no_thread)?);
        }
        let mut values = Vec::with_capacity(rows);
        for worker in workers {
            values.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(Vector(values))
    })
}

fn narrowed(moves: usize, row: usize) -> Result<i16> {
    let too_many = |_| Raised::input(format!("row {row}: {moves} moves do not fit in int16"));
    moves.try_into().map_err(too_many)
}
