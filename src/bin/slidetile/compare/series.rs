//! Timed searches, and the statistics that they are compared by.

use crate::{
    advice::advising_style,
    exit::Result,
    quantities::{duration, short},
};
use serde::{Deserialize, Serialize};
use slidetile::{
    Control, Error, Instance, Solver, Status,
    results::{Row, RowStatus},
    units,
};
use std::time::{Duration, Instant};

/// The node limit of a run on a random board or without tables, since the weakest would not end.
pub const DEFAULT_NODE_LIMIT: u64 = 3_000_000;
/// Short searches are repeated until their series has taken this long.
const SERIES_TIME: Duration = Duration::from_millis(200);
/// A mean time ties with the least one unless it is more than this many times as long.
const TIE_RATIO: f64 = 1.15;
/// A shorter time counts as this, so that it has a place on a logarithmic axis.
const SHORTEST_SECONDS: f64 = 1e-7;
const MICROSECONDS_PER_SECOND: f64 = 1e6;

/// The search of one board.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    #[serde(flatten)]
    pub row: Row,
    /// The time that stands for its repeats, which the row has only to a microsecond.
    exact_seconds: f64,
    /// The heuristic's value for the board.
    pub estimate: usize,
}

impl Trial {
    /// Searches an instance that is one of so many `boards` of a series. The least time of several
    /// repeats is the one that other programs have disturbed least.
    pub fn run(
        solver: &Solver,
        instance: &Instance,
        position: u64,
        boards: usize,
        control: &Control,
    ) -> Result<Trial> {
        let (board, goal) = instance.boards.as_ref().map_err(Error::clone)?;
        let started = Instant::now();
        let mut outcome = solver.solve(board, goal, control)?;
        while outcome.status == Status::Solved
            && started.elapsed() < SERIES_TIME.div_f64(boards as f64)
        {
            outcome.time = outcome.time.min(solver.solve(board, goal, control)?.time);
        }
        Ok(Trial {
            row: advising_style().row(solver.options(), instance, position, &outcome),
            exact_seconds: outcome.time.as_secs_f64(),
            estimate: outcome.initial_estimate.unwrap_or(0),
        })
    }

    /// Takes the median of some later `times` in place of its own, if there are any.
    pub fn retime(&mut self, times: &mut [Duration]) {
        times.sort_unstable();
        if let Some(median) = times.get(times.len() / 2) {
            self.exact_seconds = median.as_secs_f64();
            self.row.seconds = Some(median.as_micros() as f64 / MICROSECONDS_PER_SECOND);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.row.status != RowStatus::Solved
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// In seconds.
    Time,
    /// Nodes, counted in either way.
    Expanded,
    Generated,
}

/// A measure of one run or of several.
#[derive(Clone, Copy)]
pub struct Figure {
    pub value: f64,
    /// Whether a run was stopped at a limit, so that the true value may be higher.
    pub is_lower_bound: bool,
}

impl Figure {
    /// The text before the value.
    pub fn sign(self) -> &'static str {
        if self.is_lower_bound { "≥ " } else { "" }
    }
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Measure::Time => "Run time",
            Measure::Expanded => "Nodes expanded",
            Measure::Generated => "Nodes generated",
        }
    }

    pub fn of(self, trial: &Trial) -> Figure {
        let nodes = |count: Option<u64>| count.unwrap_or(0).max(1) as f64;
        Figure {
            value: match self {
                Measure::Time => trial.exact_seconds.max(SHORTEST_SECONDS),
                Measure::Expanded => nodes(trial.row.expanded),
                Measure::Generated => nodes(trial.row.generated),
            },
            is_lower_bound: trial.is_stopped(),
        }
    }

    /// `≥ 3,000,000`, `1.5 ms`
    pub fn write(self, figure: Figure) -> String {
        let value = match self {
            Measure::Time => duration(figure.value),
            _ => units::grouped(figure.value.round() as u64),
        };
        format!("{}{value}", figure.sign())
    }

    /// `3M`, `1.5 ms`
    pub fn write_briefly(self, value: f64) -> String {
        match self {
            Measure::Time => duration(value),
            _ => short(value),
        }
    }
}

pub fn to_microsecond(seconds: f64) -> f64 {
    (seconds * MICROSECONDS_PER_SECOND).round() / MICROSECONDS_PER_SECOND
}

/// The searches of some boards by one method. A stopped run stays in every
/// statistic, at the value that it had reached.
pub struct Series {
    /// The name in tables and plots, which may be a user's text.
    pub name: String,
    /// There is at least one.
    pub trials: Vec<Trial>,
}

