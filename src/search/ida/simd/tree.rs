//! The tree of an iteration, and plain nodes for the few that are handled outside the loop.

use crate::{
    error::Result,
    heuristic::{PartState, PendingState, View},
    machine::Kernel,
    puzzle::{Move, Position},
    rank::{PADDED_CELLS, RankTables},
    search::{
        ida::progress::Direction,
        pruner::{Branch, Pruner},
    },
};

/// All that shapes the tree of an iteration, apart from its bound.
#[derive(Clone)]
pub(crate) struct SimdTree {
    pub(super) direction: Direction,
    /// The root's position. In a backward search, it is the start of the inverse problem.
    pub(super) position: Position,
    /// The views, in the order of their look-up.
    pub(super) views: Vec<View>,
    pub(super) rank_tables: &'static RankTables,
    pub(super) pruner: &'static Pruner,
    pub(super) root: Node,
}

#[derive(Clone)]
pub(super) struct Node {
    /// The tile on each cell.
    tiles: [u8; PADDED_CELLS],
    pub blank: usize,
    /// The move that made the node. The root's means nothing.
    pub branch: Branch,
    /// The parts of all the views.
    states: Box<[PartState]>,
    /// The largest of the views' estimates.
    pub estimate: usize,
    pub estimate_sum: usize,
}

/// A move's change in one view.
struct Change<'a> {
    /// The index of the part that has the tile, among a node's states.
    part: usize,
    state: PendingState<'a>,
}

impl SimdTree {
    pub fn new(
        direction: Direction,
        root: &Position,
        views: Vec<View>,
        pruner: &'static Pruner,
    ) -> Result<SimdTree> {
        let states = View::states_of_all(&views, root)?;
        Ok(SimdTree::with_states(
            direction, root, views, &states, pruner,
        ))
    }

    /// `states` has the root's state in each part of each view.
    pub(super) fn with_states(
        direction: Direction,
        position: &Position,
        views: Vec<View>,
        states: &[Vec<PartState>],
        pruner: &'static Pruner,
    ) -> SimdTree {
        let mut tiles = [0; PADDED_CELLS];
        for (tile, &number) in tiles.iter_mut().zip(&position.tiles) {
            *tile = number as u8;
        }
        let mut root = Node {
            tiles,
            blank: position.blank,
            branch: Branch::start(position.blank),
            states: states.concat().into(),
            estimate: 0,
            estimate_sum: 0,
        };
        root.update_estimates(&views);
        SimdTree {
            direction,
            position: position.clone(),
            rank_tables: View::rank_tables(&views),
            views,
            pruner,
            root,
        }
    }

    /// The children that the pruner allows, by parent and then in the order of [`Move::ALL`]. Each
    /// comes with its parent's index.
    pub(super) fn children_of<'a>(
        &self,
        parents: impl IntoIterator<Item = &'a Node>,
    ) -> Vec<(usize, Node)> {
        let mut children = Vec::new();
        let mut changes = Vec::new();
        Kernel::best().run(
            #[inline(always)]
            || {
                for (index, parent) in parents.into_iter().enumerate() {
                    for branch in self.pruner.fork(parent.branch.state()).branches() {
                        let mut child = parent.clone();
                        child.branch = branch;
                        self.start_move(&mut child, branch.way(), &mut changes);
                        children.push((index, child));
                    }
                }
            },
        );
        // Nearly every look-up misses the cache, so all are started before any is awaited.
        changes.iter().for_each(|change| change.state.prefetch());
        let mut changes = changes.into_iter();
        for (_, child) in &mut children {
            child.finish_move(changes.by_ref().take(self.views.len()));
            child.update_estimates(&self.views);
        }
        children
    }

    /// The node that `moves` lead to from `start`, as the root of a search of its own.
    pub(super) fn follow(&self, start: &Node, moves: &[Move]) -> Node {
        let mut node = start.clone();
        let mut changes = Vec::new();
        for &way in moves {
            self.start_move(&mut node, way, &mut changes);
            node.finish_move(changes.drain(..));
        }
        node.branch = Branch::start(node.blank);
        node.update_estimates(&self.views);
        node
    }

    /// Slides a node's tile, and adds the change in each view to `changes`.
    #[inline(always)]
    fn start_move<'a>(&'a self, node: &mut Node, way: Move, changes: &mut Vec<Change<'a>>) {
        let from = self.position.size.beside(node.blank, way);
        let tile = usize::from(node.tiles[from]);
        let mut first_part = 0;
        for view in &self.views {
            let own = view.part_of(tile);
            let part = first_part + own;
            let state = view.parts[own].start_slide(node.states[part], from, node.blank);
            changes.push(Change { part, state });
            first_part += view.parts.len();
        }
        node.tiles.swap(from, node.blank);
        node.blank = from;
    }
}

impl Node {
    /// The states of its parts, for each of the tree's `views`.
    pub fn states_in(&self, views: &[View]) -> impl Iterator<Item = &[PartState]> {
        let mut rest = &self.states[..];
        views.iter().map(move |view| {
            let (own, later) = rest.split_at(view.parts.len());
            rest = later;
            own
        })
    }

    fn finish_move<'a>(&mut self, changes: impl Iterator<Item = Change<'a>>) {
        for change in changes {
            self.states[change.part] = change.state.finish();
        }
    }

    fn update_estimates(&mut self, views: &[View]) {
        let largest = self.states_in(views).map(PartState::sum).max();
        self.estimate = largest.unwrap_or(0);
        self.estimate_sum = PartState::sum(&self.states);
    }
}
