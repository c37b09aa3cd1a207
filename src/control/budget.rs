//! The limits of one search, and its count of nodes.

use super::{Control, Event};
use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Nodes,
    Time,
    Memory,
    Cancelled,
}

const REPORT_EVERY_MILLIS: u64 = 250;

/// Shared by all the threads of a search.
pub(crate) struct Budget<'a> {
    pub control: &'a Control,
    /// The bytes that the search may keep in nodes.
    pub memory: u64,
    node_limit: u64,
    time_limit: Duration,
    started: Instant,
    /// Nanoseconds that do not count, because tables were being opened or built.
    excused: AtomicU64,
    /// Children made, after move pruning.
    generated: AtomicU64,
    /// Nodes whose children were listed.
    expanded: AtomicU64,
    next_report: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(
        control: &'a Control,
        nodes: Option<u64>,
        time: Option<Duration>,
        memory: u64,
    ) -> Self {
        Self {
            control,
            memory,
            node_limit: nodes.unwrap_or(u64::MAX),
            time_limit: time.unwrap_or(Duration::MAX),
            started: Instant::now(),
            excused: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            next_report: AtomicU64::new(REPORT_EVERY_MILLIS),
        }
    }

    pub fn count(&self, generated: u64, expanded: u64) {
        self.generated.fetch_add(generated, Relaxed);
        self.expanded.fetch_add(expanded, Relaxed);
    }

    pub fn generated(&self) -> u64 {
        self.generated.load(Relaxed)
    }

    pub fn expanded(&self) -> u64 {
        self.expanded.load(Relaxed)
    }

    pub fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.generated())
    }

    pub fn elapsed(&self) -> Duration {
        self.started
            .elapsed()
            .saturating_sub(Duration::from_nanos(self.excused.load(Relaxed)))
    }

    /// Runs `work` with the clock stopped.
    pub fn excuse<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.excused
            .fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    /// Says whether the search must stop, and now and then reports how far it is.
    pub fn poll(&self, bound: usize, forecast: Option<u64>) -> Result<(), Stop> {
        let elapsed = self.elapsed();
        if self.control.is_cancelled() {
            return Err(Stop::Cancelled);
        } else if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        } else if elapsed >= self.time_limit {
            return Err(Stop::Time);
        }
        let (now, due) = (elapsed.as_millis() as u64, self.next_report.load(Relaxed));
        if now >= due
            && self
                .next_report
                .compare_exchange(due, now + REPORT_EVERY_MILLIS, Relaxed, Relaxed)
                .is_ok()
        {
            let (generated, seconds) = (self.generated(), elapsed.as_secs_f64());
            self.control.send(Event::Search {
                bound,
                generated,
                seconds,
                forecast,
            });
        }
        Ok(())
    }
}
