//! Tells the caller of each layer, and of the time that is left.

use super::outlook;
use crate::{
    control::{Control, Event},
    machine::lock,
};
use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

/// Before so much of the work is done, its pace says little about the rest.
const TELLING_SHARE: f64 = 0.01;

/// Where a count ends.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// When it has reached all of so many states.
    Whole(u64),
    /// After this layer, in lists of states.
    SparseDepth(usize),
    /// After some layer, in a bit array.
    DenseDepth,
}

/// The moment from which the pace is measured.
struct Milestone {
    time: Instant,
    /// The work that had been done by then.
    work: f64,
}

pub(super) struct Herald<'a> {
    control: &'a Control,
    subject: String,
    destination: Destination,
    start: Mutex<Milestone>,
}

impl<'a> Herald<'a> {
    pub fn new(control: &'a Control, subject: String, destination: Destination) -> Self {
        let time = Instant::now();
        Herald {
            control,
            subject,
            destination,
            start: Mutex::new(Milestone { time, work: 0.0 }),
        }
    }

    /// Tells of the last of `layers`, which an earlier run counted.
    pub fn recall(&self, layers: &[u64]) {
        *lock(&self.start) = Milestone {
            time: Instant::now(),
            work: self.work(layers).unwrap_or_default(),
        };
        self.send(layers, true, None);
    }

    /// Tells of the last of `layers`, which has just been counted.
    pub fn announce(&self, layers: &[u64]) {
        self.send(layers, false, self.time_left(layers));
    }

    fn send(&self, layers: &[u64], is_recalled: bool, time_left: Option<Duration>) {
        let depth = layers.len() - 1;
        self.control.send(Event::Layer {
            subject: &self.subject,
            depth,
            states: layers[depth],
            reached: layers.iter().sum(),
            total: match self.destination {
                Destination::Whole(states) => Some(states),
                _ => None,
            },
            is_recalled,
            time_left,
        });
    }

    /// The share of the whole count's work that `layers` took.
    fn work(&self, layers: &[u64]) -> Option<f64> {
        let reached = layers.iter().sum::<u64>() as f64;
        match self.destination {
            Destination::Whole(states) => Some(outlook::work_done(reached / states as f64)),
            Destination::SparseDepth(last) => Some(reached / extrapolated(layers, last)?),
            Destination::DenseDepth => None,
        }
    }

    fn time_left(&self, layers: &[u64]) -> Option<Duration> {
        let work = self.work(layers)?;
        let start = lock(&self.start);
        let timed_work = work - start.work;
        if timed_work < TELLING_SHARE {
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
