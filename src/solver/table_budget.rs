//! Decides which of a pool's views a search gets: those whose tables it repays and has room for.

use crate::pdb::{Pattern, Placed, TableCache, file_bytes};
use std::collections::{BTreeMap, BTreeSet};

/// The nodes that a search generates in the time that a megabyte of tables is opened, and built.
const NODES_TO_OPEN: u64 = 5_000;
const NODES_TO_BUILD: u64 = 2_000_000;
const MEGABYTE: u64 = 1_000_000;
/// Getting tables may take one part in this many of the time that they are to save.
const TIME_PARTS: u64 = 4;
/// Open tables leave one part in this many of the memory to the searches.
const SEARCH_MEMORY_PARTS: u64 = 4;
/// New tables take at most one part in this many of the free disk. A build needs as much again
/// while it runs, and others need the disk too.
const DISK_PARTS: u64 = 4;

/// Puts first the views whose tables serve most others too, for their size.
pub(super) fn sort_by_table_use(views: &mut [Vec<Placed>]) {
    let mut uses = BTreeMap::<Pattern, u64>::new();
    for placed in views.iter().flatten() {
        *uses.entry(placed.pattern).or_default() += 1;
    }
    let bytes_per_use = |placed: &Placed| file_bytes(placed.pattern) / uses[&placed.pattern];
    views.sort_by_cached_key(|view| view.iter().map(bytes_per_use).max());
}

/// The time, memory and disk that may still be spent on tables.
pub(super) struct TableBudget<'a> {
    cache: &'a TableCache,
    nodes_left: u64,
    bytes_left: u64,
    /// The bytes of tables that may be built.
    disk_left: u64,
    /// The tables that are open, or that have been admitted.
    held: BTreeSet<Pattern>,
    /// Whether each other table that has been asked about is in the folder.
    is_stored: BTreeMap<Pattern, bool>,
}

impl<'a> TableBudget<'a> {
    /// The budget for searches of so many `nodes`, in a process that may use `memory`.
    pub fn new(cache: &'a TableCache, nodes: u64, memory: u64, may_build: bool) -> Self {
        let held = cache.open_patterns();
        let open_bytes: u64 = held.iter().copied().map(file_bytes).sum();
        TableBudget {
            cache,
            nodes_left: nodes / TIME_PARTS,
            bytes_left: (memory - memory / SEARCH_MEMORY_PARTS).saturating_sub(open_bytes),
            disk_left: if may_build {
                cache.free_disk() / DISK_PARTS
            } else {
                0
            },
            held,
            is_stored: BTreeMap::new(),
        }
    }

    /// Takes the tables of a view out of the budget, if they fit in it.
    pub fn admit(&mut self, view: &[Placed]) -> bool {
        let patterns = view.iter().map(|placed| placed.pattern);
        let new: BTreeSet<Pattern> = patterns.filter(|new| !self.held.contains(new)).collect();
        let (mut opened, mut built) = (0, 0);
        for &pattern in &new {
            let is_stored = self.is_stored.entry(pattern);
            if *is_stored.or_insert_with(|| self.cache.has(pattern)) {
                opened += file_bytes(pattern);
            } else {
                built += file_bytes(pattern);
            }
        }
        let nodes = (opened * NODES_TO_OPEN + built * NODES_TO_BUILD) / MEGABYTE;
        if nodes > self.nodes_left || opened + built > self.bytes_left || built > self.disk_left {
            return false;
        }
        self.nodes_left -= nodes;
        self.bytes_left -= opened + built;
        self.disk_left -= built;
        self.held.extend(new);
        true
    }
}
