//! Searches some subtrees to a bound, sharing them among threads by work stealing.

use super::{
    engine::{BATCH, Engine, Worker},
    node::Node,
};
use crate::{
    control::{Budget, Stop},
    machine::{Cores, lock},
};
use crossbeam::{deque::Injector, utils::Backoff};
use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::*},
    },
    thread::Scope,
    time::Duration,
};

/// The nodes between two looks at the limits and at the other threads.
const POLL_NODES: u64 = 4096;
/// The nodes that the caller's thread generates for each helper that it may start.
const RECRUIT_NODES: u64 = 16_384;

/// What a sweep is to do.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub bound: usize,
    /// The bound to report: all shorter lengths are ruled out.
    pub proven: usize,
    pub forecast: Option<u64>,
    /// Whether to go on after the first solution.
    pub all: bool,
    /// Gives up after this much [`cost`](Swept::cost).
    pub patience: u64,
    /// The most nodes kept of the fringe; 0 for none.
    pub fringe: usize,
    /// Children of shallower nodes are left out of the fringe from the start.
    pub floor: u8,
}

pub(super) struct Swept<const PARTS: usize, const CELLS: usize> {
    pub goals: Vec<u64>,
    pub stop: Option<Stop>,
    /// Look-ups and nodes generated, which together follow the time taken.
    pub cost: u64,
    /// Children that were just over the bound: all of those whose parents had made at least `floor`
    /// moves.
    pub fringe: Vec<Node<PARTS, CELLS>>,
    pub floor: u8,
}

struct Sweep<'a, 'e, const PARTS: usize, const CELLS: usize> {
    engine: &'a Engine<'e, PARTS, CELLS>,
    aim: Aim,
    budget: &'a Budget<'a>,
    cores: &'a Cores,
    seeds: &'a [Node<PARTS, CELLS>],
    /// The indices of the seeds not yet started, the most promising last.
    waiting: Mutex<Vec<u32>>,
    /// Subtrees that busy threads have put up for idle ones to steal.
    offered: Injector<Vec<Node<PARTS, CELLS>>>,
    /// Threads that hold work, and offers not yet taken. The sweep is over when this is 0 and no
    /// seeds are left.
    busy: AtomicUsize,
    hungry: AtomicUsize,
    /// Threads that have joined and not left. They share the room for the fringe.
    workers: AtomicUsize,
    ended: AtomicBool,
    cost: AtomicU64,
    result: Mutex<Swept<PARTS, CELLS>>,
}

/// Searches the subtrees of `seeds`, the most promising first.
pub(super) fn sweep<'e, const PARTS: usize, const CELLS: usize>(
    engine: &Engine<'e, PARTS, CELLS>,
    worker: &mut Worker<'e, PARTS, CELLS>,
    seeds: &[Node<PARTS, CELLS>],
    aim: Aim,
    (budget, cores): (&Budget, &Cores),
) -> Swept<PARTS, CELLS> {
    let sweep = Sweep {
        engine,
        aim,
        budget,
        cores,
        seeds,
        waiting: Mutex::new(by_promise(seeds)),
        offered: Injector::new(),
        busy: AtomicUsize::new(0),
        hungry: AtomicUsize::new(0),
        workers: AtomicUsize::new(0),
        ended: AtomicBool::new(false),
        cost: AtomicU64::new(0),
        result: Mutex::new(Swept {
            goals: Vec::new(),
            stop: None,
            cost: 0,
            fringe: Vec::new(),
            floor: aim.floor,
        }),
    };
    std::thread::scope(|scope| sweep.work(worker, Some(scope)));
    Swept {
        cost: sweep.cost.into_inner(),
        ..sweep
            .result
            .into_inner()
            .unwrap_or_else(|error| error.into_inner())
    }
}

/// Ends the sweep if its thread panics, so that the others do not wait for it.
struct EndOnPanic<'a>(&'a AtomicBool);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Relaxed);
    }
}

