//! The runs of one heuristic on one size, and their statistics.

use super::measure::{Figure, Measure};
use slidetile::{Board, Heuristic, Outcome, Size, Status};
use std::time::Duration;

/// One search.
pub struct Trial {
    pub board: Board,
    pub outcome: Outcome,
}

/// A stopped run stays in every statistic, at the value that it had reached.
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

    pub fn solved(&self) -> usize {
        let is_solved = |trial: &&Trial| trial.outcome.status == Status::Solved;
        self.trials.iter().filter(is_solved).count()
    }

    pub fn stopped(&self) -> usize {
        self.trials.len() - self.solved()
    }

    pub fn mean_estimate(&self) -> f64 {
        let estimate = |trial: &Trial| trial.outcome.initial_estimate;
        let sum: usize = self.trials.iter().filter_map(estimate).sum();
        sum as f64 / self.trials.len() as f64
    }

    /// The mean of the optimal lengths, or of the bounds that stopped runs had proved.
    pub fn mean_length(&self) -> Figure {
        let sum: usize = self
            .trials
            .iter()
            .map(|trial| trial.outcome.lower_bound)
            .sum();
        Figure {
            value: sum as f64 / self.trials.len() as f64,
            is_lower_bound: self.stopped() > 0,
        }
    }

    /// In the order of the starts.
    pub fn figures(&self, measure: Measure) -> impl Iterator<Item = Figure> {
        let trials = self.trials.iter();
        trials.map(move |trial| measure.of(&trial.outcome))
    }

    fn sorted(&self, measure: Measure) -> Vec<Figure> {
        let mut figures: Vec<Figure> = self.figures(measure).collect();
        figures.sort_by(|one, other| one.value.total_cmp(&other.value));
        figures
    }

    pub fn least(&self, measure: Measure) -> Figure {
        self.sorted(measure)[0]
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

    pub fn most(&self, measure: Measure) -> Figure {
        let values = self.figures(measure).map(|figure| figure.value);
        Figure {
            value: values.fold(0.0, f64::max),
            is_lower_bound: self.stopped() > 0,
        }
    }

    pub fn mean(&self, measure: Measure) -> Figure {
        let total: f64 = self.figures(measure).map(|figure| figure.value).sum();
        Figure {
            value: total / self.trials.len() as f64,
            is_lower_bound: self.stopped() > 0,
        }
    }
}