impl Series {
    pub fn stopped(&self) -> usize {
        self.trials
            .iter()
            .filter(|trial| trial.is_stopped())
            .count()
    }

    pub fn solved(&self) -> usize {
        self.trials.len() - self.stopped()
    }

    /// `9 of 10`
    pub fn solved_of_all(&self) -> String {
        format!("{} of {}", self.solved(), self.trials.len())
    }

    pub fn sorted(&self, measure: Measure) -> Vec<Figure> {
        let mut figures = Vec::from_iter(self.trials.iter().map(|trial| measure.of(trial)));
        figures.sort_by(|one, other| one.value.total_cmp(&other.value));
        figures
    }

    pub fn median(&self, measure: Measure) -> Figure {
        let figures = self.sorted(measure);
        let low = (figures.len() - 1) / 2;
        let high = figures.len() / 2;
        Figure {
            value: figures[low].value.midpoint(figures[high].value),
            is_lower_bound: figures[..=high].iter().any(|figure| figure.is_lower_bound),
        }
    }

    pub fn mean(&self, measure: Measure) -> Figure {
        self.mean_of(|trial| measure.of(trial).value)
    }

    /// The mean of the lengths, or of the bounds that stopped runs had proved.
    pub fn mean_length(&self) -> Figure {
        self.mean_of(|trial| {
            let length = trial.row.measure().filter(|_| !trial.is_stopped());
            length
                .or(trial.row.lower_bound)
                .unwrap_or_default()
                .to_f64()
        })
    }

    pub fn mean_estimate(&self) -> f64 {
        self.mean_of(|trial| trial.estimate as f64).value
    }

    fn mean_of(&self, value: impl Fn(&Trial) -> f64) -> Figure {
        Figure {
            value: self.trials.iter().map(value).sum::<f64>() / self.trials.len() as f64,
            is_lower_bound: self.stopped() > 0,
        }
    }
}

/// Series that have searched the same boards.
pub struct Ranking<'a>(pub Vec<&'a Series>);

impl<'a> Ranking<'a> {
    /// The series by their means, the least first. Those with a stopped run come after all others.
    pub fn by(&self, measure: Measure) -> Vec<&'a Series> {
        let mut sorted = self.0.clone();
        sorted.sort_by(|one, other| {
            let (one, other) = (one.mean(measure), other.mean(measure));
            let by_limits = one.is_lower_bound.cmp(&other.is_lower_bound);
            by_limits.then(one.value.total_cmp(&other.value))
        });
        sorted
    }

    /// The series with the least mean, and those that tie with it. One with a stopped run cannot win.
    pub fn winners(&self, measure: Measure) -> Vec<&'a Series> {
        let least = self.by(measure)[0].mean(measure).value;
        let most = if measure == Measure::Time {
            least * TIE_RATIO
        } else {
            least
        };
        let wins = |series: &&Series| series.stopped() == 0 && series.mean(measure).value <= most;
        self.0.iter().copied().filter(wins).collect()
    }

    /// Whether a series is marked as a winner. One that runs alone is not.
    pub fn is_marked(&self, series: &Series, measure: Measure) -> bool {
        let mut winners = self.winners(measure).into_iter();
        self.0.len() > 1 && winners.any(|winner| std::ptr::eq(winner, series))
    }

    /// A series's mean, with a star if it wins.
    pub fn marked_mean(&self, series: &Series, measure: Measure) -> String {
        let mark = if self.is_marked(series, measure) {
            "★ "
        } else {
            ""
        };
        format!("{mark}{}", measure.write(series.mean(measure)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn series(name: &str, exact_seconds: f64, status: RowStatus) -> Series {
        let mut row = Row::default();
        row.status = status;
        Series {
            name: name.into(),
            trials: vec![Trial {
                row,
                exact_seconds,
                estimate: 0,
            }],
        }
    }

    #[test]
    fn close_times_tie_and_a_stopped_series_never_wins() {
        let all = [
            series("close", 1.1, RowStatus::Solved),
            series("stopped", 0.5, RowStatus::Limit),
            series("least", 1.0, RowStatus::Solved),
            series("slow", 1.3, RowStatus::Solved),
        ];
        let winners = Ranking(all.iter().collect()).winners(Measure::Time);
        assert_eq!(
            Vec::from_iter(winners.iter().map(|series| &series.name)),
            ["close", "least"]
        );
    }
}
