//! The measures that runs are compared by.

use slidetile::{Outcome, Status, units};

/// A shorter time counts as this, so that it has a place on a logarithmic axis.
const SHORTEST_SECONDS: f64 = 1e-6;
const MICROSECONDS_A_SECOND: f64 = 1e6;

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
    (seconds * MICROSECONDS_A_SECOND).round() / MICROSECONDS_A_SECOND
}
