//! A* (Hart, Nilsson and Raphael, 1968), in a few bytes a node whatever the board's size.
//!
//! A node holds no board, only its parent and its move. One working board walks the tree from node
//! to node.
//!
//! Of the open nodes with the least cost, it takes one with the least estimate, and of those the
//! newest. A board that is reached again more cheaply is opened again.

use super::{
    result::{Interruption, SearchResult},
    weight::Weight,
};
use crate::{
    control::{Budget, NodeCounter, Reservation, Stop},
    error::Result,
    heuristic::{CustomEstimator, EstimateBatch, Estimator},
    puzzle::{Move, Position},
};
use hashbrown::HashTable;
use std::collections::BTreeMap;

/// The nodes between two checks of the limits.
const POLL_NODES: u64 = 1024;
/// A hash table that grows holds its old buckets, and twice as many new ones.
const GROWING_TABLE_FACTOR: usize = 3;
/// The memory of each priority on the open list, apart from its nodes.
const PRIORITY_BYTES: usize = 96;

/// An index into the tree's nodes.
type NodeId = u32;
const ROOT: NodeId = 0;

#[derive(Clone, Copy)]
struct TreeNode<S> {
    parent: NodeId,
    /// The hash of the node's board.
    hash: u32,
    /// From the lowest bit: the last move, whether the node is superseded, and the moves made.
    packed: u32,
    estimate: S,
}

/// A node is superseded when a cheaper path to its board turns up.
const SUPERSEDED: u32 = 1 << Move::BITS;
const DEPTH_SHIFT: u32 = Move::BITS + 1;

impl<S> TreeNode<S> {
    fn depth(&self) -> u32 {
        self.packed >> DEPTH_SHIFT
    }

    fn way(&self) -> Move {
        Move::from_bits(self.packed as usize)
    }

    fn is_superseded(&self) -> bool {
        self.packed & SUPERSEDED != 0
    }
}

/// The table wants its hash in the high bits too.
fn widen(hash: u32) -> u64 {
    /// 2^64 over the golden ratio.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    u64::from(hash).wrapping_mul(SPREAD)
}

/// The working board, and room for working out its walks.
struct Walker {
    position: Position,
    route: Vec<Move>,
    descent: Vec<Move>,
    /// The cells that a walk crosses, each with its tile beforehand.
    crossed: Vec<(usize, u16)>,
}

impl Walker {
    /// Sets the route from one node's board to another's, by way of their last common ancestor.
    fn plan<S>(&mut self, nodes: &[TreeNode<S>], mut from: NodeId, mut to: NodeId) {
        self.route.clear();
        while from != to {
            let one = &nodes[from as usize];
            let other = &nodes[to as usize];
            if one.depth() > other.depth() {
                self.route.push(one.way().opposite());
                from = one.parent;
            } else {
                self.descent.push(other.way());
                to = other.parent;
            }
        }
        self.route.extend(self.descent.drain(..).rev());
    }

    fn follow_route(&mut self) {
        for &way in &self.route {
            self.position.slide(way);
        }
    }

    /// Whether the route leads back to the very board that it starts from, which is left as it was.
    fn route_is_round_trip(&mut self) -> bool {
        self.crossed.clear();
        let mut cell = self.position.blank;
        for &way in &self.route {
            cell = self.position.size.beside(cell, way);
            self.crossed.push((cell, self.position.tiles[cell]));
        }
        if cell != self.position.blank {
            return false;
        }
        self.follow_route();
        let tiles = &self.position.tiles;
        let is_same = self.crossed.iter().all(|&(cell, tile)| tiles[cell] == tile);
        if !is_same {
            Move::retrace(&mut self.route);
            self.follow_route();
        }
        is_same
    }
}

/// The order in which open nodes are taken. Among equals, the last in is the first out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    cost: u64,
    estimate: u64,
}

struct AStar<'a, E: Estimator> {
    estimator: &'a E,
    weight: Weight,
    most_nodes: usize,
    nodes: Vec<TreeNode<E::State>>,
    /// The best node of each board that has been seen.
    seen: HashTable<NodeId>,
    open: BTreeMap<Priority, Vec<NodeId>>,
    /// If there is a batch, it gives the estimates, and the estimator is only the goal test.
    batch: Option<EstimateBatch<'a>>,
    /// The nodes whose boards are in the batch.
    waiting: Vec<NodeId>,
    walker: Walker,
    /// The node that the walker is at.
    current: NodeId,
    counter: NodeCounter<'a>,
    reservation: Reservation<'a>,
}

