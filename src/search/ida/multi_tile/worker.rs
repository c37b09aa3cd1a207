//! One thread's depth-first search.
//!
//! It keeps hundreds of nodes at each level, so that their cache misses overlap. A level stays as
//! it is while the levels below it are searched, so a node needs no path but its parent's index.
//!
//! Nodes are always searched in the order of their paths, and the first solution in that order is
//! the one that is kept. So the answer does not depend on the threads.

use super::axis_tree::{AxisTree, Children, TrackNode};
use crate::{
    control::{NodeCounter, Reservation, Stop},
    machine::lock,
    puzzle::Move,
    search::{ida::threads::Worker, result::solution_bytes},
};
use std::{ops::ControlFlow, sync::Mutex};

/// The nodes whose children are looked up together.
const PARENTS_AT_ONCE: usize = 64;
/// A level is searched once it has this many nodes, or no more are to come.
const LEVEL_NODES: usize = 256;

/// The root of a subtree.
#[derive(Clone)]
pub(super) struct Subtree {
    pub node: TrackNode,
    /// The index of its axis tree, and then the row or column of each track below that tree's root.
    pub path: Vec<u8>,
    /// The levels from here down to the goal's row.
    pub height: usize,
}

impl Subtree {
    pub fn axis(&self) -> usize {
        self.path[0].into()
    }
}

/// The solutions of all threads.
pub(super) struct Solutions<'a> {
    pub moves: Vec<Vec<Move>>,
    /// Unless all solutions are wanted, the path of the one in `moves`.
    pub first_path: Option<Vec<u8>>,
    pub memory: Reservation<'a>,
}

#[derive(Default)]
struct Level {
    nodes: Vec<TrackNode>,
    /// How many of the first nodes have been expanded.
    expanded: usize,
}

pub(super) struct TrackWorker<'a, 'b> {
    trees: &'a [AxisTree; 2],
    /// Whether to list every solution.
    all: bool,
    solutions: &'a Mutex<Solutions<'b>>,
    /// Consecutive subtrees of one axis tree and one height.
    roots: Vec<Subtree>,
    /// The levels from the roots down to the goal's row.
    levels: Vec<Level>,
    /// The number of levels that are being searched.
    open_levels: usize,
    children: Children,
}

impl Worker for TrackWorker<'_, '_> {
    type Roots = Vec<Subtree>;

    fn is_idle(&self) -> bool {
        self.open_levels == 0
    }

    fn start(&mut self, roots: Vec<Subtree>) {
        self.levels.resize_with(roots[0].height + 1, Level::default);
        self.levels.iter_mut().for_each(Level::clear);
        let nodes = roots.iter().map(|root| root.node);
        self.levels[0].nodes.extend(nodes);
        self.open_levels = 1;
        self.roots = roots;
    }

    fn run(&mut self, nodes: u64, counter: &mut NodeCounter) -> Result<ControlFlow<()>, Stop> {
        let first_path = lock(self.solutions).first_path.clone();
        if first_path.is_some_and(|first| first < self.roots[0].path) {
            self.open_levels = 0;
        }
        while counter.generated < nodes
            && let Some(depth) = self.open_levels.checked_sub(1)
        {
            let height = self.roots[0].height - depth;
            let [level, below, ..] = &mut self.levels[depth..] else {
                self.check_leaves()?;
                continue;
            };
            let is_exhausted = level.expanded == level.nodes.len();
            if below.nodes.len() >= LEVEL_NODES || (is_exhausted && !below.nodes.is_empty()) {
                self.open_levels += 1;
            } else if is_exhausted {
                level.clear();
                self.open_levels -= 1;
            } else {
                let first = level.expanded;
                level.expanded = level.nodes.len().min(first + PARENTS_AT_ONCE);
                let tree = &self.trees[self.roots[0].axis()];
                let parents = &level.nodes[..level.expanded];
                counter.expanded += (level.expanded - first) as u64;
                counter.generated += self.children.list(tree, parents, first, height);
                below.nodes.extend(self.children.survivors());
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Gives up the later half of the highest nodes that are left, so that it keeps the earlier
    /// paths.
    fn split_off(&mut self) -> Option<Vec<Subtree>> {
        let has_nodes_left = |level: &Level| level.expanded < level.nodes.len();
        let open = &self.levels[..self.open_levels];
        let depth = open.iter().position(has_nodes_left)?;
        let level = &self.levels[depth];
        let kept = level.expanded.midpoint(level.nodes.len());
        let subtree = |index| Subtree {
            node: level.nodes[index],
            path: self.path_to(depth, index),
            height: self.roots[0].height - depth,
        };
        let given = (kept..level.nodes.len()).map(subtree).collect();
        self.levels[depth].nodes.truncate(kept);
        Some(given)
    }
}

impl<'a, 'b> TrackWorker<'a, 'b> {
    pub fn new(trees: &'a [AxisTree; 2], all: bool, solutions: &'a Mutex<Solutions<'b>>) -> Self {
        TrackWorker {
            trees,
            all,
            solutions,
            roots: Vec::new(),
            levels: Vec::new(),
            open_levels: 0,
            children: Children::default(),
        }
    }

    /// Records the solutions among the nodes of the last level, and closes that level.
    fn check_leaves(&mut self) -> Result<(), Stop> {
        let depth = self.levels.len() - 1;
        let tree = &self.trees[self.roots[0].axis()];
        self.open_levels -= 1;
        for leaf in 0..self.levels[depth].nodes.len() {
            let path = self.path_to(depth, leaf);
            let Some(moves) = tree.solution(&path[1..]) else {
                continue;
            };
            let solutions = &mut *lock(self.solutions);
            if self.all {
                let bytes = solution_bytes(solutions.moves.len() + 1, moves.len());
                solutions.memory.resize(bytes)?;
                solutions.moves.push(moves);
                continue;
            }
            if solutions.first_path.iter().all(|first| path < *first) {
                solutions.moves = vec![moves];
                solutions.first_path = Some(path);
            }
            self.open_levels = 0;
            break;
        }
        self.levels[depth].clear();
        Ok(())
    }

    fn path_to(&self, depth: usize, mut index: usize) -> Vec<u8> {
        let mut path = Vec::new();
        for level in self.levels[1..=depth].iter().rev() {
            path.push(level.nodes[index].line);
            index = level.nodes[index].parent as usize;
        }
        path.extend(self.roots[index].path.iter().rev());
        path.reverse();
        path
    }
}

impl Level {
    fn clear(&mut self) {
        self.nodes.clear();
        self.expanded = 0;
    }
}
