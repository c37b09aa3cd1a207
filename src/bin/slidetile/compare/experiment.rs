//! Runs each heuristic on the same starts.

use super::measure::Runs;
use crate::{console::Console, exit::Result};
use slidetile::{Board, Goal, Heuristic, Options, Outcome, Scrambler, Size, Solver, units};
use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// A start, and the outcome of its search.
pub struct Trial {
    pub board: Board,
    pub outcome: Outcome,
}

pub struct Series {
    pub goal: Board,
    pub heuristic: Heuristic,
    /// The time to build or open its tables.
    pub preparation: Duration,
    /// A trial for each start. There is at least one.
    pub trials: Vec<Trial>,
}

impl Series {
    pub fn size(&self) -> Size {
        self.goal.size()
    }

    pub fn mean_estimate(&self) -> f64 {
        let estimate = |trial: &Trial| trial.outcome.initial_estimate;
        let sum: usize = self.trials.iter().filter_map(estimate).sum();
        sum as f64 / self.trials.len() as f64
    }
}

impl Runs for Series {
    fn outcomes(&self) -> impl ExactSizeIterator<Item = &Outcome> {
        self.trials.iter().map(|trial| &trial.outcome)
    }
}

/// The sizes, heuristics and starts to compare.
pub struct Experiment {
    pub sizes: Vec<Size>,
    pub heuristics: Vec<Heuristic>,
    /// The number of boards of each size.
    pub starts: usize,
    pub seed: u64,
    pub walk: RangeInclusive<usize>,
    pub goal: Goal,
    /// The algorithm and the limits.
    pub options: Options,
}

/// An experiment, with its results.
pub struct Comparison {
    pub experiment: Experiment,
    /// The series, by size and then by heuristic.
    pub series: Vec<Series>,
}

impl Experiment {
    /// Runs one search at a time, so that none slows another.
    pub fn run(self, console: &Console) -> Result<Comparison> {
        let runs = self.sizes.len() * self.heuristics.len() * self.starts;
        let runs = units::counted(runs as u64, "run");
        let mut done = 0;
        let mut count_run = || {
            done += 1;
            console.status(|| format!("{done} of {runs} done"));
        };
        let mut series = Vec::new();
        for &size in &self.sizes {
            for &heuristic in &self.heuristics {
                series.push(self.run_series(size, heuristic, console, &mut count_run)?);
            }
        }
        Ok(Comparison {
            experiment: self,
            series,
        })
    }

    fn run_series(
        &self,
        size: Size,
        heuristic: Heuristic,
        console: &Console,
        mut after_each: impl FnMut(),
    ) -> Result<Series> {
        let control = &console.control();
        let goal = self.goal.board(size)?;
        let mut options = self.options.clone();
        options.heuristic = Some(heuristic);
        let solver = Solver::new(options)?;

        // The first estimate builds or opens the tables.
        let started = Instant::now();
        solver.estimate(&goal, &goal, heuristic, control)?;
        let preparation = started.elapsed();

        let mut scrambler = Scrambler::new(&goal, self.seed);
        let mut trials = Vec::new();
        for _ in 0..self.starts {
            let board = console.interruptible(|| scrambler.walk(self.walk.clone()))?;
            let outcome = solver.solve(&board, &goal, control)?;
            trials.push(Trial { board, outcome });
            after_each();
        }
        Ok(Series {
            goal,
            heuristic,
            preparation,
            trials,
        })
    }
}

impl Comparison {
    /// For each size, the series of every heuristic.
    pub fn by_size(&self) -> impl Iterator<Item = &[Series]> {
        self.series.chunks(self.experiment.heuristics.len())
    }
}
