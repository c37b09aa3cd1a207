//! Cuts each iteration into subtrees, for the threads and for work units.

use super::{
    axis_tree::{AxisTree, Children, TrackNode},
    worker::{Solutions, Subtree, TrackWorker},
};
use crate::{
    control::Stop,
    machine::{into_inner, lock},
    puzzle::{Metric, Move, Position},
    rank::Axis,
    search::ida::{
        context::Context,
        driver::{Searched, Tree},
        ends::{Direction, Ends},
        progress::Progress,
        spans::Prefix,
        threads,
        work_units::{Request, Split, Subtrees, TreeDescription},
    },
    search::result::Interruption,
};
use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// An axis tree is cut into a subtree for this many nodes of the iteration, within a limit.
const NODES_PER_SUBTREE: u64 = 200_000;
const MAX_SUBTREES: u64 = 16_384;
/// An iteration that is expected to have this many nodes is split into work units.
const LONG_NODES: u64 = 16_000_000;

/// The tree of a board that is not solved.
#[derive(Clone)]
pub(crate) struct MultiTileTree {
    start: Position,
    trees: [AxisTree; 2],
    /// Whether to list every optimal solution.
    all: bool,
    pub(super) nodes_per_subtree: u64,
    pub(super) long_nodes: u64,
}

impl Tree for MultiTileTree {
    fn estimate(&self) -> usize {
        let estimates = |tree: &AxisTree| Axis::BOTH.map(|axis| tree.estimate(axis));
        let all = self.trees.iter().flat_map(estimates);
        all.min().unwrap_or(0)
    }

    fn next_bound(&self, bound: usize) -> usize {
        bound + 1
    }

    fn is_within(&self, solution: &[Move], bound: usize) -> bool {
        Metric::MultiTile.length(solution) <= bound
    }

    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption> {
        let bound = progress.bound;
        let nodes = progress.expected_nodes().unwrap_or(0);
        let wanted = (nodes / self.nodes_per_subtree).min(MAX_SUBTREES) as usize;
        let roots = (0..self.trees.len()).filter_map(|axis| self.root(axis, bound));
        let subtrees = roots.flat_map(|root| self.cut(root, wanted, context));
        let subtrees: Vec<Subtree> = subtrees.collect();
        if !progress.is_long(self.long_nodes) {
            let subtree = |index: usize| Some(subtrees[index].clone());
            let solutions = self.search(subtrees.len(), subtree, self.all, context)?;
            return Ok(Searched::Whole(solutions));
        }
        let ends = Ends::One(Direction::Forward);
        let done = progress.done_from(&ends);
        let prefixes = subtrees.into_iter().map(|it| Prefix::of_numbers(&it.path));
        let split = Split {
            tree: Arc::new(self.clone()),
            description: TreeDescription::MultiTile {
                tiles: self.start.tiles.clone(),
                home: self.start.home,
            },
            ends,
            request: Request {
                bound,
                all: self.all,
                lookahead_floor: None,
            },
            nodes: nodes as f64,
            prefixes: Box::new(prefixes.filter(move |prefix| !done.covers(prefix))),
        };
        Ok(Searched::InUnits(Box::new(split)))
    }
}

impl Subtrees for MultiTileTree {
    fn search_below(
        &self,
        prefixes: &[Prefix],
        request: Request,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let subtree = |index: usize| self.follow(&prefixes[index], request.bound);
        self.search(prefixes.len(), subtree, request.all, context)
    }
}

impl MultiTileTree {
    pub fn new(start: &Position, trees: [AxisTree; 2], all: bool) -> MultiTileTree {
        MultiTileTree {
            start: start.clone(),
            trees,
            all,
            nodes_per_subtree: NODES_PER_SUBTREE,
            long_nodes: LONG_NODES,
        }
    }

    /// The root of one axis tree, unless it is over the bound.
    fn root(&self, axis: usize, bound: usize) -> Option<Subtree> {
        let height = bound.checked_sub(1)?;
        let first_axis = Axis::at(height);
        let tree = self.trees.get(axis)?;
        (tree.estimate(first_axis) <= bound).then(|| Subtree {
            node: tree.root(first_axis),
            path: vec![axis as u8],
            height,
        })
    }

    /// The children that are within the bound, and how many were generated.
    fn children_of(&self, parent: &Subtree) -> (Vec<Subtree>, u64) {
        let mut children = Children::default();
        let tree = &self.trees[parent.axis()];
        let generated = children.list(tree, &[parent.node], 0, parent.height);
        let subtree = |node: TrackNode| Subtree {
            node,
            path: [&parent.path[..], &[node.line]].concat(),
            height: parent.height - 1,
        };
        (children.survivors().map(subtree).collect(), generated)
    }

    /// The first level below `root` that has the `wanted` number of nodes, or else the last.
    fn cut(&self, root: Subtree, wanted: usize, context: Context) -> Vec<Subtree> {
        let mut level = vec![root];
        while (1..wanted).contains(&level.len()) && level[0].height > 0 {
            let expand = |parent: &Subtree| {
                let (children, generated) = self.children_of(parent);
                context.budget.count(generated, 1);
                children
            };
            level = level.iter().flat_map(expand).collect();
        }
        level
    }

    /// The subtree that a prefix leads to, unless it is over the bound.
    fn follow(&self, prefix: &Prefix, bound: usize) -> Option<Subtree> {
        let mut numbers = prefix.numbers();
        let root = self.root(numbers.next()?.into(), bound)?;
        numbers.try_fold(root, |parent, line| {
            let (children, _) = self.children_of(&parent);
            children.into_iter().find(|child| child.node.line == line)
        })
    }

    /// Searches so many subtrees, in order. `subtree` gives each, unless it is over the bound.
    fn search(
        &self,
        count: usize,
        subtree: impl Fn(usize) -> Option<Subtree> + Sync,
        all: bool,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let solutions = Mutex::new(Solutions {
            moves: Vec::new(),
            first_path: None,
            memory: context.budget.reserve(),
        });
        let taken = AtomicUsize::new(0);
        let next_roots = || loop {
            // The subtrees that have not been taken all come after a solution that is known.
            lock(&solutions).first_path.is_none().then_some(())?;
            let index = Some(taken.fetch_add(1, Relaxed)).filter(|&index| index < count)?;
            if let Some(root) = subtree(index) {
                return Some(vec![root]);
            }
        };
        let new_worker = || TrackWorker::new(&self.trees, all, &solutions);
        let ended = threads::search(&next_roots, &new_worker, context);
        let solutions = into_inner(solutions).moves;
        match ended {
            Err(stop) if all || solutions.is_empty() => Err(stop),
            _ => Ok(solutions),
        }
    }
}
