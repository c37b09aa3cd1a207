//! Reports each layer to the caller, with the time that is left.

use crate::{
    control::{Control, Event},
    machine::lock,
};
use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

/// Before this share of the work is done, the pace says little about the rest.
const MIN_MEASURED_SHARE: f64 = 0.01;

/// The log odds of the work that is done follow those of the states that are reached, along a line
/// with this slope and this height.
const WORK_SLOPE: f64 = 0.57;
const WORK_LEAD: f64 = 0.4;

/// Where a count ends.
#[derive(Clone, Copy)]
pub(super) enum CountEnd {
    /// After all of so many states.
    Whole(u64),
    /// After this layer, in lists of states.
    SparseDepth(usize),
    /// After some layer, in a bit array.
    DenseDepth,
}

/// The moment from which the pace is measured.
struct PaceStart {
    time: Instant,
    /// The work that had been done by then.
    work: f64,
}

pub(super) struct ProgressReporter<'a> {
    control: &'a Control,
    subject: String,
    end: CountEnd,
    start: Mutex<PaceStart>,
}

impl<'a> ProgressReporter<'a> {
    pub fn new(control: &'a Control, subject: String, end: CountEnd) -> Self {
        let time = Instant::now();
        ProgressReporter {
            control,
            subject,
            end,
            start: Mutex::new(PaceStart { time, work: 0.0 }),
        }
    }

    /// Reports the last of `layers`, which an earlier run counted.
    pub fn report_resumed(&self, layers: &[u64]) {
        *lock(&self.start) = PaceStart {
            time: Instant::now(),
            work: self.work(layers).unwrap_or_default(),
        };
        self.send(layers, true, None);
    }

    /// Reports the last of `layers`, which has just been counted.
    pub fn report(&self, layers: &[u64]) {
        self.send(layers, false, self.time_left(layers));
    }

    fn send(&self, layers: &[u64], is_recalled: bool, time_left: Option<Duration>) {
        let depth = layers.len() - 1;
        self.control.send(Event::Layer {
            subject: &self.subject,
            depth,
            states: layers[depth],
            reached: layers.iter().sum(),
            total: match self.end {
                CountEnd::Whole(states) => Some(states),
                _ => None,
            },
            is_recalled,
            time_left,
        });
    }

    /// The share of the whole count's work that `layers` took.
    fn work(&self, layers: &[u64]) -> Option<f64> {
        let reached = layers.iter().sum::<u64>() as f64;
        match self.end {
            CountEnd::Whole(states) => Some(work_done(reached / states as f64)),
            CountEnd::SparseDepth(last) => Some(reached / extrapolated(layers, last)?),
            CountEnd::DenseDepth => None,
        }
    }

    fn time_left(&self, layers: &[u64]) -> Option<Duration> {
        let work = self.work(layers)?;
        let start = lock(&self.start);
        let timed_work = work - start.work;
        if timed_work < MIN_MEASURED_SHARE {
            return None;
        }
        let seconds = start.time.elapsed().as_secs_f64() / timed_work * (1.0 - work);
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// The states up to layer `last`, if the layers go on growing as they now do.
fn extrapolated(layers: &[u64], last: usize) -> Option<f64> {
    let &[older, _, newest] = layers.last_chunk()?;
    let growth = (newest as f64 / older as f64).sqrt();
    let layers_left = (last - (layers.len() - 1)) as f64;
    let coming = newest as f64 * growth * (growth.powf(layers_left) - 1.0) / (growth - 1.0);
    Some(layers.iter().sum::<u64>() as f64 + coming).filter(|states| states.is_finite())
}

/// The share of a whole count's work that is done when it has reached a share of the states.
fn work_done(reached: f64) -> f64 {
    let log_odds = (reached / (1.0 - reached)).ln();
    1.0 / (1.0 + (-WORK_SLOPE * log_odds - WORK_LEAD).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layers_that_double_are_expected_to_go_on_doubling() {
        assert_eq!(extrapolated(&[1, 2, 4], 4), Some(31.0));
        assert_eq!(extrapolated(&[1, 2, 4], 2), Some(7.0));
        assert_eq!(extrapolated(&[1, 2], 4), None);
        assert_eq!(extrapolated(&[2, 2, 2], 4), None);
    }
}
