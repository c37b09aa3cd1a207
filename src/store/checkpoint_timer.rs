//! When to write a checkpoint.

use std::time::{Duration, Instant};

/// The cost of the syncs, however little is written.
const OVERHEAD_SECONDS: f64 = 0.01;
/// A modest disk's speed, assumed until one has been measured.
const ASSUMED_BYTES_PER_SECOND: f64 = 300e6;
/// A smaller checkpoint's time says more about the syncs than about the disk's speed.
const MEASURABLE_BYTES: u64 = 64 << 20;

/// Spaces checkpoints so that they take a bounded share of a run.
pub(crate) struct CheckpointTimer {
    /// The work between checkpoints, as a multiple of a checkpoint's cost.
    ratio: f64,
    seconds_per_byte: f64,
    since: Instant,
}

impl CheckpointTimer {
    /// The ratio that asks for a checkpoint at every chance.
    #[cfg(test)]
    pub const ALWAYS: f64 = 0.0;
    /// The ratio that asks for none.
    pub const NEVER: f64 = f64::INFINITY;

    pub fn new(ratio: f64) -> CheckpointTimer {
        CheckpointTimer {
            ratio,
            seconds_per_byte: 1.0 / ASSUMED_BYTES_PER_SECOND,
            since: Instant::now(),
        }
    }

    /// Whether it is time for a checkpoint of this size.
    pub fn is_due(&self, bytes: u64) -> bool {
        let cost = OVERHEAD_SECONDS + bytes as f64 * self.seconds_per_byte;
        self.since.elapsed().as_secs_f64() >= self.ratio * cost
    }

    /// Records a checkpoint, and learns the disk's speed from a large one.
    pub fn saved(&mut self, bytes: u64, took: Duration) {
        if bytes >= MEASURABLE_BYTES {
            self.seconds_per_byte = took.as_secs_f64() / bytes as f64;
        }
        self.since = Instant::now();
    }
}
