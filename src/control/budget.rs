//! The limits of one search, and its count of nodes.

use super::{
    event::{BestSoFar, Event},
    handle::Control,
    shared_memory::{Grant, MemoryShare},
};
use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Nodes,
    Time,
    Memory,
    /// Every solution is longer than those that are wanted.
    Length,
    /// The next bound is higher than the search can count.
    Bound,
    /// A proof would take more nodes than the search is to attempt.
    OutOfReach,
    /// Other searches hold the memory that this one needs. It must give up its own, and start
    /// again when its turn comes.
    Preempted,
    /// A table that the search uses has changed.
    Outdated,
    Cancelled,
}

const REPORT_EVERY_MILLIS: u64 = 250;

/// The limits of a search, apart from memory.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub nodes: u64,
    pub time: Duration,
    /// No longer solution is wanted.
    pub length: usize,
}

impl Limits {
    pub const NONE: Limits = Limits {
        nodes: u64::MAX,
        time: Duration::MAX,
        length: usize::MAX,
    };
}

/// A search's limits and node counts, which all its threads share.
pub(crate) struct Budget<'a> {
    pub control: &'a Control,
    limits: Limits,
    share: MemoryShare<'a>,
    /// Says whether a table has changed. It is asked with each report.
    is_outdated: &'a (dyn Fn() -> bool + Sync),
    /// Reports divide the bound by this.
    denominator: u64,
    started: Instant,
    /// Nanoseconds that do not count, because they went on tables or on waiting for memory.
    untimed: AtomicU64,
    /// Children made, after move pruning.
    generated: AtomicU64,
    /// Nodes whose children were listed.
    expanded: AtomicU64,
    /// When the next report is due, in milliseconds of search.
    next_report: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(
        control: &'a Control,
        limits: Limits,
        share: MemoryShare<'a>,
        is_outdated: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        Self {
            control,
            limits,
            share,
            is_outdated,
            denominator: 1,
            started: Instant::now(),
            untimed: AtomicU64::new(0),
            generated: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            next_report: AtomicU64::new(REPORT_EVERY_MILLIS),
        }
    }

    /// The same budget, for work that is not the search of a board, and so sends no reports.
    pub fn unreported(self) -> Self {
        Self {
            next_report: AtomicU64::new(u64::MAX),
            ..self
        }
    }

    /// The same budget, for a search whose bounds are in parts, of which `denominator` make one.
    pub fn in_parts_of(self, denominator: u64) -> Self {
        Self {
            denominator,
            ..self
        }
    }

    /// A budget for a little more work after a stop, with the same memory and no reports.
    pub fn after_stop(self, time: Duration) -> Self {
        static UNCANCELLED: LazyLock<Control> = LazyLock::new(Control::new);
        let limits = Limits {
            time,
            ..Limits::NONE
        };
        Budget::new(&UNCANCELLED, limits, self.share, self.is_outdated).unreported()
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
        self.limits.nodes.saturating_sub(self.generated())
    }

    pub fn has_node_limit(&self) -> bool {
        self.limits.nodes != Limits::NONE.nodes
    }

    /// Whether a limit on nodes or time will end the search, however hard the board is.
    pub fn is_limited(&self) -> bool {
        self.has_node_limit() || self.limits.time != Limits::NONE.time
    }

    pub fn is_out_of_time(&self) -> bool {
        self.elapsed() >= self.limits.time
    }

    /// Whether a solution of this `length` is of any use.
    pub fn wants(&self, length: usize) -> bool {
        length <= self.limits.length
    }

    /// The length of the longest solution that is of any use.
    pub fn longest(&self) -> usize {
        self.limits.length
    }

    /// Whether any solution is wanted, and not just one up to some length.
    pub fn wants_any_length(&self) -> bool {
        self.limits.length == Limits::NONE.length
    }

    /// The most bytes that the search may keep in nodes.
    pub fn memory(&self) -> u64 {
        self.share.limit()
    }

    /// An empty reservation, for one of the search's structures.
    pub fn reserve(&self) -> Reservation<'_> {
        Reservation {
            budget: self,
            bytes: 0,
        }
    }

    pub fn elapsed(&self) -> Duration {
        let untimed = Duration::from_nanos(self.untimed.load(Relaxed));
        self.started.elapsed().saturating_sub(untimed)
    }

    /// Runs `work` with the clock stopped.
    pub fn untimed<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let nanoseconds = started.elapsed().as_nanos() as u64;
        self.untimed.fetch_add(nanoseconds, Relaxed);
        result
    }

    /// Whether a table that the search uses has changed.
    pub fn is_outdated(&self) -> bool {
        (self.is_outdated)()
    }

    /// Says whether the search must stop, and now and then reports how far it is.
    pub fn poll(&self, bound: usize, forecast: Option<u64>) -> Result<(), Stop> {
        self.poll_with(bound, forecast, None)
    }

    /// As [`poll`](Self::poll), for a search that has a solution already.
    pub fn poll_with_best(&self, bound: usize, best_so_far: BestSoFar) -> Result<(), Stop> {
        self.poll_with(bound, None, Some(best_so_far))
    }

    fn poll_with(
        &self,
        bound: usize,
        forecast: Option<u64>,
        best_so_far: Option<BestSoFar>,
    ) -> Result<(), Stop> {
        let elapsed = self.elapsed();
        if self.control.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if !self.wants(bound) {
            return Err(Stop::Length);
        }
        if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        }
        if elapsed >= self.limits.time {
            return Err(Stop::Time);
        }
        if self.claim_report(elapsed) {
            if self.is_outdated() {
                return Err(Stop::Outdated);
            }
            self.control.send(Event::Search {
                bound: bound / self.denominator as usize,
                generated: self.generated(),
                seconds: elapsed.as_secs_f64(),
                forecast,
                best_so_far,
                board: self.control.board(),
            });
        }
        Ok(())
    }

    /// Whether a report is due, and this thread is the one to make it.
    fn claim_report(&self, elapsed: Duration) -> bool {
        let now = elapsed.as_millis() as u64;
        let put_off = |due| (now >= due).then_some(now + REPORT_EVERY_MILLIS);
        self.next_report
            .fetch_update(Relaxed, Relaxed, put_off)
            .is_ok()
    }
}

