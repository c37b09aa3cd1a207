//! Duplicate-path pruning (Taylor and Korf, 1993): an automaton over the blank's path that refuses
//! a path once it ends in a substring which a shorter or earlier substring can replace.
//!
//! Never combine it with a closed list: together they lose optimal paths.

mod branch;
mod trie;

pub(crate) use branch::{Branch, Fork};
pub(crate) use trie::Pruning;

use crate::{
    machine::lock,
    puzzle::{Move, Size},
};
use std::{
    collections::BTreeMap,
    sync::{Mutex, OnceLock},
};
use trie::Trie;

/// A move and the move back.
const PARENT_DEPTH: usize = 2;
/// An automaton for substrings this long takes about a millisecond to make.
const SHALLOW_DEPTH: usize = 9;
/// Larger boards than this have many more substrings, so each depth must wait for a larger search.
const SMALL_CELLS: usize = 16;

/// An automaton for substrings of `depth` moves repays its making once an iteration has `nodes`.
struct DepthThreshold {
    depth: usize,
    nodes: u64,
    /// The most memory that making it takes, as measured on the largest board.
    megabytes: u64,
}

const DEEPER_ON_SMALL_BOARDS: [DepthThreshold; 2] = [
    DepthThreshold {
        depth: 11,
        nodes: 0,
        megabytes: 6,
    },
    DepthThreshold {
        depth: 13,
        nodes: 300_000,
        megabytes: 23,
    },
];
const DEEPER_ON_LARGE_BOARDS: [DepthThreshold; 2] = [
    DepthThreshold {
        depth: 12,
        nodes: 2_400_000,
        megabytes: 48,
    },
    DepthThreshold {
        depth: 14,
        nodes: 160_000_000,
        megabytes: 244,
    },
];

/// Making an automaton may take one part in this many of a search's memory. Its fringes have most
/// of the rest.
const MEMORY_PARTS: u64 = 2;
const MEGABYTE: u64 = 1_000_000;

/// For boards of up to 25 cells.
pub(crate) struct Pruner {
    /// The branches of each state.
    forks: Vec<Fork>,
}

impl Pruner {
    /// The automaton for a search that may be over at once.
    pub fn shallow(size: Size, pruning: Pruning) -> &'static Pruner {
        Pruner::of_depth(size, pruning, SHALLOW_DEPTH)
    }

    /// The automaton for a search with tables, whose last iteration had so many `nodes`, and
    /// which may use `memory`.
    pub fn after(size: Size, pruning: Pruning, nodes: u64, memory: u64) -> &'static Pruner {
        let choices = match size.cells() {
            ..=SMALL_CELLS => DEEPER_ON_SMALL_BOARDS,
            _ => DEEPER_ON_LARGE_BOARDS,
        };
        let fits = |deeper: &&DepthThreshold| deeper.megabytes * MEGABYTE <= memory / MEMORY_PARTS;
        let repaid = choices
            .iter()
            .filter(fits)
            .rfind(|deeper| nodes >= deeper.nodes);
        Pruner::of_depth(
            size,
            pruning,
            repaid.map_or(SHALLOW_DEPTH, |deeper| deeper.depth),
        )
    }

    /// Each automaton is made once.
    fn of_depth(size: Size, pruning: Pruning, depth: usize) -> &'static Pruner {
        type Made = BTreeMap<(Size, Pruning, usize), &'static OnceLock<Pruner>>;
        static ALL: Mutex<Made> = Mutex::new(BTreeMap::new());
        let depth = if pruning == Pruning::Parent {
            PARENT_DEPTH
        } else {
            depth
        };
        let once = *lock(&ALL)
            .entry((size, pruning, depth))
            .or_insert_with(|| Box::leak(Box::default()));
        once.get_or_init(|| Pruner {
            forks: Trie::new(size, pruning, depth).forks(),
        })
    }

    /// The state before any move, with the blank on `cell`.
    pub fn start_state(cell: usize) -> u32 {
        cell as u32
    }

    /// The last branch of `moves` from the blank on `cell`, unless it refuses one of them.
    pub fn follow(&self, cell: usize, moves: &[Move]) -> Option<Branch> {
        moves.iter().try_fold(Branch::start(cell), |branch, &way| {
            let mut onward = self.fork(branch.state()).branches();
            onward.find(|next| next.way() == way)
        })
    }

    #[inline(always)]
    pub fn fork(&self, state: u32) -> &Fork {
        &self.forks[state as usize]
    }

    /// The branches of each state.
    #[inline(always)]
    pub fn forks(&self) -> &[Fork] {
        &self.forks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_automaton_is_made_only_if_the_memory_allows() {
        let size = Size::new(4, 6).unwrap();
        let shallow = Pruner::shallow(size, Pruning::Duplicates);
        let chosen = Pruner::after(size, Pruning::Duplicates, u64::MAX, 64 << 20);
        assert!(std::ptr::eq(chosen, shallow));
    }
}
