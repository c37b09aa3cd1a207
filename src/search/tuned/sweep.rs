//! Searches some subtrees to a bound, on as many threads as they deserve.

use super::{
    backlog::Backlog,
    block::Block,
    engine::{Engine, Stint, Worker},
    fringe::Fringe,
    gathering::Gathering,
    measure::Measure,
    node::Trail,
    problem::Means,
    seeds::Seeds,
    stack::MAX_BATCH,
};
use crate::{control::Stop, machine::lock};
use std::{
    sync::{
        Mutex,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    thread::{self, Scope},
};

/// The nodes between two looks at the limits and at the other threads.
const FEWEST_STINT_NODES: u64 = 256;
const MOST_STINT_NODES: u64 = 8192;
/// A batch starts with so many parents, and gets another for so many nodes generated.
const MIN_BATCH: usize = 12;
const NODES_FOR_EACH_PARENT: usize = 64;
/// The nodes that the caller's thread generates for each helper that it may start.
const RECRUIT_NODES: u64 = 32_768;
/// A thread keeps so many nodes for itself, and offers a share of the rest, up to a limit.
const KEPT_NODES: usize = 128;
const OFFER_SHARE: usize = 4;
const MOST_OFFERED: usize = 64;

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
    pub patience: Option<u64>,
    pub gathering: Option<Gathering>,
}

impl Aim {
    /// A sweep to the end that keeps no fringe.
    pub fn plain(bound: usize, all: bool) -> Aim {
        Aim {
            bound,
            proven: bound,
            forecast: None,
            all,
            patience: None,
            gathering: None,
        }
    }
}

pub(super) struct Swept {
    pub goals: Vec<Trail>,
    pub fringe: Fringe,
    /// Look-ups and nodes generated, which together follow the time taken.
    pub cost: u64,
    stop: Option<Stop>,
}

/// Searches the subtrees of `seeds`, the most promising first.
pub(super) fn sweep(
    engine: &Engine,
    seeds: Vec<Block>,
    aim: Aim,
    means: Means,
) -> Result<Swept, Stop> {
    let remoteness = Measure::Remoteness {
        views: engine.optics.lenses.len(),
        bound: aim.bound,
    };
    let sweep = Sweep {
        engine,
        aim,
        means,
        backlog: Backlog::new(Seeds::new(seeds, engine.kernel, remoteness)),
        workers: AtomicUsize::new(0),
        cost: AtomicU64::new(0),
        swept: Mutex::new(Swept {
            goals: Vec::new(),
            fringe: empty_fringe(engine, aim),
            cost: 0,
            stop: None,
        }),
    };
    thread::scope(|scope| sweep.work(Duty::Caller(scope)));
    let mut swept = sweep.swept.into_inner().expect("no thread has panicked");
    swept.cost = sweep.cost.into_inner();
    match swept.stop {
        Some(stop) if aim.all || swept.goals.is_empty() => Err(stop),
        _ => Ok(swept),
    }
}

fn empty_fringe(engine: &Engine, aim: Aim) -> Fringe {
    let floor = aim.gathering.map(|gathering| gathering.floor);
    Fringe::new(engine.optics.width, floor)
}

struct Sweep<'a> {
    engine: &'a Engine<'a>,
    aim: Aim,
    means: Means<'a>,
    backlog: Backlog,
    /// Threads that have joined and not left. They share the room for the fringe.
    workers: AtomicUsize,
    cost: AtomicU64,
    swept: Mutex<Swept>,
}

#[derive(Clone, Copy)]
enum Duty<'scope, 'env> {
    /// It stays to the end, and starts helpers in this scope.
    Caller(&'scope Scope<'scope, 'env>),
    /// It leaves when its core is wanted.
    Helper,
}

/// Ends the sweep if its thread panics, so that the others do not wait for it.
struct EndOnPanic<'a>(&'a Backlog);

impl Drop for EndOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end();
        }
    }
}

impl Sweep<'_> {
    /// One thread's part in the sweep.
    fn work<'scope>(&'scope self, duty: Duty<'scope, '_>) {
        let _guard = EndOnPanic(&self.backlog);
        let mut worker = Worker::new(self.engine, empty_fringe(self.engine, self.aim));
        self.workers.fetch_add(1, Relaxed);

        let mut generated = 0;
        while !self.must_leave(duty)
            && let Some(nodes) = self.backlog.take()
        {
            worker.stack.put_under(nodes);
            while !worker.stack.is_empty() && !self.backlog.is_ended() {
                self.engine.run(&mut worker, self.stint_after(generated));
                generated += worker.toil.generated;
                self.account(&mut worker);
                self.share(&mut worker, duty);
                if let Duty::Caller(scope) = duty {
                    self.recruit(scope, generated / RECRUIT_NODES);
                }
            }
            self.backlog.rest();
        }

        self.workers.fetch_sub(1, Relaxed);
        let mut swept = lock(&self.swept);
        swept.goals.append(&mut worker.goals);
        swept.fringe.join(worker.fringe);
    }

    fn must_leave(&self, duty: Duty) -> bool {
        matches!(duty, Duty::Helper) && self.means.cores.are_overbooked()
    }

    /// Large batches hide the memory's latency best, but on the way down to a solution most of each
    /// is wasted. So they grow with the nodes that a thread has `generated` in vain.
    fn stint_after(&self, generated: u64) -> Stint {
        let nodes = generated.clamp(FEWEST_STINT_NODES, MOST_STINT_NODES);
        Stint {
            bound: self.aim.bound as u8,
            batch: (generated as usize / NODES_FOR_EACH_PARENT).clamp(MIN_BATCH, MAX_BATCH),
            nodes: nodes.min(self.means.budget.nodes_left()),
        }
    }

    /// Hands in the counts, keeps the fringe small, and ends the sweep if there is cause.
    fn account(&self, worker: &mut Worker) {
        let toil = std::mem::take(&mut worker.toil);
        self.means.budget.count(toil.generated, toil.expanded);
        (self.means.on_nodes)(toil.generated);
        if let Some(Gathering { room, .. }) = self.aim.gathering {
            worker
                .fringe
                .fit(self.engine.kernel, room / self.workers.load(Relaxed));
        }
        let own_cost = toil.generated + toil.lookups;
        let cost = self.cost.fetch_add(own_cost, Relaxed) + own_cost;
        let gives_up = self.aim.patience.is_some_and(|patience| cost > patience);
        let is_satisfied = !self.aim.all && !worker.goals.is_empty();
        if gives_up || is_satisfied {
            self.backlog.end();
        } else if let Err(stop) = self.means.budget.poll(self.aim.proven, self.aim.forecast) {
            lock(&self.swept).stop = Some(stop);
            self.backlog.end();
        }
    }

    /// Gives away all of the stack before leaving, or its largest subtrees to an idle thread.
    fn share(&self, worker: &mut Worker, duty: Duty) {
        let held = worker.stack.len();
        if self.must_leave(duty) {
            while !worker.stack.is_empty() {
                self.backlog.offer(worker.stack.take_bottom(held));
            }
        } else if held > KEPT_NODES && self.backlog.is_wanting() {
            let given = (held / OFFER_SHARE).min(MOST_OFFERED);
            self.backlog.offer(worker.stack.take_bottom(given));
        }
    }

    /// Starts up to so many `helpers`, on idle cores.
    fn recruit<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, helpers: u64) {
        for core in (0..helpers).map_while(|_| self.means.cores.borrow()) {
            let help = move || {
                self.work(Duty::Helper);
                drop(core);
            };
            // Without the thread, the search only takes longer.
            thread::Builder::new().spawn_scoped(scope, help).ok();
        }
    }
}