impl<'e, const PARTS: usize, const CELLS: usize> Sweep<'_, 'e, PARTS, CELLS> {
    /// The caller's thread has a `scope` to start helpers in. A helper leaves when its core is
    /// wanted.
    fn work<'s>(&'s self, worker: &mut Worker<'e, PARTS, CELLS>, scope: Option<&'s Scope<'s, '_>>) {
        let _guard = EndOnPanic(&self.ended);
        let must_leave = || scope.is_none() && self.cores.are_overbooked();
        let mut generated = 0;
        self.workers.fetch_add(1, Relaxed);
        worker.stack.clear();
        worker.floor = if self.aim.fringe == 0 {
            u8::MAX
        } else {
            self.aim.floor
        };
        while !must_leave() && self.take_work(worker) {
            while !self.ended.load(Relaxed) && (!worker.stack.is_empty() || self.take_seeds(worker))
            {
                worker.batch = if generated < POLL_NODES {
                    BATCH / 2
                } else {
                    BATCH
                };
                self.engine.run(
                    worker,
                    self.aim.bound as u8,
                    POLL_NODES.min(self.budget.nodes_left()),
                );
                generated += worker.generated;
                self.account(worker);
                if must_leave() {
                    self.offer(std::mem::take(&mut worker.stack));
                    break;
                } else if self.hungry.load(Relaxed) > self.offered.len()
                    && worker.stack.len() > 2 * BATCH
                {
                    // The bottom of the stack holds the largest subtrees.
                    let share = (worker.stack.len() / 4).min(BATCH);
                    self.offer(worker.stack.drain(..share).collect());
                }
                if let Some(scope) = scope.filter(|_| generated >= RECRUIT_NODES) {
                    (0..generated / RECRUIT_NODES)
                        .map_while(|_| self.cores.borrow())
                        .for_each(|core| {
                            let help = move || (self.work(&mut Worker::new(), None), drop(core));
                            // Without the thread, the search only takes longer.
                            std::thread::Builder::new().spawn_scoped(scope, help).ok();
                        });
                    generated = generated.min(64 * RECRUIT_NODES);
                }
            }
            self.busy.fetch_sub(1, AcqRel);
        }
        self.workers.fetch_sub(1, Relaxed);
        let mut result = lock(&self.result);
        result.goals.append(&mut worker.goals);
        result.floor = result.floor.max(worker.floor);
        if result.fringe.is_empty() {
            std::mem::swap(&mut result.fringe, &mut worker.fringe);
        } else {
            result.fringe.append(&mut worker.fringe);
        }
    }

    fn offer(&self, nodes: Vec<Node<PARTS, CELLS>>) {
        self.busy.fetch_add(1, AcqRel);
        self.offered.push(nodes);
    }

    fn take_seeds(&self, worker: &mut Worker<PARTS, CELLS>) -> bool {
        let mut waiting = lock(&self.waiting);
        let (all, started) = (waiting.len(), self.seeds.len() - waiting.len());
        // Few at first, when a solution is likely to be near.
        let rest = all.saturating_sub((started / 8).clamp(BATCH / 4, 8 * BATCH));
        worker.stack.extend(
            waiting
                .drain(rest..)
                .map(|index| self.seeds[index as usize]),
        );
        rest < all
    }

    /// Waits for work and counts the thread as busy, or returns false at the end of the sweep.
    fn take_work(&self, worker: &mut Worker<PARTS, CELLS>) -> bool {
        self.busy.fetch_add(1, AcqRel);
        if !self.ended.load(Relaxed) && self.take_seeds(worker) {
            return true;
        }
        self.busy.fetch_sub(1, AcqRel);
        self.hungry.fetch_add(1, Relaxed);
        let backoff = Backoff::new();
        while !self.ended.load(Relaxed) && self.busy.load(Acquire) > 0 {
            if let Some(nodes) = self.offered.steal().success() {
                worker.stack.extend_from_slice(&nodes);
                self.hungry.fetch_sub(1, Relaxed);
                return true;
            }
            if backoff.is_completed() {
                std::thread::sleep(Duration::from_micros(20))
            } else {
                backoff.snooze()
            }
        }
        self.hungry.fetch_sub(1, Relaxed);
        false
    }

    /// Hands in the counts, keeps the fringe small, and ends the sweep if there is cause.
    fn account(&self, worker: &mut Worker<PARTS, CELLS>) {
        let cost = worker.generated + std::mem::take(&mut worker.lookups);
        self.budget.count(
            std::mem::take(&mut worker.generated),
            std::mem::take(&mut worker.expanded),
        );
        let room = self.aim.fringe / self.workers.load(Relaxed);
        if worker.fringe.len() > room {
            worker.floor = floor_for(&worker.fringe, room / 2);
            worker.fringe.retain(|node| node.moves > worker.floor);
        }
        let patient = self.cost.fetch_add(cost, Relaxed) + cost <= self.aim.patience;
        if !patient || !self.aim.all && !worker.goals.is_empty() {
            self.ended.store(true, Relaxed);
        } else if let Err(stop) = self.budget.poll(self.aim.proven, self.aim.forecast) {
            lock(&self.result).stop = Some(stop);
            self.ended.store(true, Relaxed);
        }
    }
}

/// The lowest floor that leaves at most `most` of `fringe`.
pub(super) fn floor_for<const PARTS: usize, const CELLS: usize>(
    fringe: &[Node<PARTS, CELLS>],
    most: usize,
) -> u8 {
    let (mut counts, mut deeper) = ([0; 256], 0);
    fringe
        .iter()
        .for_each(|node| counts[usize::from(node.moves)] += 1);
    let too_many = |&moves: &u8| {
        deeper += counts[usize::from(moves)];
        deeper > most
    };
    (0..=u8::MAX).rev().find(too_many).unwrap_or(0)
}

/// The indices of `seeds`, the most promising last: a counting sort.
fn by_promise<const PARTS: usize, const CELLS: usize>(seeds: &[Node<PARTS, CELLS>]) -> Vec<u32> {
    let promises: Vec<u16> = seeds.iter().map(Node::promise).collect();
    let worst = promises.iter().copied().max().unwrap_or(0);
    let mut starts = vec![0; usize::from(worst) + 2];
    promises
        .iter()
        .for_each(|&promise| starts[usize::from(worst - promise) + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut sorted = vec![0; seeds.len()];
    for (index, promise) in (0..).zip(promises) {
        sorted[starts[usize::from(worst - promise)]] = index;
        starts[usize::from(worst - promise)] += 1;
    }
    sorted
}
