//! A solver, with the options that say how its boards are read and written.

use crate::{
    arrays::{Pile, Stack},
    errors::{Raised, Result},
    settings::{Keywords, goal_for},
    watch::{Layers, News, watched},
};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray3};
use pyo3::{prelude::*, types::PyDict};
use slidetile::{
    Board, Control, Heuristic, Move, Outcome, ReadOptions, Reader, Scrambler, Solver, Status,
    batch::RowStyle,
    results::{Format, Row},
};
use std::{ops::Range, panic::resume_unwind, sync::atomic::Ordering::Relaxed, thread};

/// The label of a board that cannot reach the goal.
const UNSOLVABLE: i16 = -1;
const LETTER_ORDER: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];
/// A thread takes at least so many boards to estimate.
const ESTIMATES_A_THREAD: usize = 256;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

#[derive(Default)]
struct Labels {
    lengths: Vec<i16>,
    /// Four for each board.
    best_moves: Vec<bool>,
}

#[pyclass(frozen, module = "slidetile._native")]
pub struct Engine {
    solver: Solver,
    reading: ReadOptions,
    style: RowStyle,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(keywords: &Bound<PyDict>) -> Result<Engine> {
        let keywords = Keywords(keywords);
        Ok(Engine {
            solver: Solver::new(keywords.for_solver()?)?,
            reading: keywords.for_reader()?,
            style: keywords.for_rows()?,
        })
    }

    /// The board's row, as JSON.
    fn solve(&self, py: Python, board: &str, listener: Py<PyAny>) -> Result<String> {
        let instance = Reader::typed(board, self.reading.clone()).start_and_goal()?;
        let (board, goal) = instance.boards.clone()?;
        let outcome = watched(py, &listener, Layers::Ignored, |control, news| {
            let outcome = self.solver.solve(&board, &goal, control)?;
            news.done.store(1, Relaxed);
            Ok(outcome)
        })?;
        let row = self
            .style
            .row(self.solver.options(), &instance, 1, &outcome);
        Ok(row.line(&Row::sheet_with_best_moves(Format::Json).with("metric")))
    }

    /// The optimal lengths, and four flags for each board if the solver finds best moves.
    fn label<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray3<u16>,
        listener: Py<PyAny>,
    ) -> Result<(Vector<'py, i16>, Vector<'py, bool>)> {
        let stack = Stack::of(&boards)?;
        let goal = goal_for(stack.size, &self.reading)?;
        let labels = watched(py, &listener, Layers::Ignored, |control, news| {
            self.label_all(&stack, &goal, control, news)
        })?;
        let lengths = labels.lengths.into_pyarray(py);
        Ok((lengths, labels.best_moves.into_pyarray(py)))
    }

    fn estimate<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray3<u16>,
        heuristic: &str,
        listener: Py<PyAny>,
    ) -> Result<Vector<'py, i16>> {
        let stack = Stack::of(&boards)?;
        let goal = goal_for(stack.size, &self.reading)?;
        let heuristic: Heuristic = heuristic.parse()?;
        let estimates = watched(py, &listener, Layers::Ignored, |control, news| {
            self.in_parts(stack.count(), |rows| {
                let estimate = |row| {
                    control.check()?;
                    let board = stack.board(row)?;
                    news.done.fetch_add(1, Relaxed);
                    if heuristic == Heuristic::Pdb && !board.can_reach(&goal) {
                        return Ok(UNSOLVABLE);
                    }
                    narrowed(
                        self.solver.estimate(&board, &goal, heuristic, control)?,
                        row,
                    )
                };
                rows.map(estimate).collect()
            })
        })?;
        Ok(estimates.into_pyarray(py))
    }

    /// `walk` has the least and the most moves.
    fn scramble(
        &self,
        py: Python,
        size: &str,
        count: usize,
        seed: u64,
        walk: Option<(usize, usize)>,
        listener: Py<PyAny>,
    ) -> Result<Pile> {
        let goal = goal_for(size.parse()?, &self.reading)?;
        watched(py, &listener, Layers::Ignored, |control, news| {
            let mut scrambler = Scrambler::new(&goal, seed);
            let mut pile = Pile::new(goal.size());
            pile.reserve(count)?;
            for _ in 0..count {
                control.check()?;
                pile.push(&match walk {
                    Some((least, most)) => scrambler.walk(least..=most),
                    None => scrambler.uniform(),
                });
                news.done.fetch_add(1, Relaxed);
            }
            Ok(pile)
        })
    }

    /// The boards, and whether they are uniform.
    fn boards_at(
        &self,
        py: Python,
        size: &str,
        count: usize,
        seed: u64,
        distance: usize,
        listener: Py<PyAny>,
    ) -> Result<(Pile, bool)> {
        let goal = goal_for(size.parse()?, &self.reading)?;
        watched(py, &listener, Layers::Ignored, |control, news| {
            let sample = self
                .solver
                .boards_at(&goal, distance, seed, count, control)?;
            news.done.store(count as u64, Relaxed);
            Ok((Pile::of(goal.size(), &sample.boards), sample.uniform))
        })
    }
}

impl Engine {
    fn label_all(
        &self,
        stack: &Stack,
        goal: &Board,
        control: &Control,
        news: &News,
    ) -> Result<Labels> {
        // A faulty row is named before any time is spent on the others.
        for row in 0..stack.count() {
            control.check()?;
            stack.board(row)?;
        }
        let problems = (0..stack.count()).map_while(|row| Some((stack.board(row).ok()?, goal)));
        let mut labels = Labels::default();
        let mut shortfall = None;
        let solved = self.solver.solve_each(problems, control, |outcome| {
            if shortfall.is_none() {
                shortfall = self.add_label(&outcome, &mut labels).err();
                news.done.fetch_add(1, Relaxed);
            }
            if shortfall.is_some() {
                control.cancel();
            }
        });
        match shortfall {
            Some(raised) => Err(raised),
            None => Ok(solved.map(|()| labels)?),
        }
    }

    fn add_label(&self, outcome: &Outcome, labels: &mut Labels) -> Result<()> {
        let row = labels.lengths.len();
        labels.lengths.push(match outcome.status {
            Status::Unsolvable => UNSOLVABLE,
            _ if outcome.optimal => narrowed(outcome.lower_bound, row)?,
            _ => {
                let reason = outcome
                    .reason
                    .as_deref()
                    .unwrap_or("it is not proven optimal");
                return Err(Raised::limit(format!("row {row}: {reason}")));
            }
        });
        if self.solver.options().best_moves {
            let best = outcome.best_moves.as_deref().unwrap_or_default();
            let style = self.style.move_style.unwrap_or_default();
            let notation = style.notation().unwrap_or_default();
            let is_best = |letter| best.contains(&notation.translate(letter));
            labels.best_moves.extend(LETTER_ORDER.map(is_best));
        }
        Ok(())
    }

    /// Shares so many `rows` among the threads, and joins what `work` makes of each share.
    fn in_parts(
        &self,
        rows: usize,
        work: impl Fn(Range<usize>) -> Result<Vec<i16>> + Sync,
    ) -> Result<Vec<i16>> {
        let threads = self.solver.resources().threads();
        let share = rows.div_ceil(threads).max(ESTIMATES_A_THREAD);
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
            Ok(values)
        })
    }
}

fn narrowed(moves: usize, row: usize) -> Result<i16> {
    let too_many = |_| Raised::input(format!("row {row}: {moves} moves do not fit in int16"));
    moves.try_into().map_err(too_many)
}
