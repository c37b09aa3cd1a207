//! The options, tables, cores and memory that all searches of one solver share.

use super::{options::Options, tables::Tables};
use crate::{
    control::{Budget, Limits, SharedMemory},
    error::Result,
    machine::{Cores, Resources, available_threads, lock},
    puzzle::GoalSet,
    search::{
        SearchResult,
        ida::{self, Context, Hooks, Tree, WorkQueue},
    },
};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

/// The search time between two checkpoints.
const SAVE_EVERY: Duration = Duration::from_secs(5);

/// Is given the queue of each long iteration, and the goal of its board.
pub(super) type QueueListener = Box<dyn Fn(&Arc<WorkQueue>, &GoalSet) + Send>;

pub(super) struct Shared {
    pub options: Options,
    pub resources: Resources,
    pub tables: Tables,
    pub cores: Cores,
    pub shared_memory: SharedMemory,
    pub on_split: Mutex<Option<QueueListener>>,
}

impl Shared {
    pub fn new(options: Options) -> Result<Shared> {
        let resources = Resources::new(options.threads, options.memory)?;
        Ok(Shared {
            tables: Tables::new(&options, resources),
            // More helpers than the machine has cores would only take turns.
            cores: Cores::new(resources.threads().min(available_threads())),
            shared_memory: SharedMemory::new(resources.memory()),
            on_split: Mutex::default(),
            options,
            resources,
        })
    }

    pub fn limits(&self) -> Limits {
        Limits {
            nodes: self.options.node_limit.unwrap_or(u64::MAX),
            time: self.options.time_limit.unwrap_or(Duration::MAX),
            ..Limits::NONE
        }
    }

    pub fn with_context<T>(&self, budget: &Budget, work: impl FnOnce(Context) -> T) -> T {
        let on_nodes = |nodes| self.tables.count_nodes_with(nodes);
        work(Context::new(budget, &self.cores, &on_nodes))
    }

    /// Runs IDA* on the tree of a board, whose long iterations other processes may help with.
    pub fn run_ida(
        &self,
        tree: &mut dyn Tree,
        goal: &GoalSet,
        budget: &Budget,
        hooks: Hooks,
    ) -> Result<SearchResult> {
        let hooks = Hooks {
            save_every: SAVE_EVERY,
            on_split: &|queue| {
                if let Some(listener) = &*lock(&self.on_split) {
                    listener(queue, goal);
                }
            },
            ..hooks
        };
        let all = self.options.all;
        self.with_context(budget, |context| ida::search(tree, all, context, &hooks))
    }
}
