//! Raises the bound, and shares each tree among the threads that are idle.

use super::{
    approach::Approach,
    walker::{Escort, Sprout, TrackWalker},
};
use crate::{
    control::{Budget, Lease, Stop},
    machine::{Cores, into_inner, lock},
    puzzle::Move,
    rank::Axis,
    search::{
        found::{Found, Iteration, solution_bytes},
        meter::Meter,
    },
};
use std::{
    sync::{
        Mutex, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

/// The nodes between two looks at the limits.
const POLL_NODES: u64 = 8192;
/// A tree is cut into a subtree for so many nodes of the iteration before, within a limit. That
/// does not depend on the threads, so neither does the solution.
const NODES_A_SUBTREE: u64 = 50_000;
const MOST_SUBTREES: u64 = 4096;

/// The tables' lower bound on the moves of a board that is not solved.
pub(crate) fn estimate(approaches: &[Approach; 2]) -> usize {
    let least = |approach: &Approach| {
        approach
            .estimate(Axis::Row)
            .min(approach.estimate(Axis::Column))
    };
    least(&approaches[0]).min(least(&approaches[1]))
}

/// The search of a board that is not solved.
pub(crate) struct MultiTileSearch<'a> {
    pub approaches: &'a [Approach; 2],
    /// Whether to list every optimal solution.
    pub all: bool,
    pub budget: &'a Budget<'a>,
    pub cores: &'a Cores,
    /// Is told of the nodes as they are generated.
    pub on_nodes: &'a (dyn Fn(u64) + Sync),
}

impl MultiTileSearch<'_> {
    pub fn run(&self) -> Found {
        let mut found = Found::starting_at(estimate(self.approaches));
        loop {
            let before = self.budget.generated();
            self.iterate(&mut found);
            found.iterations.push(Iteration {
                bound: found.lower_bound,
                generated: self.budget.generated() - before,
            });
            if found.is_over() {
                return found;
            }
            found.lower_bound += 1;
        }
    }

    /// Looks for solutions of exactly the lower bound's length.
    fn iterate(&self, found: &mut Found) {
        let bound = found.lower_bound;
        let axis = Axis::at(bound - 1);
        let last_nodes = found.iterations.last().map_or(0, |last| last.generated);
        let subtrees = (last_nodes / NODES_A_SUBTREE).min(MOST_SUBTREES) as usize;
        let forecast = found.forecast(self.budget.generated());
        let mut lease = self.budget.lease();
        for approach in self.approaches {
            if approach.estimate(axis) > bound {
                continue;
            }
            let root = Sprout {
                node: approach.root(axis),
                lines: Vec::new(),
                height: bound - 1,
            };
            let grove = Grove {
                search: self,
                approach,
                bound,
                forecast,
                sprouts: self.cut(approach, root, subtrees),
                taken: AtomicUsize::new(0),
                first_solved: AtomicUsize::new(usize::MAX),
                harvest: Mutex::new((&mut found.solutions, &mut lease)),
                stop: OnceLock::new(),
            };
            grove.search_all();
            let Grove { stop, harvest, .. } = grove;
            let (solutions, _) = into_inner(harvest);
            let is_answered = !self.all && !solutions.is_empty();
            found.stop = stop.into_inner().filter(|_| !is_answered);
            if is_answered || found.stop.is_some() {
                return;
            }
        }
    }

    /// The first level of a tree that has so many nodes, if any has.
    fn cut(&self, approach: &Approach, root: Sprout, wanted: usize) -> Vec<Sprout> {
        let mut walker = TrackWalker::new(approach, Meter::new(self.budget));
        let mut sprouts = vec![root];
        while (1..wanted).contains(&sprouts.len()) && sprouts[0].height > 0 {
            let children = sprouts.iter().flat_map(|sprout| walker.branch(sprout));
            sprouts = children.collect();
        }
        sprouts
    }
}

/// The subtrees of one tree.
struct Grove<'a, 'b> {
    search: &'a MultiTileSearch<'a>,
    approach: &'a Approach,
    bound: usize,
    forecast: Option<u64>,
    sprouts: Vec<Sprout>,
    /// Those that a thread has started on.
    taken: AtomicUsize,
    /// Unless all solutions are wanted, the first that has one. The later ones are given up.
    first_solved: AtomicUsize,
    /// The solutions, and their memory.
    harvest: Mutex<(&'a mut Vec<Vec<Move>>, &'a mut Lease<'b>)>,
    stop: OnceLock<Stop>,
}

impl Grove<'_, '_> {
    fn search_all(&self) {
        let cores = self.search.cores;
        thread::scope(|scope| {
            let mut walker = self.walker();
            loop {
                let has_work_to_share = self.taken.load(Relaxed) + 1 < self.sprouts.len();
                if let Some(core) = has_work_to_share.then(|| cores.borrow()).flatten() {
                    let help = move || {
                        let _core = core;
                        let mut walker = self.walker();
                        while !cores.are_overbooked() && self.search_next(&mut walker) {}
                    };
                    if thread::Builder::new().spawn_scoped(scope, help).is_ok() {
                        continue;
                    }
                }
                if !self.search_next(&mut walker) {
                    return;
                }
            }
        });
    }

    fn walker(&self) -> TrackWalker<'_> {
        TrackWalker::new(self.approach, Meter::new(self.search.budget))
    }

    fn is_wanted(&self, index: usize) -> bool {
        self.stop.get().is_none() && index < self.first_solved.load(Relaxed)
    }

    /// Searches a subtree, and says whether there was one left.
    fn search_next(&self, walker: &mut TrackWalker) -> bool {
        let index = self.taken.fetch_add(1, Relaxed);
        let Some(sprout) = self.sprouts.get(index).filter(|_| self.is_wanted(index)) else {
            return false;
        };
        let mut escort = GroveEscort {
            grove: self,
            index,
            allowed: 0,
        };
        if let Err(stop) = walker.search(sprout, &mut escort) {
            self.stop.get_or_init(|| stop);
        }
        true
    }
}

/// Goes with the walk of one subtree.
struct GroveEscort<'g, 'a, 'b> {
    grove: &'g Grove<'a, 'b>,
    index: usize,
    /// The nodes that may be generated before the next look at the limits.
    allowed: u64,
}

impl Escort for GroveEscort<'_, '_, '_> {
    #[inline]
    fn poll(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        if meter.generated < self.allowed {
            return Ok(true);
        }
        let Grove { search, .. } = self.grove;
        (search.on_nodes)(meter.generated);
        meter.hand_in();
        search.budget.poll(self.grove.bound, self.grove.forecast)?;
        self.allowed = POLL_NODES.min(search.budget.nodes_left());
        Ok(self.grove.is_wanted(self.index))
    }

    fn arrive(&mut self, solution: Vec<Move>) -> Result<bool, Stop> {
        let grove = self.grove;
        let (solutions, lease) = &mut *lock(&grove.harvest);
        if grove.search.all {
            lease.resize(solution_bytes(solutions.len() + 1, solution.len()))?;
            solutions.push(solution);
        } else if grove.first_solved.fetch_min(self.index, Relaxed) > self.index {
            **solutions = vec![solution];
        }
        Ok(grove.search.all)
    }
}
