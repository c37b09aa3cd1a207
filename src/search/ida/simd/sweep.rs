//! A sweep runs the loop below some nodes, up to one bound, on as many threads as it deserves.

use super::{
    block::Block,
    engine::{Engine, RunLimits, ThreadState},
    fringe::{Fringe, FringeLimits},
    half::ErrorLimit,
    lookup_plan::LookupPlan,
    node::{self, PackedPath, REMEMBERED},
    seeds::{Measure, Seeds},
    stack::MAX_BATCH,
    tree::{Node, SimdTree},
};
use crate::{
    control::{NodeCounter, Stop},
    heuristic::PartState,
    machine::{into_inner, lock},
    puzzle::Move,
    search::{
        ida::{
            context::Context,
            ends::MAX_VIEWS,
            threads::{self, Worker},
        },
        result::solution_bytes,
    },
};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// A batch starts with this many parents, and gets one more for so many nodes generated.
const MIN_BATCH: usize = 64;
const NODES_PER_PARENT: usize = 64;
/// A thread keeps this many nodes for itself, and splits off a share of the rest, up to a limit.
const KEPT_NODES: usize = 128;
const SPLIT_SHARE: usize = 4;
const MAX_SPLIT_NODES: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub bound: usize,
    /// The limit in a half of a search from both ends.
    pub errors: Option<ErrorLimit>,
    /// Whether to go on after the first solution.
    pub all: bool,
    /// How much of the fringe to keep, if any.
    pub fringe: Option<FringeLimits>,
    /// Each thread gives up after generating this many nodes.
    pub thread_nodes: u64,
}

impl Sweep {
    /// A sweep to the end that keeps no fringe.
    pub fn plain(bound: usize, all: bool) -> Sweep {
        Sweep {
            bound,
            errors: None,
            all,
            fringe: None,
            thread_nodes: u64::MAX,
        }
    }
}

pub(super) struct SweepResult {
    /// The first moves of each solution.
    pub goals: Vec<PackedPath>,
    pub fringe: Fringe,
}

impl SimdTree {
    /// The bytes of a node in the loop.
    pub(super) fn node_bytes(&self) -> u64 {
        (LookupPlan::node_width(&self.views) * size_of::<u32>()) as u64
    }

    /// The loop's words for a `node` at the end of `moves`, unless it is over the bound.
    pub(super) fn pack(&self, node: &Node, moves: &[Move], bound: usize) -> Option<Vec<u32>> {
        let mut bytes = [0; MAX_VIEWS];
        for (view, parts) in node.states_in(&self.views).enumerate() {
            let estimate = PartState::sum(parts);
            let spare_moves = if view < self.views_ahead {
                bound.checked_sub(moves.len() + estimate)?
            } else {
                node.depth.saturating_sub(estimate)
            };
            bytes[view] = (spare_moves / 2) as u8;
        }
        Some(node::words(
            moves,
            node.branch,
            &self.views,
            &node.states,
            bytes,
        ))
    }

    /// The seeds of a sweep that starts from `root`.
    pub(super) fn seeds_at(&self, root: &Node, bound: usize) -> Vec<Block> {
        Vec::from_iter(self.pack(root, &[], bound).as_deref().map(Block::of))
    }

    /// Searches the subtrees of `seeds`, the most promising first.
    pub(super) fn sweep(
        &self,
        seeds: Vec<Block>,
        sweep: Sweep,
        context: Context,
    ) -> Result<SweepResult, Stop> {
        let engine = Engine {
            plan: LookupPlan::new(&self.views, self.views_ahead, self.rank_tables()),
            pruner: self.pruner,
            kernel: context.kernel,
        };
        let order = Measure::EstimateSum {
            views: self.views_ahead,
            bound: sweep.bound,
        };
        let seeds = Seeds::new(seeds, context.kernel, order);
        let floor = sweep.fringe.map(|limits| limits.floor);
        let result = Mutex::new(SweepResult {
            goals: Vec::new(),
            fringe: Fringe::new(engine.plan.width, floor),
        });
        let workers = AtomicUsize::new(0);
        let new_worker = || {
            workers.fetch_add(1, Relaxed);
            SimdWorker {
                engine: &engine,
                sweep,
                state: ThreadState::new(&engine, Fringe::new(engine.plan.width, floor)),
                generated: 0,
                workers: &workers,
                result: &result,
            }
        };
        let ended = threads::search(&|| seeds.take(), &new_worker, context);
        let result = into_inner(result);
        match ended {
            Err(stop) if sweep.all || result.goals.is_empty() => Err(stop),
            _ => Ok(result),
        }
    }

