//! The experiment behind `compare`: each heuristic on the same starts.

use super::{
    page,
    plot::{self, Measure},
};
use crate::{
    batch::Request,
    control::Control,
    error::Result,
    heuristic::Heuristic,
    notation::{Format, Notation, Row, Table},
    puzzle::{Board, Goal, Scrambler, Size},
    solver::{Options, Outcome, Solver, Status},
};
use serde_json::json;
use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// What to compare.
#[allow(missing_docs)]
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
    /// The command that repeats the experiment.
    pub command: String,
    pub advise: fn(String, Option<&str>, &Outcome) -> String,
}

pub(super) struct Trial {
    pub board: Board,
    pub outcome: Outcome,
}

impl Trial {
    pub fn is_solved(&self) -> bool {
        self.outcome.status == Status::Solved
    }
}

/// One heuristic on one size.
pub(super) struct Series {
    pub goal: Board,
    pub heuristic: Heuristic,
    /// The time to build or open its tables.
    pub preparation: Duration,
    pub trials: Vec<Trial>,
}

impl Series {
    pub fn solved(&self) -> usize {
        self.trials.iter().filter(|trial| trial.is_solved()).count()
    }

    /// The measures in order, each with whether its run was stopped and the true value is higher.
    pub fn sorted(&self, measure: Measure) -> Vec<(f64, bool)> {
        let mut values: Vec<_> = self
            .trials
            .iter()
            .map(|trial| (measure.of(trial), !trial.is_solved()))
            .collect();
        values.sort_by(|one, other| one.0.total_cmp(&other.0));
        values
    }

    /// The median over all runs, and whether stopped runs make it only a lower bound.
    pub fn median(&self, measure: Measure) -> (f64, bool) {
        let values = self.sorted(measure);
        let (low, high) = ((values.len() - 1) / 2, values.len() / 2);
        (
            (values[low].0 + values[high].0) / 2.0,
            values[..=high].iter().any(|value| value.1),
        )
    }
}

/// The results of an experiment.
pub struct Comparison {
    pub(super) experiment: Experiment,
    /// By size, then by heuristic.
    pub(super) series: Vec<Series>,
}

impl Experiment {
    /// Runs one search at a time, so that none slows another. `step` is called after each.
    pub fn run(self, control: &Control, step: impl Fn()) -> Result<Comparison> {
        let mut series = Vec::new();
        for (&size, &heuristic) in self.sizes.iter().flat_map(|size| {
            self.heuristics
                .iter()
                .map(move |heuristic| (size, heuristic))
        }) {
            let (goal, solver) = (
                self.goal.board(size)?,
                Solver::new(Options {
                    heuristic: Some(heuristic),
                    ..self.options.clone()
                })?,
            );
            let started = Instant::now();
            solver.estimate(&goal, &goal, heuristic, control)?;
            let (preparation, mut scrambler) =
                (started.elapsed(), Scrambler::new(&goal, self.seed));
            let trial = |_| {
                let board = scrambler.walk(self.walk.clone());
                Ok(Trial {
                    outcome: solver.solve(&board, &goal, control).inspect(|_| step())?,
                    board,
                })
            };
            series.push(Series {
                trials: (0..self.starts).map(trial).collect::<Result<_>>()?,
                goal,
                heuristic,
                preparation,
            });
        }
        Ok(Comparison {
            experiment: self,
            series,
        })
    }
}

impl Comparison {
    /// The names of the [`files`](Self::files).
    pub const FILES: [&str; 4] = ["results.csv", "time.svg", "nodes.svg", "report.html"];

    /// The contents of each of [`Self::FILES`].
    pub fn files(&self) -> Result<[String; 4]> {
        let (time, nodes) = (
            plot::comparison_plot(self, Measure::Time)?,
            plot::comparison_plot(self, Measure::Nodes)?,
        );
        let report = page::report(self, &time, &nodes);
        Ok([self.csv(), time, nodes, report])
    }

    /// Every run as a result row, with the time for its tables.
    fn csv(&self) -> String {
        let request = Request {
            options: self.experiment.options.clone(),
            notation: Notation::Blank,
            compact: false,
            advise: self.experiment.advise,
        };
        let mut table = Row::table(Format::Csv);
        table.columns.push("table_seconds");
        let runs = self.series.iter().flat_map(|series| {
            (1..)
                .zip(&series.trials)
                .map(move |(start, trial)| (series, start, trial))
        });
        let lines = (1..)
            .zip(runs)
            .map(|(position, (series, start, trial)): (_, (_, u64, _))| {
                let mut row = request.unanswered(start.to_string(), position);
                row.set_boards(&trial.board, &series.goal);
                let mut record = json!(request.answered(row, &trial.outcome));
                record["table_seconds"] = json!(series.preparation.as_micros() as f64 / 1e6);
                table.line(record)
            });
        [table.header()].into_iter().chain(lines).collect()
    }

    /// A line for each size and heuristic.
    pub fn summary(&self, format: Format) -> String {
        let columns = vec![
            "size",
            "heuristic",
            "solved",
            "limited",
            "median_expanded",
            "median_seconds",
            "table_seconds",
        ];
        let (table, rounded) = (Table { format, columns }, |seconds: f64| {
            (seconds * 1e6).round() / 1e6
        });
        let lines = self.series.iter().map(|series| {
            table.line(json!({
                "size": series.goal.size().to_string(),
                "heuristic": series.heuristic.name(),
                "solved": series.solved(),
                "limited": series.trials.len() - series.solved(),
                "median_expanded": series.median(Measure::Nodes).0.round() as u64,
                "median_seconds": rounded(series.median(Measure::Time).0),
                "table_seconds": rounded(series.preparation.as_secs_f64()),
            }))
        });
        [table.header()].into_iter().chain(lines).collect()
    }
}
