//! Runs each heuristic on the same starts.

use super::series::{Measure, Ranking, Series, Trial};
use crate::{console::Console, exit::Result};
use slidetile::{Error, Goal, Heuristic, Instance, Options, Scrambler, Size, Solver, units};
use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// A heuristic is timed again if its mean time is within this factor of the least.
const CLOSE_RATIO: f64 = 2.5;
/// That takes up to so many rounds, and starts none after this long.
const MAX_ROUNDS: usize = 50;
const ROUNDS_TIME: Duration = Duration::from_secs(1);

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
            let instances = self.instances(size, console)?;
            let mut runs = Vec::new();
            for &heuristic in &self.heuristics {
                runs.push(self.run_series(size, heuristic, &instances, &mut done, console)?);
            }
            time_in_turns(&mut runs, &instances, console)?;
            let results = runs.into_iter().map(|(_, result)| result).collect();
            by_size.push(SizeResult { size, results });
        }
        Ok(Comparison {
            experiment: self,
            by_size,
        })
    }

    fn instances(&self, size: Size, console: &Console) -> Result<Vec<Instance>> {
        let goal = self.goal.board(size)?;
        let mut scrambler = Scrambler::new(&goal, self.seed);
        let instance = |start: usize| {
            let board = console.interruptible(|| scrambler.walk(self.walk.clone()))?;
            Ok(Instance::new(start.to_string(), board, goal.clone()))
        };
        (1..=self.starts).map(instance).collect()
    }

    /// Adds its runs to those that are `done`.
    fn run_series(
        &self,
        size: Size,
        heuristic: Heuristic,
        instances: &[Instance],
        done: &mut u64,
        console: &Console,
    ) -> Result<(Solver, HeuristicResult)> {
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
        let mut trials = Vec::new();
        for instance in instances {
            *done += 1;
            trials.push(Trial::run(&solver, instance, *done, self.starts, control)?);
            console.status(|| format!("{done} of {} done", units::counted(runs as u64, "run")));
        }
        let name = heuristic.name().into();
        let result = HeuristicResult {
            heuristic,
            preparation,
            series: Series { name, trials },
        };
        Ok((solver, result))
    }
}

/// Times the quickest heuristics again, in turn on each board. A machine's speed drifts, and so
/// times are fair only if they were taken at nearly the same moments. The median counts, since the
/// least would go to whichever heuristic met a fast moment.
fn time_in_turns(
    runs: &mut [(Solver, HeuristicResult)],
    instances: &[Instance],
    console: &Console,
) -> Result<()> {
    let control = console.control();
    let seconds = |result: &HeuristicResult| result.series.mean(Measure::Time).value;
    let least = runs
        .iter()
        .map(|(_, result)| seconds(result))
        .fold(f64::INFINITY, f64::min);
    let is_close = |result: &HeuristicResult| {
        result.series.stopped() == 0 && seconds(result) <= CLOSE_RATIO * least
    };
    let mut close: Vec<_> = runs
        .iter_mut()
        .filter(|(_, result)| is_close(result))
        .collect();
    let mut times = vec![vec![Vec::new(); instances.len()]; close.len()];
    let started = Instant::now();
    for _ in 0..MAX_ROUNDS {
        if close.len() < 2 || started.elapsed() > ROUNDS_TIME {
            break;
        }
        for (index, instance) in instances.iter().enumerate() {
            let (board, goal) = instance.boards.as_ref().map_err(Error::clone)?;
            for ((solver, _), by_board) in close.iter().zip(&mut times) {
                by_board[index].push(solver.solve(board, goal, &control)?.time);
            }
        }
    }
    for ((_, result), by_board) in close.iter_mut().zip(&mut times) {
        for (trial, times) in result.series.trials.iter_mut().zip(by_board) {
            trial.retime(times);
        }
    }
    Ok(())
}

impl Comparison {
    /// Every result, with those of its size.
    pub fn results(&self) -> impl Iterator<Item = (&SizeResult, &HeuristicResult)> {
        let sizes = self.by_size.iter();
        sizes.flat_map(|size| std::iter::repeat(size).zip(&size.results))
    }
}
