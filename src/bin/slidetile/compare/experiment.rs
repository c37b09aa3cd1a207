//! Runs each heuristic on the same starts.

use super::series::{Ranking, Series, Trial};
use crate::{console::Console, exit::Result};
use slidetile::{Goal, Heuristic, Instance, Options, Scrambler, Size, Solver, units};
use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// One heuristic's results on one size.
pub struct HeuristicResult {
    pub heuristic: Heuristic,
    /// The time to build or open its tables.
    pub preparation: Duration,
    pub series: Series,
}

pub struct SizeResult {
    pub size: Size,
    pub results: Vec<HeuristicResult>,
}

impl SizeResult {
    pub fn ranking(&self) -> Ranking<'_> {
        Ranking(self.results.iter().map(|result| &result.series).collect())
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
    pub by_size: Vec<SizeResult>,
}

impl Experiment {
    /// Runs one search at a time, so that none slows another.
    pub fn run(self, console: &Console) -> Result<Comparison> {
        let mut done = 0;
        let mut by_size = Vec::new();
        for &size in &self.sizes {
            let run = |&heuristic| self.run_series(size, heuristic, &mut done, console);
            let results = self.heuristics.iter().map(run).collect::<Result<_>>()?;
            by_size.push(SizeResult { size, results });
        }
        Ok(Comparison {
            experiment: self,
            by_size,
        })
    }

    /// Adds its runs to those that are `done`.
    fn run_series(
        &self,
        size: Size,
        heuristic: Heuristic,
        done: &mut u64,
        console: &Console,
    ) -> Result<HeuristicResult> {
        let control = &console.control();
        let goal = self.goal.board(size)?;
        let mut options = self.options.clone();
        options.heuristic = Some(heuristic);
        let solver = Solver::new(options)?;

        // The first estimate builds or opens the tables.
        let started = Instant::now();
        solver.estimate(&goal, &goal, heuristic, control)?;
        let preparation = started.elapsed();

        let runs = self.sizes.len() * self.heuristics.len() * self.starts;
        let mut scrambler = Scrambler::new(&goal, self.seed);
        let mut trials = Vec::new();
        for start in 1..=self.starts {
            let board = console.interruptible(|| scrambler.walk(self.walk.clone()))?;
            let instance = Instance::new(start.to_string(), board, goal.clone());
            *done += 1;
            trials.push(Trial::run(&solver, &instance, *done, self.starts, control)?);
            console.status(|| format!("{done} of {} done", units::counted(runs as u64, "run")));
        }
        let name = heuristic.name().into();
        Ok(HeuristicResult {
            heuristic,
            preparation,
            series: Series { name, trials },
        })
    }
}

impl Comparison {
    /// Every result, with those of its size.
    pub fn results(&self) -> impl Iterator<Item = (&SizeResult, &HeuristicResult)> {
        let sizes = self.by_size.iter();
        sizes.flat_map(|size| std::iter::repeat(size).zip(&size.results))
    }
}
