//! The measures that runs are compared by.

use slidetile::{Outcome, Status, units};

/// A shorter time counts as this, so that it has a place on a logarithmic axis.
const SHORTEST_SECONDS: f64 = 1e-6;
const MICROSECONDS_PER_SECOND: f64 = 1e6;

#[derive(Clone, Copy)]
pub enum Measure {
    /// In seconds.
    Time,
    /// The nodes expanded.
    Nodes,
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
    pub fn of(self, outcome: &Outcome) -> Figure {
        Figure {
            value: match self {
                Measure::Time => outcome.time.as_secs_f64().max(SHORTEST_SECONDS),
                Measure::Nodes => outcome.expanded.max(1) as f64,
            },
            is_lower_bound: outcome.status != Status::Solved,
        }
    }

    /// `≥ 3,000,000`, `1.5 ms`
    pub fn write(self, figure: Figure) -> String {
        let sign = figure.sign();
        let value = match self {
            Measure::Time => duration(figure.value),
            Measure::Nodes => units::grouped(figure.value.round() as u64),
        };
        format!("{sign}{value}")
    }
}

/// `250 µs`, `1.5 ms`, `12 s`
pub fn duration(seconds: f64) -> String {
    /// The least part of a unit that the next smaller unit would round to 1000.
    const NEARLY_ONE: f64 = 0.9995;
    /// Under this, tenths are shown too.
    const TWO_DIGITS: f64 = 10.0;

    let units = [(1.0, "s"), (1e3, "ms")];
    let mut scaled = units
        .into_iter()
        .map(|(a_second, unit)| (seconds * a_second, unit));
    let (value, unit) = scaled
        .find(|&(value, _)| value >= NEARLY_ONE)
        .unwrap_or((seconds * 1e6, "µs"));
    let rounded = if value < TWO_DIGITS {
        (value * 10.0).round() / 10.0
    } else {
        value.round()
    };
    format!("{rounded} {unit}")
}

pub fn to_microsecond(seconds: f64) -> f64 {
    (seconds * MICROSECONDS_PER_SECOND).round() / MICROSECONDS_PER_SECOND
}

/// The statistics of one or more searches. A stopped run stays in every statistic, at the value
/// that it had reached.
pub trait Runs {
    fn outcomes(&self) -> impl ExactSizeIterator<Item = &Outcome>;

    fn solved(&self) -> usize {
        let is_solved = |outcome: &&Outcome| outcome.status == Status::Solved;
        self.outcomes().filter(is_solved).count()
    }

    fn stopped(&self) -> usize {
        self.outcomes().len() - self.solved()
    }

    /// A figure for each run, in order.
    fn figures(&self, measure: Measure) -> impl Iterator<Item = Figure> {
        self.outcomes().map(move |outcome| measure.of(outcome))
    }

    fn sorted(&self, measure: Measure) -> Vec<Figure> {
        let mut figures: Vec<Figure> = self.figures(measure).collect();
        figures.sort_by(|one, other| one.value.total_cmp(&other.value));
        figures
    }

    fn least(&self, measure: Measure) -> Figure {
        self.sorted(measure)[0]
    }

    fn median(&self, measure: Measure) -> Figure {
        let figures = self.sorted(measure);
        let low = (figures.len() - 1) / 2;
        let high = figures.len() / 2;
        Figure {
            value: figures[low].value.midpoint(figures[high].value),
            is_lower_bound: figures[..=high].iter().any(|figure| figure.is_lower_bound),
        }
    }

    fn most(&self, measure: Measure) -> Figure {
        let values = self.figures(measure).map(|figure| figure.value);
        Figure {
            value: values.fold(0.0, f64::max),
            is_lower_bound: self.stopped() > 0,
        }
    }

    fn mean(&self, measure: Measure) -> Figure {
        self.mean_of(|outcome| measure.of(outcome).value)
    }

    /// The mean of the optimal lengths, or of the bounds that stopped runs had proved.
    fn mean_length(&self) -> Figure {
        self.mean_of(|outcome| outcome.lower_bound as f64)
    }

    fn mean_of(&self, value: impl Fn(&Outcome) -> f64) -> Figure {
        Figure {
            value: self.outcomes().map(value).sum::<f64>() / self.outcomes().len() as f64,
            is_lower_bound: self.stopped() > 0,
        }
    }
}
