//! Finds the first boards of a layer by a depth-first search of the paths from the goal, and never
//! stores the layer.
//!
//! The search generates each board at the depth of its optimal length, and perhaps again at greater
//! depths of the same parity. So a board is in the layer if it is generated at the distance and at no
//! lesser depth. Only the paths to the boards with the lowest hashes are kept.

use super::{order::BoardHasher, request::DrawRequest};
use crate::{
    error::{Error, Result},
    machine::{into_inner, lock},
    puzzle::{Board, Move, Size},
    rank::MAX_CELLS,
    search::{Fork, Pruner, Pruning},
};
use rayon::prelude::*;
use std::{ops::RangeInclusive, sync::Mutex};

/// The threads share the subtrees below this depth, or below the next if the distance is odd. The
/// depth must be even.
const SPLIT_DEPTH: usize = 10;
/// A search keeps up to this many paths for each board that is wanted. It may end with only half as
/// many, and many paths are duplicates or end at a nearer board.
const PATHS_PER_BOARD: usize = 8;
const MIN_KEPT_PATHS: usize = 4096;
/// The kept paths take at most one part in this many of the spare memory.
const MEMORY_PARTS: usize = 2;

/// The first boards in the seed's order: as many as are wanted, or the whole layer.
///
/// The distance must be low enough for every path of that length to be searched. The `layer_size` is a
/// guess, which decides the depth of the pruner.
pub(super) fn first_of_layer(request: &DrawRequest, layer_size: u64) -> Result<Vec<Board>> {
    let pool = request.solver.pool()?;
    let tree = PathTree::new(request, layer_size);
    let affordable = request.spare_memory as usize / MEMORY_PARTS / size_of::<HashedPath>();
    let wanted = request.count.saturating_mul(PATHS_PER_BOARD);
    let capacity = wanted.min(affordable).max(MIN_KEPT_PATHS);
    let mut boards = Vec::new();
    // If a search finds too few boards, the next search keeps the next range of hashes.
    let mut next_hash = Some(0);
    while let Some(lowest_hash) = next_hash
        && boards.len() < request.count
    {
        request.report(boards.len(), None);
        let empty = LowestPaths {
            paths: Vec::new(),
            hashes: lowest_hash..=u64::MAX,
            capacity,
        };
        let mut lowest = pool.run(|| tree.search(empty))?;
        lowest.paths.sort_unstable_by_key(|kept| kept.hash);
        let same_hash = lowest.paths.chunk_by(|one, other| one.hash == other.hash);
        let in_layer = same_hash.flat_map(|paths| boards_in_layer(request, paths));
        boards.extend(in_layer.take(request.count - boards.len()));
        next_hash = lowest.hashes.end().checked_add(1);
    }
    Ok(boards)
}

/// The boards at the distance, in the order of their tiles, given all the paths of one hash.
fn boards_in_layer(
    request: &DrawRequest,
    paths: &[HashedPath],
) -> impl Iterator<Item = Board> + use<> {
    let distance = request.distance;
    let end = |kept: &HashedPath| (kept.path.end(request.goal), kept.path.len());
    let mut ends: Vec<(Board, usize)> = paths.iter().map(end).collect();
    ends.sort_unstable_by(|one, other| (one.0.tiles(), one.1).cmp(&(other.0.tiles(), other.1)));
    ends.dedup_by(|longer, shortest| longer.0 == shortest.0);
    let in_layer = ends
        .into_iter()
        .filter(move |&(_, length)| length == distance);
    in_layer.map(|(board, _)| board)
}

/// Up to 63 moves of the blank from the goal, in two bits each. The last move has the lowest bits,
/// and a set bit above the first move marks the length.
#[derive(Clone, Copy)]
struct Path(u128);

impl Path {
    const EMPTY: Path = Path(1);

    #[inline(always)]
    fn then(self, way: Move) -> Path {
        Path((self.0 << Move::BITS) | way as u128)
    }

    fn len(self) -> usize {
        (self.0.ilog2() / Move::BITS) as usize
    }

    /// The move that has so many `later_moves` after it.
    #[inline(always)]
    fn way(self, later_moves: usize) -> Move {
        Move::from_bits((self.0 >> (Move::BITS as usize * later_moves)) as usize)
    }

    fn end(self, goal: &Board) -> Board {
        let mut board = goal.clone();
        for later_moves in (0..self.len()).rev() {
            board.slide(self.way(later_moves));
        }
        board
    }
}

/// A path, with the hash of the board that it ends at.
struct HashedPath {
    hash: u64,
    path: Path,
}

