//! Shares some subtrees among threads, by work stealing.
//!
//! The calling thread starts alone. Once the subtrees prove large, it starts helpers on the cores
//! that no other search is using. A thread takes fresh subtrees while there are any, and after that
//! the subtrees that busy threads split off their stacks.

use super::context::Context;
use crate::{
    control::{NodeCounter, Stop},
    machine::{into_inner, lock},
};
use crossbeam::utils::Backoff;
use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::*},
    },
    thread,
    time::Duration,
};

/// The nodes between two checks of the limits and of the other threads. They grow with the search.
const MIN_POLL_NODES: u64 = 256;
const MAX_POLL_NODES: u64 = 8192;
/// The nodes that the calling thread generates for each helper that it may start.
const NODES_PER_HELPER: u64 = 32_768;
/// How long a thread sleeps between checks for work, once it has spun for a while.
const POLL_INTERVAL: Duration = Duration::from_micros(20);

/// One thread's depth-first search.
pub(super) trait Worker: Send + Sized {
    /// The roots of some subtrees.
    type Roots: Send;

    /// Whether it has nothing left to search.
    fn is_idle(&self) -> bool;

    /// Gives an idle worker something to search.
    fn start(&mut self, roots: Self::Roots);

    /// Generates about so many `nodes`, or fewer if it runs out. `Break` ends the search on all
    /// threads.
    fn run(&mut self, nodes: u64, counter: &mut NodeCounter) -> Result<ControlFlow<()>, Stop>;

    /// Gives up some of its largest subtrees, if it has enough.
    fn split_off(&mut self) -> Option<Self::Roots>;

    /// Hands over what it has found.
    fn finish(self) {}
}

/// Searches the subtrees that `next_roots` gives, with a worker for each thread.
pub(super) fn search<W: Worker>(
    next_roots: &(dyn Fn() -> Option<W::Roots> + Sync),
    new_worker: &(dyn Fn() -> W + Sync),
    context: Context,
) -> Result<(), Stop> {
    let shared = Shared {
        next_roots,
        context,
        offers: Mutex::default(),
        busy: AtomicUsize::new(0),
        waiting: AtomicUsize::new(0),
        is_ended: AtomicBool::new(false),
        stop: Mutex::default(),
    };
    let help = || {
        let _guard = EndOnPanic(&shared.is_ended);
        let mut helper = Thread::new(new_worker(), true);
        while helper.step(&shared) {}
        helper.worker.finish();
    };
    let mut caller = Thread::new(new_worker(), false);
    while caller.step(&shared) {
        if caller.generated >= NODES_PER_HELPER && context.cores.within_reach() > 1 {
            context.cores.with_helpers(&help, |start_helper| {
                let _guard = EndOnPanic(&shared.is_ended);
                while caller.step(&shared) {
                    let mut wanted = 0..caller.generated / NODES_PER_HELPER;
                    while wanted.next().is_some() && start_helper() {}
                }
            });
        }
    }
    caller.worker.finish();
    into_inner(shared.stop).map_or(Ok(()), Err)
}

struct Shared<'a, R> {
    next_roots: &'a (dyn Fn() -> Option<R> + Sync),
    context: Context<'a>,
    /// The subtrees that busy threads have split off for idle ones.
    offers: Mutex<Vec<R>>,
    /// The threads that hold work, plus the offers. All is done when this is 0 and no fresh
    /// subtrees are left.
    busy: AtomicUsize,
    /// The threads that wait for an offer.
    waiting: AtomicUsize,
    /// Tells every thread to stop, whatever is left.
    is_ended: AtomicBool,
    stop: Mutex<Option<Stop>>,
}

impl<R> Shared<'_, R> {
    /// Waits for subtrees, unless there will be no more or the thread `must_leave`. The thread then
    /// counts as busy.
    fn take(&self, must_leave: impl Fn() -> bool) -> Option<R> {
        if must_leave() {
            return None;
        }
        self.busy.fetch_add(1, AcqRel);
        if let Some(roots) = (self.next_roots)() {
            return Some(roots);
        }
        self.busy.fetch_sub(1, AcqRel);

        self.waiting.fetch_add(1, Relaxed);
        let backoff = Backoff::new();
        let mut offer = None;
        while !must_leave() && self.busy.load(Acquire) > 0 {
            // An offer's count in `busy` passes to the thread that takes it.
            offer = lock(&self.offers).pop();
            if offer.is_some() {
                break;
            } else if backoff.is_completed() {
                thread::sleep(POLL_INTERVAL);
            } else {
                backoff.snooze();
            }
        }
        self.waiting.fetch_sub(1, Relaxed);
        offer
    }

    /// Whether a thread is waiting and there is no offer for it.
    fn wants_offer(&self) -> bool {
        let waiting = self.waiting.load(Relaxed);
        waiting > 0 && waiting > lock(&self.offers).len()
    }

    fn offer(&self, roots: R) {
        self.busy.fetch_add(1, AcqRel);
        lock(&self.offers).push(roots);
    }
}

struct Thread<W> {
    worker: W,
    /// A helper takes no more subtrees once its core is wanted for another board.
    is_helper: bool,
    generated: u64,
}

impl<W: Worker> Thread<W> {
    fn new(worker: W, is_helper: bool) -> Self {
        Thread {
            worker,
            is_helper,
            generated: 0,
        }
    }

    /// Searches up to the next check of the limits, and says whether there may be more to do.
    fn step(&mut self, shared: &Shared<W::Roots>) -> bool {
        let is_ended = || shared.is_ended.load(Relaxed);
        if self.worker.is_idle() {
            let is_core_wanted = || self.is_helper && shared.context.cores.are_overbooked();
            let Some(roots) = shared.take(|| is_ended() || is_core_wanted()) else {
                return false;
            };
            self.worker.start(roots);
        }
        if is_ended() {
            return false;
        }
        let flow = self.run(shared.context).unwrap_or_else(|stop| {
            *lock(&shared.stop) = Some(stop);
            ControlFlow::Break(())
        });
        if flow.is_break() {
            shared.is_ended.store(true, Relaxed);
            return false;
        }
        if shared.wants_offer()
            && let Some(roots) = self.worker.split_off()
        {
            shared.offer(roots);
        }
        if self.worker.is_idle() {
            shared.busy.fetch_sub(1, AcqRel);
        }
        true
    }

    fn run(&mut self, context: Context) -> Result<ControlFlow<()>, Stop> {
        context.poll()?;
        let nodes = self.generated.clamp(MIN_POLL_NODES, MAX_POLL_NODES);
        let nodes = nodes.min(context.budget.nodes_left());
        let mut counter = NodeCounter::new(context.budget);
        let flow = self.worker.run(nodes, &mut counter);
        self.generated += counter.generated;
        (context.on_nodes)(counter.generated);
        flow
    }
}

/// Ends the search if its thread panics, so that the others do not wait for that thread.
struct EndOnPanic<'a>(&'a AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
