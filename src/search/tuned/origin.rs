//! Where a search starts from, as its views see it.

use super::{
    super::{
        move_string::MoveString,
        pruner::{Branch, Pruner},
    },
    block::Block,
    node,
    stack::FULL,
};
use crate::{
    error::Result,
    heuristic::{PartState, View},
    puzzle::{Move, Position},
    rank::Atlas,
};

/// A position, with the states of its parts in some views.
#[derive(Clone)]
pub(super) struct Origin<'a> {
    position: Position,
    /// It serves all the views of its direction.
    pub atlas: &'static Atlas,
    views: Vec<(&'a View, Vec<PartState>)>,
}

impl<'a> Origin<'a> {
    pub fn new(position: Position, views: &'a [View]) -> Result<Self> {
        let states = View::states_of_all(views, &position)?;
        Ok(Origin::with_states(position, views, states))
    }

    /// `states` has those of each view's parts.
    pub fn with_states(position: Position, views: &'a [View], states: Vec<Vec<PartState>>) -> Self {
        Origin {
            position,
            atlas: View::atlas(views),
            views: views.iter().zip(states).collect(),
        }
    }

    pub fn views(&self) -> impl ExactSizeIterator<Item = &'a View> {
        self.views.iter().map(|&(view, _)| view)
    }

    /// One for each view.
    pub fn estimates(&self) -> impl Iterator<Item = usize> {
        self.views.iter().map(|(_, states)| PartState::sum(states))
    }

    /// The same in the views of these `numbers` only, in their order.
    pub fn seen_by(&self, numbers: &[usize]) -> Self {
        let view = |&number: &usize| self.views[number].clone();
        Origin {
            position: self.position.clone(),
            atlas: self.atlas,
            views: numbers.iter().map(view).collect(),
        }
    }

    /// The one that `moves` lead to.
    pub fn after(&self, moves: &[Move]) -> Self {
        let mut origin = self.clone();
        for &way in moves {
            let slide = origin.position.slide(way);
            for (view, states) in &mut origin.views {
                view.follow(states, slide);
            }
        }
        origin
    }

    /// Its node, unless a view's estimate is over the bound.
    pub fn root(&self, bound: usize) -> Vec<Block> {
        let root = self.words(&[], Branch::start(self.position.blank), bound);
        root.iter().map(|node| Block::of(node)).collect()
    }

    /// The nodes that `prefixes` lead to, but for those that are over the bound, or that `pruner`
    /// refuses.
    pub fn seeds(&self, prefixes: &[MoveString], pruner: &Pruner, bound: usize) -> Vec<Block> {
        let node = |prefix: &MoveString| {
            let branch = pruner.follow(self.position.blank, prefix)?;
            self.after(prefix).words(prefix, branch, bound)
        };
        let mut blocks: Vec<Block> = Vec::new();
        for node in prefixes.iter().filter_map(node) {
            match blocks.last_mut() {
                Some(block) if block.len < FULL => block.push(&node),
                _ => blocks.push(Block::of(&node)),
            }
        }
        blocks
    }

    /// Its node, as the end of `moves`.
    fn words(&self, moves: &[Move], branch: Branch, bound: usize) -> Option<Vec<u32>> {
        let states = self.views.iter().map(|(_, states)| states.as_slice());
        node::words(moves, branch, states, bound)
    }
}