/// Every path so far whose hash is in a range. The range shrinks whenever the capacity is reached.
struct LowestPaths {
    paths: Vec<HashedPath>,
    hashes: RangeInclusive<u64>,
    capacity: usize,
}

impl LowestPaths {
    fn add(&mut self, new: HashedPath) {
        if self.paths.len() >= self.capacity {
            let middle = self.paths.len() / 2;
            let (_, median, _) = self
                .paths
                .select_nth_unstable_by_key(middle, |kept| kept.hash);
            self.hashes = *self.hashes.start()..=median.hash;
            self.paths.retain(|kept| self.hashes.contains(&kept.hash));
        }
        if self.hashes.contains(&new.hash) {
            self.paths.push(new);
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    path: Path,
    blank: usize,
    pruner_state: u32,
}

/// The paths from the goal, with most duplicates pruned.
struct PathTree<'a> {
    request: &'a DrawRequest<'a>,
    size: Size,
    /// A board of more than [`MAX_CELLS`] has no pruner.
    pruner: Option<&'static Pruner>,
}

impl<'a> PathTree<'a> {
    fn new(request: &'a DrawRequest<'a>, layer_size: u64) -> Self {
        let size = request.goal.size();
        let pruner = || Pruner::after(size, Pruning::Duplicates, layer_size, request.spare_memory);
        PathTree {
            request,
            size,
            pruner: (size.cells() <= MAX_CELLS).then(pruner),
        }
    }

    /// Offers every path of the distance's parity to `lowest`.
    fn search(&self, lowest: LowestPaths) -> Result<LowestPaths> {
        let DrawRequest {
            goal,
            distance,
            seed,
            control,
            ..
        } = *self.request;
        let blank = goal.blank().index();
        let start = Node {
            path: Path::EMPTY,
            blank,
            pruner_state: Pruner::start_state(blank),
        };
        let split_depth = distance.min(SPLIT_DEPTH + distance % 2);
        let mut roots = Vec::new();
        let mut at_goal = BoardHasher::new(seed, 0, goal);
        self.visit(&mut at_goal, start, split_depth, &mut |_, node| {
            roots.push(node)
        });

        let lowest = Mutex::new(lowest);
        roots.into_par_iter().try_for_each(|root| {
            control.check()?;
            let has_subtree = root.path.len() == split_depth;
            let moves_left = if has_subtree {
                distance - split_depth
            } else {
                0
            };
            let mut hasher = BoardHasher::new(seed, 0, &root.path.end(goal));
            let hashes = lock(&lowest).hashes.clone();
            let mut found = Vec::new();
            let mut offer = |hasher: &BoardHasher, Node { path, .. }| {
                let hash = hasher.hash();
                if hashes.contains(&hash) {
                    found.push(HashedPath { hash, path });
                }
            };
            self.visit(&mut hasher, root, moves_left, &mut offer);
            let mut lowest = lock(&lowest);
            found.into_iter().for_each(|new| lowest.add(new));
            Ok::<(), Error>(())
        })?;
        Ok(into_inner(lowest))
    }

    /// Searches from a node, and calls `on_node` wherever an even number of moves is left. The
    /// hasher holds the node's board.
    #[inline(always)]
    fn visit(
        &self,
        hasher: &mut BoardHasher,
        node: Node,
        moves_left: usize,
        on_node: &mut impl FnMut(&BoardHasher, Node),
    ) {
        if moves_left.is_multiple_of(2) {
            on_node(hasher, node);
        }
        if moves_left > 0 {
            self.expand(hasher, node, moves_left, on_node);
        }
    }

    fn expand(
        &self,
        hasher: &mut BoardHasher,
        node: Node,
        moves_left: usize,
        on_node: &mut impl FnMut(&BoardHasher, Node),
    ) {
        let fork = match self.pruner {
            Some(pruner) => *pruner.fork(node.pruner_state),
            None => self.fork_without_pruner(node),
        };
        for branch in fork.branches() {
            let child = Node {
                path: node.path.then(branch.way()),
                blank: self.size.beside(node.blank, branch.way()),
                pruner_state: branch.state(),
            };
            hasher.with_slide(child.blank, node.blank, |hasher| {
                self.visit(hasher, child, moves_left - 1, on_node);
            });
        }
    }

    /// Every legal move but the one back.
    fn fork_without_pruner(&self, node: Node) -> Fork {
        let back = (node.path.len() > 0).then(|| node.path.way(0).opposite());
        let legal = self.size.neighbours(node.blank).map(|(way, _)| way);
        Fork::of_moves(legal.filter(|&way| Some(way) != back))
    }
}
