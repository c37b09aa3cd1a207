//! The tree of an iteration, and plain nodes for the few that are handled outside the loop.

use super::half::{ErrorLimit, Half};
use crate::{
    error::Result,
    heuristic::{PartState, PendingState, View},
    machine::Kernel,
    puzzle::{Move, Position},
    rank::RankTables,
    search::{
        ida::ends::Direction,
        pruner::{Branch, Pruner},
    },
};
use std::sync::OnceLock;

/// All that shapes the tree of an iteration. A tree from one end serves every bound.
#[derive(Clone)]
pub(crate) struct SimdTree {
    pub(super) direction: Direction,
    /// The root's position. In a backward search, it is the start of the inverse problem.
    pub(super) position: Position,
    /// The views, in the order of their look-up.
    pub(super) views: Vec<View>,
    /// So many of the views aim at the far end. In a half, the rest aim at the root.
    pub(super) views_ahead: usize,
    pub(super) half: Option<Half>,
    /// Most trees are only sampled, and never need them.
    rank_tables: OnceLock<&'static RankTables>,
    pub(super) pruner: &'static Pruner,
    pub(super) root: Node,
}

#[derive(Clone)]
pub(super) struct Node {
    pub blank: usize,
    pub depth: usize,
    /// The move that made the node. The root's means nothing.
    pub branch: Branch,
    /// The parts of all the views.
    pub states: Box<[PartState]>,
    /// The largest estimate of the views ahead, and the sum of their estimates.
    pub estimate: usize,
    pub estimate_sum: usize,
    /// The path's [errors](super::half), as far as the middle. From one end there are only those
    /// ahead, so this is the number of the first iteration that expands the node.
    pub errors: i32,
}

/// A move's change in one view.
struct Change<'a> {
    /// The index of the part that has the tile, among a node's states.
    part: usize,
    state: PendingState<'a>,
}

impl SimdTree {
    /// The tree from one end.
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
        let estimates = states.iter().map(|parts| PartState::sum(parts));
        SimdTree {
            direction,
            position: position.clone(),
            views_ahead: views.len(),
            views,
            half: None,
            rank_tables: OnceLock::new(),
            pruner,
            root: Node {
                blank: position.blank,
                depth: 0,
                branch: Branch::start(position.blank),
                states: states.concat().into(),
                estimate: estimates.clone().fold(0, usize::max),
                estimate_sum: estimates.sum(),
                errors: 0,
            },
        }
    }

    /// Makes a new tree from one end into a `half`, with the views that aim at its root.
    pub(super) fn into_half(mut self, behind: &[View], half: Half) -> Result<SimdTree> {
        let at_home = Position::solved(self.position.size, self.position.blank);
        let states = View::states_of_all(behind, &at_home)?.concat();
        self.root.states = [&self.root.states[..], &states].concat().into();
        self.views.extend_from_slice(behind);
        self.half = Some(half);
        Ok(self)
    }

    pub(super) fn rank_tables(&self) -> &'static RankTables {
        self.rank_tables
            .get_or_init(|| View::rank_tables(&self.views))
    }

    /// The errors ahead that a `bound` allows. It is negative if the root is over the bound.
    pub(super) fn root_slack(&self, bound: usize) -> i32 {
        (bound as i32 - self.root.estimate as i32).div_euclid(2)
    }

    pub(super) fn error_limit(&self) -> Option<ErrorLimit> {
        self.half.map(|half| ErrorLimit {
            middle: half.middle,
            margin: half.max_errors - self.root_slack(half.bound),
            views_ahead: self.views_ahead,
            views: self.views.len(),
        })
    }

    /// The children that the pruner allows, by parent and then in the order of [`Move::ALL`]. Each
    /// comes with its parent's index.
    pub(super) fn children_of<'a>(
        &self,
        parents: impl IntoIterator<Item = &'a Node>,
    ) -> Vec<(usize, Node)> {
        let parents = parents.into_iter();
        let most_children = parents.size_hint().0 * Move::ALL.len();
        let mut children = Vec::with_capacity(most_children);
        let mut changes = Vec::with_capacity(most_children * self.views.len());
        Kernel::best().run(
            #[inline(always)]
            || {
                for (index, parent) in parents.enumerate() {
                    for branch in self.pruner.fork(parent.branch.state()).branches() {
                        let mut child = parent.clone();
                        self.start_move(&mut child, branch.way(), &mut changes);
                        child.branch = self.branch_at(child.depth, branch);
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
            self.update_estimates(child);
        }
        children
    }

    /// The `branch` of a node at some `depth`, where the pruner may start afresh.
    pub(super) fn branch_at(&self, depth: usize, branch: Branch) -> Branch {
        match self.half {
            Some(half) if half.middle == depth => branch.restarted(),
            _ => branch,
        }
    }

    /// The node that `moves` lead to from `start`, as the root of a search of its own.
    pub(super) fn follow(&self, start: &Node, moves: &[Move]) -> Node {
        let mut node = start.clone();
        let mut changes = Vec::with_capacity(moves.len() * self.views.len());
        // No look-up depends on the bit of an earlier one, so all are started before any is awaited.
        Kernel::best().run(
            #[inline(always)]
            || {
                for &way in moves {
                    let first = changes.len();
                    self.start_move(&mut node, way, &mut changes);
                    for change in &changes[first..] {
                        node.states[change.part] = change.state.moved();
                    }
                }
            },
        );
        changes.iter().for_each(|change| change.state.prefetch());
        for change in changes {
            let distance = &mut node.states[change.part].distance;
            *distance = change.state.distance_after(*distance);
        }
        node.branch = Branch::start(node.blank);
        self.update_estimates(&mut node);
        node
    }

    /// Moves a node's blank, and adds the change in each view to `changes`.
    #[inline(always)]
    fn start_move<'a>(&'a self, node: &mut Node, way: Move, changes: &mut Vec<Change<'a>>) {
        let from = self.position.size.beside(node.blank, way);
        let mut first_part = 0;
        for view in &self.views {
            // Which part has the tile is unpredictable, so it is found without a branch.
            let mut own = 0;
            for (number, (part, &state)) in view
                .parts
                .iter()
                .zip(&node.states[first_part..])
                .enumerate()
            {
                own += number * usize::from(part.has_tile_on(state, from));
            }
            let part = first_part + own;
            let state = view.parts[own].start_slide(node.states[part], from, node.blank);
            changes.push(Change { part, state });
            first_part += view.parts.len();
        }
        node.blank = from;
        node.depth += 1;
    }

    fn update_estimates(&self, node: &mut Node) {
        let (mut ahead, mut sum, mut behind) = (0, 0, 0);
        for (view, estimate) in node.states_in(&self.views).map(PartState::sum).enumerate() {
            if view < self.views_ahead {
                ahead = ahead.max(estimate);
                sum += estimate;
            } else {
                behind = behind.max(estimate);
            }
        }
        node.estimate = ahead;
        node.estimate_sum = sum;
        let errors_ahead = self.root_slack(node.depth + ahead);
        match self.half {
            None => node.errors = errors_ahead,
            Some(half) if node.depth > half.middle => {}
            Some(_) => node.errors = errors_ahead + (node.depth.saturating_sub(behind) / 2) as i32,
        }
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
}
