//! The tables that a solver has for one partial goal.

use crate::{
    pdb::{Abstraction, PartialView, Pattern, TableCache, file_bytes},
    puzzle::Labels,
};
use std::{
    collections::BTreeSet,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

pub(super) struct PartialTables {
    pub abstractions: Vec<Abstraction>,
    /// Whether a table leaves out one tile at most. A proof then takes seconds at worst.
    pub are_strong: bool,
    pub views: OnceLock<Arc<[PartialView]>>,
    /// The nodes that searches have spent without the tables.
    nodes_without: AtomicU64,
}

impl PartialTables {
    /// Chooses the tables that can be built in the `memory`.
    pub fn new(goal: &Labels, memory: u64) -> PartialTables {
        let abstractions = Abstraction::all(goal, memory);
        let is_strong = |it: &Abstraction| it.pattern.tiles() + 1 >= goal.foreground_tiles();
        PartialTables {
            are_strong: abstractions.iter().any(is_strong),
            abstractions,
            views: OnceLock::new(),
            nodes_without: AtomicU64::new(0),
        }
    }

    /// The pattern of each abstraction. Several may be the same.
    pub fn patterns(&self) -> Vec<Pattern> {
        self.abstractions.iter().map(|it| it.pattern).collect()
    }

    /// The size of the tables together.
    pub fn bytes(&self) -> u64 {
        let patterns = BTreeSet::from_iter(self.patterns());
        patterns.into_iter().map(file_bytes).sum()
    }

    pub fn are_open(&self) -> bool {
        self.views.get().is_some()
    }

    /// Whether none of the tables would have to be built.
    pub fn are_available(&self, cache: &TableCache) -> bool {
        self.abstractions.iter().all(|it| cache.has(it.pattern))
    }

    pub fn nodes_without(&self) -> u64 {
        self.nodes_without.load(Relaxed)
    }

    pub fn count_nodes_without(&self, nodes: u64) {
        self.nodes_without.fetch_add(nodes, Relaxed);
    }
}
