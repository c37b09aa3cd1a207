//! Where a search starts from, as its views see it.

use super::{block::Block, node};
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
        Ok(Origin {
            position,
            atlas: View::atlas(views),
            views: views.iter().zip(states).collect(),
        })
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
        let states = self.views.iter().map(|(_, states)| states.as_slice());
        let root = node::root(self.position.blank, states, bound);
        root.iter().map(|node| Block::of(node)).collect()
    }
}
