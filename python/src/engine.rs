//! A solver, with the style of its rows. Each method starts a job.

use crate::{
    arrays::BoardArray,
    callback::Callback,
    errors::Result,
    job::{Job, Worker},
    labels,
    moves::{self, GivenMoves},
    reading::{GivenBoard, Reading},
    settings::Keywords,
};
use numpy::PyReadonlyArray3;
use pyo3::{prelude::*, types::PyDict};
use slidetile::{
    Heuristic, Instance, Outcome, Scrambler, Solver,
    batch::RowStyle,
    pdb::SharedTables,
    results::{Format, Row},
};
use std::sync::Arc;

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
        let style = self.style.clone();
        self.start(move |solver, worker| solve_one(solver, &instance, &style, worker))
    }

    /// As `solve`, but first come arrays of boards, each of which needs a reply with their estimates.
    fn solve_asking(
        &self,
        board: GivenBoard,
        reading: &Reading,
        batch_size: usize,
        is_admissible: bool,
    ) -> Result<Job> {
        let instance = reading.instance(&board)?;
        let style = self.style.clone();
        self.start(move |solver, worker| {
            let mut options = solver.options().clone();
            options.custom_heuristic = Some(Arc::new(Callback {
                worker: worker.clone(),
                batch_size,
                is_admissible,
            }));
            solve_one(&Solver::new(options)?, &instance, &style, worker)
        })
    }

    /// The result is a row for each board, as JSON.
    fn solve_all(&self, boards: PyReadonlyArray3<u16>, reading: &Reading) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let style = self.style.clone();
        self.start(move |solver, worker| {
            let control = &worker.control;
            problems.check(control)?;
            let mut solved = (1..).zip(problems.iter());
            let mut rows = Vec::new();
            solver.solve_each(problems.iter(), control, |outcome| {
                let (position, (board, goal)) = solved.next().expect("an outcome has a board");
                let instance = Instance::new(position.to_string(), board, goal);
                rows.push(json_row(solver, &instance, position, &outcome, &style));
                worker.add_done(1);
            })?;
            Ok(rows)
        })
    }

    fn label(&self, boards: PyReadonlyArray3<u16>, reading: &Reading) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let notation = self.style.notation.notation().unwrap_or_default();
        self.start(move |solver, worker| labels::label(solver, &problems, notation, worker))
    }

    fn estimate(
        &self,
        boards: PyReadonlyArray3<u16>,
        heuristic: &str,
        reading: &Reading,
    ) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let heuristic: Heuristic = heuristic.parse()?;
        self.start(move |solver, worker| labels::estimates(solver, &problems, heuristic, worker))
    }

    fn solvable(&self, boards: PyReadonlyArray3<u16>, reading: &Reading) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let threads = self.solver.resources().threads();
        Job::start(move |worker| labels::solvable(&problems, threads, worker))
    }

    fn apply(
        &self,
        boards: PyReadonlyArray3<u16>,
        moves: GivenMoves,
        reading: &Reading,
    ) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let style = self.style.notation;
        let threads = self.solver.resources().threads();
        Job::start(move |worker| moves::apply(&problems, &moves, style, threads, worker))
    }

    fn neighbours(&self, boards: PyReadonlyArray3<u16>, reading: &Reading) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let style = self.style.notation;
        let threads = self.solver.resources().threads();
        Job::start(move |worker| moves::neighbours(&problems, style, threads, worker))
    }

    fn check(
        &self,
        boards: PyReadonlyArray3<u16>,
        moves: GivenMoves,
        reading: &Reading,
    ) -> Result<Job> {
        let problems = reading.problems(&boards)?;
        let style = self.style.notation;
        self.start(move |solver, worker| moves::check(solver, &problems, &moves, style, worker))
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

fn solve_one(
    solver: &Solver,
    instance: &Instance,
    style: &RowStyle,
    worker: &Worker,
) -> Result<String> {
    let (board, goal) = instance.boards.clone()?;
    let outcome = solver.solve(&board, &goal, &worker.control)?;
    worker.add_done(1);
    Ok(json_row(solver, instance, 1, &outcome, style))
}

fn json_row(
    solver: &Solver,
    instance: &Instance,
    position: u64,
    outcome: &Outcome,
    style: &RowStyle,
) -> String {
    let sheet = Row::sheet_with_best_moves(Format::Json);
    let sheet = sheet.with("metric").with("cost").with("cost_kind");
    style
        .row(solver.options(), instance, position, outcome)
        .line(&sheet)
}
