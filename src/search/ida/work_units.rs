//! Cuts a long iteration into work units: runs of subtrees that any process can search.

use super::{
    context::Context,
    ends::{Direction, Division, Ends, ViewHomes},
    progress::as_letters,
    spans::{Boundary, Prefix, Span},
};
use crate::{control::Stop, machine::lock, puzzle::Move, search::Pruning};
use serde::{Deserialize, Serialize};
use std::{
    iter::Peekable,
    sync::{Arc, Mutex},
};

/// A unit should have this many nodes for each of its threads: a quarter of a second's work.
const UNIT_NODES: f64 = 8e6;
/// But an iteration should have at least this many units.
const MIN_UNITS: f64 = 16.0;
/// The most subtrees for each thread of a unit, however small they are.
const MAX_SUBTREES: usize = 4096;

/// The tree of one iteration, of which any part can be searched by itself.
pub(crate) trait Subtrees: Send + Sync {
    /// The solutions that begin with one of `prefixes`, as moves from the start to the goal.
    fn search_below(
        &self,
        prefixes: &[Prefix],
        request: Request,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop>;
}

/// The bound and options for searching some subtrees.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    pub bound: usize,
    /// Whether to go on after the first solution.
    pub all: bool,
    /// If there is no solution, the children that were cut off below this depth are also searched
    /// to the next bound. That may give a longer solution.
    pub lookahead_floor: Option<u8>,
}

/// The data from which another process makes the same [`Subtrees`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum TreeDescription {
    Simd {
        /// The start's tiles, and the blank's home.
        tiles: Vec<u16>,
        home: usize,
        views: DescribedViews,
        pruning: Pruning,
        /// The nodes of the iteration before, which decide the pruner's depth.
        previous_nodes: u64,
    },
    MultiTile {
        tiles: Vec<u16>,
        home: usize,
    },
    Partial {
        tiles: Vec<u16>,
        home: usize,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum DescribedViews {
    OneEnd(Direction, Vec<ViewHomes>),
    BothEnds { division: Division, bound: usize },
}

/// A long iteration, as its tree has split it.
pub(crate) struct Split {
    pub tree: Arc<dyn Subtrees>,
    pub description: TreeDescription,
    pub ends: Ends,
    pub request: Request,
    /// The expected nodes of the whole iteration.
    pub nodes: f64,
    /// The subtrees that are not done yet, in order.
    pub prefixes: Box<dyn Iterator<Item = Prefix> + Send>,
}

/// The nodes that a unit should have for each thread, in an iteration of so many `nodes`.
pub(super) fn unit_nodes(nodes: f64) -> f64 {
    UNIT_NODES.min(nodes / MIN_UNITS).max(1.0)
}

/// Some consecutive subtrees.
#[derive(Serialize, Deserialize)]
pub(crate) struct WorkUnit {
    /// The span that is done once the subtrees are. It may include parts that were done before.
    span: Span,
    prefixes: Vec<Prefix>,
    request: Request,
}

/// The result of one work unit, or of several together.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UnitResult {
    pub(super) spans: Vec<Span>,
    subtrees: usize,
    #[serde(with = "as_letters")]
    pub(super) solutions: Vec<Vec<Move>>,
    pub(super) generated: u64,
    pub(super) expanded: u64,
}

impl WorkUnit {
    pub fn search(&self, tree: &dyn Subtrees, context: Context) -> Result<UnitResult, Stop> {
        let generated_before = context.budget.generated();
        let expanded_before = context.budget.expanded();
        let solutions = tree.search_below(&self.prefixes, self.request, context)?;
        Ok(UnitResult {
            spans: vec![self.span.clone()],
            subtrees: self.prefixes.len(),
            solutions,
            generated: context.budget.generated() - generated_before,
            expanded: context.budget.expanded() - expanded_before,
        })
    }
}

/// Hands out the work units of one iteration, and collects their results.
pub(crate) struct WorkQueue {
    pub(super) tree: Arc<dyn Subtrees>,
    #[cfg_attr(not(feature = "mpi"), expect(dead_code))]
    pub description: TreeDescription,
    /// The expected nodes of the whole iteration.
    pub nodes: f64,
    state: Mutex<QueueState>,
}

struct QueueState {
    prefixes: Peekable<Box<dyn Iterator<Item = Prefix> + Send>>,
    /// Everything before this has been handed out.
    cursor: Boundary,
    /// The subtrees that the next unit gets for each thread.
    subtrees: usize,
    request: Request,
    /// The results that the driver has not taken yet.
    results: UnitResult,
}

impl WorkQueue {
    pub(super) fn new(split: Split) -> WorkQueue {
        WorkQueue {
            tree: split.tree,
            description: split.description,
            nodes: split.nodes,
            state: Mutex::new(QueueState {
                prefixes: split.prefixes.peekable(),
                cursor: Boundary::START,
                subtrees: 1,
                request: split.request,
                results: UnitResult::default(),
            }),
        }
    }

    /// The next unit, sized for so many `threads`, unless all have been handed out.
    pub fn take(&self, threads: usize) -> Option<WorkUnit> {
        let state = &mut *lock(&self.state);
        if state.cursor == Boundary::End {
            return None;
        }
        let prefixes = state.prefixes.by_ref().take(state.subtrees * threads);
        let prefixes = prefixes.collect();
        let next = state.prefixes.peek().cloned();
        let to = next.map_or(Boundary::End, Boundary::Before);
        let from = std::mem::replace(&mut state.cursor, to.clone());
        Some(WorkUnit {
            span: Span { from, to },
            prefixes,
            request: state.request,
        })
    }

    pub fn finish(&self, result: UnitResult) {
        if !result.solutions.is_empty() {
            self.stop_looking_ahead();
        }
        let state = &mut *lock(&self.state);
        // Neighbouring subtrees are alike, but not so much that a unit may more than double.
        let subtree_nodes = result.generated as f64 / result.subtrees as f64;
        let fitting = (unit_nodes(self.nodes) / subtree_nodes) as usize;
        state.subtrees = fitting.clamp(1, MAX_SUBTREES.min(2 * state.subtrees));
        let results = &mut state.results;
        results.spans.extend(result.spans);
        results.solutions.extend(result.solutions);
        results.generated += result.generated;
        results.expanded += result.expanded;
    }

    /// Once a solution is known, a solution for the next bound is of no use.
    pub(super) fn stop_looking_ahead(&self) {
        lock(&self.state).request.lookahead_floor = None;
    }

    pub(super) fn take_results(&self) -> UnitResult {
        std::mem::take(&mut lock(&self.state).results)
    }
}
