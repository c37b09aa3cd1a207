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

/// Puts first the views whose tables serve most others too, for their size.
pub(super) fn sort_by_table_use(views: &mut [Vec<Placed>]) {
    let mut uses = BTreeMap::<Pattern, u64>::new();
    for placed in views.iter().flatten() {
        *uses.entry(placed.pattern).or_default() += 1;
    }
    let bytes_per_use = |placed: &Placed| file_bytes(placed.pattern) / uses[&placed.pattern];
    views.sort_by_cached_key(|view| view.iter().map(bytes_per_use).max());
}

/// The time and memory that may still be spent on tables.
pub(super) struct TableBudget<'a> {
    cache: &'a TableCache,
    nodes_left: u64,
    bytes_left: u64,
    may_build: bool,
    /// The tables that are open, or that have been paid for.
    held: BTreeSet<Pattern>,
    /// The cost of each other table in nodes, if it can be had.
    prices: BTreeMap<Pattern, Option<u64>>,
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
            may_build,
            held,
            prices: BTreeMap::new(),
        }
    }

    /// Pays for the tables of a view, if it can.
    pub fn admit(&mut self, view: &[Placed]) -> bool {
        let patterns = view.iter().map(|placed| placed.pattern);
        let new: BTreeSet<Pattern> = patterns.filter(|new| !self.held.contains(new)).collect();
        let bytes: u64 = new.iter().copied().map(file_bytes).sum();
        let nodes: Option<u64> = new.iter().map(|&pattern| self.price(pattern)).sum();
        let Some(nodes) = nodes.filter(|&nodes| nodes <= self.nodes_left) else {
            return false;
        };
        if bytes > self.bytes_left {
            return false;
        }
        self.nodes_left -= nodes;
        self.bytes_left -= bytes;
        self.held.extend(new);
        true
    }

    fn price(&mut self, pattern: Pattern) -> Option<u64> {
        *self.prices.entry(pattern).or_insert_with(|| {
            let megabytes = file_bytes(pattern).div_ceil(MEGABYTE);
            if self.cache.has(pattern) {
                return Some(megabytes * NODES_TO_OPEN);
            }
            self.may_build.then_some(megabytes * NODES_TO_BUILD)
        })
    }
}
