//! The leader's long iterations, of which other ranks may take work units.

use super::protocol::RemoteUnit;
use crate::{
    machine::lock,
    puzzle::GoalSet,
    search::ida::{UnitResult, WorkQueue},
    solver::Solver,
};
use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

/// An iteration of fewer nodes is over before another rank has opened its tables.
const NODES_BEFORE_SHARING: f64 = 12e6;

struct Iteration {
    /// The queue is gone once its own search is done with it.
    queue: Weak<WorkQueue>,
    goal: GoalSet,
}

#[derive(Default)]
pub(super) struct OpenIterations {
    by_number: Mutex<BTreeMap<u64, Iteration>>,
    next_number: AtomicU64,
}

impl OpenIterations {
    /// Collects the long iterations that `solver` begins from now on.
    pub fn of(solver: &Solver) -> Arc<OpenIterations> {
        let iterations = Arc::new(OpenIterations::default());
        let for_solver = iterations.clone();
        solver.on_split(move |queue, goal| for_solver.add(queue, goal));
        iterations
    }

    fn add(&self, queue: &Arc<WorkQueue>, goal: &GoalSet) {
        if queue.nodes < NODES_BEFORE_SHARING {
            return;
        }
        let iteration = Iteration {
            queue: Arc::downgrade(queue),
            goal: goal.clone(),
        };
        let mut iterations = lock(&self.by_number);
        iterations.retain(|_, iteration| iteration.queue.strong_count() > 0);
        iterations.insert(self.next_number.fetch_add(1, Relaxed), iteration);
    }

    pub fn is_empty(&self) -> bool {
        let iterations = lock(&self.by_number);
        iterations.values().all(|it| it.queue.strong_count() == 0)
    }

    /// A unit for one thread, from the oldest iteration that has any.
    pub fn take(&self) -> Option<RemoteUnit> {
        let iterations = lock(&self.by_number);
        iterations.iter().find_map(|(&number, iteration)| {
            let queue = iteration.queue.upgrade()?;
            Some(RemoteUnit {
                unit: queue.take(1)?,
                iteration: number,
                goal: iteration.goal.to_string(),
                size: iteration.goal.size().to_string(),
                tree: queue.description.clone(),
            })
        })
    }

    /// The result for an iteration that is over is dropped.
    pub fn finish(&self, iteration: u64, result: UnitResult) {
        let iterations = lock(&self.by_number);
        if let Some(queue) = iterations.get(&iteration).and_then(|it| it.queue.upgrade()) {
            queue.finish(result);
        }
    }
}