/// Gives up once it keeps more than `most_nodes`.
pub(crate) fn search<E: Estimator>(
    start: &Position,
    estimator: &E,
    weight: Weight,
    most_nodes: usize,
    budget: &Budget,
) -> Result<SearchResult> {
    let mut search = AStar::new(start, estimator, weight, budget);
    search.most_nodes = most_nodes;
    search.run(budget)
}

/// A* that asks a custom heuristic about many boards at a time.
pub(crate) fn search_in_batches(
    start: &Position,
    estimator: &CustomEstimator,
    weight: Weight,
    budget: &Budget,
) -> Result<SearchResult> {
    let mut search = AStar::new(start, &estimator.misplaced, weight, budget);
    search.batch = Some(EstimateBatch::new(estimator));
    search.run(budget)
}

impl<'a, E: Estimator> AStar<'a, E> {
    fn new(start: &Position, estimator: &'a E, weight: Weight, budget: &'a Budget) -> Self {
        AStar {
            estimator,
            weight,
            most_nodes: usize::MAX,
            nodes: Vec::new(),
            seen: HashTable::new(),
            open: BTreeMap::new(),
            batch: None,
            waiting: Vec::new(),
            walker: Walker {
                position: start.clone(),
                route: Vec::new(),
                descent: Vec::new(),
                crossed: Vec::new(),
            },
            current: ROOT,
            counter: NodeCounter::new(budget),
            reservation: budget.reserve(),
        }
    }

    fn run(mut self, budget: &Budget) -> Result<SearchResult> {
        let root = TreeNode {
            parent: ROOT,
            hash: 0,
            packed: 0,
            estimate: self.estimator.start(&self.walker.position)?,
        };
        self.seen.insert_unique(widen(root.hash), ROOT, |_| 0);
        self.add(root);
        self.open_waiting()?;
        let mut found = SearchResult {
            initial_estimate: self.open.keys().next().map(|root| root.estimate as usize),
            ..SearchResult::default()
        };
        match self.find_solution(budget, &mut found.lower_bound) {
            Ok(moves) => found.solutions.push(moves),
            Err(interruption) => found.stop = Some(interruption.into_stop()?),
        }
        Ok(found)
    }

    /// Finds a solution, raising `lower_bound` on the way.
    fn find_solution(
        &mut self,
        budget: &Budget,
        lower_bound: &mut usize,
    ) -> Result<Vec<Move>, Interruption> {
        let is_admissible = match &self.batch {
            Some(batch) => batch.estimator.is_admissible(),
            None => self.estimator.is_admissible(),
        };
        let mut allowed = 0;
        loop {
            let best = self.take_best();
            // A waiting node may be better than the best open one.
            let is_best_of_all = self.waiting.is_empty();
            let Some((priority, id)) = best.filter(|(it, _)| is_best_of_all || it.estimate > 0)
            else {
                assert!(
                    !is_best_of_all,
                    "a solvable board has an open node until its goal is taken"
                );
                best.into_iter().for_each(|(_, goal)| self.open(goal, 0));
                self.open_waiting()?;
                continue;
            };
            if is_admissible && is_best_of_all {
                *lower_bound = self.weight.length_bound(priority.cost).max(*lower_bound);
            }
            if priority.estimate == 0 {
                self.walker.plan(&self.nodes, ROOT, id);
                return Ok(std::mem::take(&mut self.walker.route));
            }
            if self.counter.generated >= allowed {
                self.counter.flush();
                budget.poll(*lower_bound, None)?;
                if self.nodes.len() > self.most_nodes {
                    return Err(Stop::OutOfReach.into());
                }
                self.make_room()?;
                allowed = POLL_NODES.min(budget.nodes_left());
            }
            self.expand(id);
            if self.batch.as_ref().is_some_and(EstimateBatch::is_full) {
                self.open_waiting()?;
            }
        }
    }

    /// Adds the node of the walker's board.
    #[inline(always)]
    fn add(&mut self, node: TreeNode<E::State>) {
        let id = self.nodes.len() as NodeId;
        let estimate = E::value(node.estimate);
        self.nodes.push(node);
        match &mut self.batch {
            Some(batch) if estimate > 0 => {
                batch.add(&self.walker.position);
                self.waiting.push(id);
            }
            _ => self.open(id, estimate),
        }
    }