/// The memory of one of a search's structures, until dropped.
pub(crate) struct Reservation<'a> {
    budget: &'a Budget<'a>,
    bytes: u64,
}

impl Reservation<'_> {
    /// Makes the reservation `bytes` in all, which may mean waiting for other searches.
    pub fn resize(&mut self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.bytes {
            self.shrink_to(bytes);
            return Ok(());
        }
        let Budget { share, control, .. } = self.budget;
        let ask = || match share.take(bytes - self.bytes) {
            Grant::Given => Some(Ok(())),
            Grant::OverLimit => Some(Err(Stop::Memory)),
            Grant::Preempted => Some(Err(Stop::Preempted)),
            Grant::NotYet => None,
        };
        let wait = || control.wait_for(ask).unwrap_or(Err(Stop::Cancelled));
        ask().unwrap_or_else(|| self.budget.untimed(wait))?;
        self.bytes = bytes;
        Ok(())
    }

    /// Brings the reservation as near to `bytes` as it can without waiting, and returns its size.
    pub fn resize_towards(&mut self, bytes: u64) -> u64 {
        if bytes <= self.bytes {
            self.shrink_to(bytes);
        } else {
            self.bytes += self.budget.share.take_spare(bytes - self.bytes);
        }
        self.bytes
    }

    fn shrink_to(&mut self, bytes: u64) {
        if bytes < self.bytes {
            self.budget.share.give_back(self.bytes - bytes);
            self.bytes = bytes;
        }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// A thread's own node counts, which are added to the budget when it is flushed or dropped. So the
/// thread need not update the shared budget for each node.
pub(crate) struct NodeCounter<'a> {
    budget: &'a Budget<'a>,
    /// The nodes generated since the last flush.
    pub generated: u64,
    /// The nodes expanded since the last flush.
    pub expanded: u64,
}

impl<'a> NodeCounter<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        NodeCounter {
            budget,
            generated: 0,
            expanded: 0,
        }
    }

    #[inline]
    pub fn flush(&mut self) {
        let generated = std::mem::take(&mut self.generated);
        let expanded = std::mem::take(&mut self.expanded);
        self.budget.count(generated, expanded);
    }
}

impl Drop for NodeCounter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.flush();
    }
}