    /// The solutions, from the start to the goal, that begin as the `goals` of a `sweep` do.
    pub(super) fn solutions(
        &self,
        goals: Vec<PackedPath>,
        sweep: Sweep,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let mut solutions = self.complete(&self.root, goals, sweep, context)?;
        for moves in &mut solutions {
            self.direction.orient(moves);
        }
        Ok(solutions)
    }

    /// Finds the rest of each path from `root` by searching again from the last move it remembers.
    fn complete(
        &self,
        root: &Node,
        mut goals: Vec<PackedPath>,
        sweep: Sweep,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let length = sweep.bound;
        if solution_bytes(goals.len(), length) > context.budget.memory() {
            return Err(Stop::Memory);
        }
        goals.sort_unstable();
        goals.dedup();
        if !sweep.all {
            goals.truncate(1);
        }
        let beginnings = goals.into_iter().map(|goal| goal.moves(length));
        if length <= REMEMBERED {
            return Ok(beginnings.collect());
        }

        let rest = Sweep {
            errors: sweep.errors.and_then(|limit| limit.below(REMEMBERED)),
            ..Sweep::plain(length - REMEMBERED, sweep.all)
        };
        let mut solutions = Vec::new();
        for beginning in beginnings {
            let last = self.follow(root, &beginning);
            let result = self.sweep(self.seeds_at(&last, rest.bound), rest, context)?;
            for ending in self.complete(&last, result.goals, rest, context)? {
                solutions.push([beginning.as_slice(), &ending].concat());
            }
        }
        Ok(solutions)
    }
}

struct SimdWorker<'a, 'e> {
    engine: &'a Engine<'e>,
    sweep: Sweep,
    state: ThreadState<'e>,
    generated: u64,
    /// The workers that have not finished. They share the room for the fringe.
    workers: &'a AtomicUsize,
    result: &'a Mutex<SweepResult>,
}

impl Worker for SimdWorker<'_, '_> {
    type Roots = Block;

    fn is_idle(&self) -> bool {
        self.state.stack.is_empty()
    }

    fn start(&mut self, roots: Block) {
        self.state.stack.put_under(roots);
    }

    fn run(&mut self, nodes: u64, counter: &mut NodeCounter) -> Result<ControlFlow<()>, Stop> {
        // Large batches hide the memory's latency best, but on the way down to a solution most of
        // each is wasted. So they grow with the nodes that have been generated without a solution.
        let limits = RunLimits {
            bound: self.sweep.bound as u8,
            errors: self.sweep.errors,
            batch: (self.generated as usize / NODES_PER_PARENT).clamp(MIN_BATCH, MAX_BATCH),
            nodes: nodes.min((self.sweep.thread_nodes - self.generated).saturating_add(1)),
        };
        self.engine.run(&mut self.state, limits, counter);
        self.generated += counter.generated;
        if let Some(FringeLimits { room, .. }) = self.sweep.fringe {
            let own_room = room / self.workers.load(Relaxed);
            self.state.fringe.fit(self.engine.kernel, own_room);
        }
        let is_solved = !self.sweep.all && !self.state.goals.is_empty();
        if is_solved || self.generated > self.sweep.thread_nodes {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn split_off(&mut self) -> Option<Block> {
        let held = self.state.stack.len();
        let given = (held / SPLIT_SHARE).min(MAX_SPLIT_NODES);
        (held > KEPT_NODES).then(|| self.state.stack.take_bottom(given))
    }

    fn finish(self) {
        self.workers.fetch_sub(1, Relaxed);
        let mut result = lock(self.result);
        result.goals.extend(self.state.goals);
        result.fringe.join(self.state.fringe);
    }
}