    #[inline(always)]
    fn open(&mut self, id: NodeId, estimate: u64) {
        let cost = self
            .weight
            .cost(Self::spent(&self.nodes[id as usize]), estimate);
        let equals = self.open.entry(Priority { cost, estimate }).or_default();
        equals.push(id);
    }

    /// Gets the estimates of the waiting nodes, and puts those on the open list.
    fn open_waiting(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        if let Some(batch) = self.batch.as_mut().filter(|_| !waiting.is_empty()) {
            for (id, estimate) in waiting.into_iter().zip(batch.estimate()?) {
                self.open(id, estimate);
            }
        }
        Ok(())
    }

    /// The cost of the path to a node.
    #[inline(always)]
    fn spent(node: &TreeNode<E::State>) -> u64 {
        E::spent(&node.estimate, node.depth() as usize)
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<(Priority, NodeId)> {
        loop {
            let mut best = self.open.first_entry()?;
            match best.get_mut().pop() {
                None => drop(best.remove()),
                Some(id) if self.nodes[id as usize].is_superseded() => {}
                Some(id) => return Some((*best.key(), id)),
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, id: NodeId) {
        self.walker.plan(&self.nodes, self.current, id);
        self.walker.follow_route();
        self.current = id;
        self.counter.expanded += 1;
        let parent = self.nodes[id as usize];
        let back = (id != ROOT).then(|| parent.way().opposite());
        let Position { size, blank, .. } = self.walker.position;
        for (way, _) in size.neighbours(blank) {
            if Some(way) == back {
                continue;
            }
            self.counter.generated += 1;
            let slide = self.walker.position.slide(way);
            let hash = parent.hash ^ (slide.hash() >> u32::BITS) as u32;
            let depth = parent.depth() + 1;
            let spent = Self::spent(&parent) + self.estimator.cost_of(slide.tile);
            if self.claim_board(hash, way, spent) {
                self.add(TreeNode {
                    parent: id,
                    hash,
                    packed: (depth << DEPTH_SHIFT) | way as u32,
                    estimate: self
                        .estimator
                        .after(parent.estimate, &self.walker.position, slide),
                });
            }
            self.walker.position.slide(way.opposite());
        }
    }

    /// Gives the walker's board, one move `way` from the current node, to the next node that is
    /// added. Refuses if a node has reached it at a cost of `spent` or less.
    #[inline(always)]
    fn claim_board(&mut self, hash: u32, way: Move, spent: u64) -> bool {
        let AStar {
            nodes,
            seen,
            walker,
            current,
            ..
        } = self;
        let new_id = nodes.len() as NodeId;
        // An equal hash is only a hint: the boards are compared by walking from one to the other.
        let has_board = |&other: &NodeId| {
            if nodes[other as usize].hash != hash {
                return false;
            }
            walker.plan(nodes, *current, other);
            walker.route.insert(0, way.opposite());
            walker.route_is_round_trip()
        };
        match seen.find_mut(widen(hash), has_board) {
            Some(known) if Self::spent(&nodes[*known as usize]) <= spent => return false,
            Some(known) => {
                nodes[*known as usize].packed |= SUPERSEDED;
                *known = new_id;
            }
            None => {
                seen.insert_unique(widen(hash), new_id, |&id| widen(nodes[id as usize].hash));
            }
        }
        true
    }

    /// Reserves what the nodes up to the next poll need.
    fn make_room(&mut self) -> Result<(), Stop> {
        let AStar {
            nodes,
            seen,
            open,
            reservation,
            ..
        } = self;
        let more = POLL_NODES as usize + Move::ALL.len();
        let count = nodes.len() + more;
        if count >= NodeId::MAX as usize {
            return Err(Stop::Memory);
        }
        let mut table_bytes = seen.allocation_size();
        if seen.len() + more > seen.capacity() {
            table_bytes *= GROWING_TABLE_FACTOR;
        }
        // Each node may be on the open list too.
        let node_bytes = size_of::<TreeNode<E::State>>() + size_of::<NodeId>();
        reservation
            .resize((count * node_bytes + table_bytes + open.len() * PRIORITY_BYTES) as u64)?;
        nodes.try_reserve(more).map_err(|_| Stop::Memory)?;
        seen.try_reserve(more, |&id| widen(nodes[id as usize].hash))
            .map_err(|_| Stop::Memory)
    }
}
