//! The pattern databases' estimates for each node of a beam.
//!
//! Only the nodes that are kept are looked up. So an estimate counts from the next move on, for
//! less than half the cost.

use super::{ancestry::ParentMove, scoring::FreeNode};
use crate::{
    error::Result,
    heuristic::{PartState, View},
    puzzle::{Position, Slide},
    search::beam::score::score_of,
};
use std::sync::Arc;

/// The weight of each move by which a view's estimate is above the Manhattan distance.
const EXCESS_WEIGHT: f32 = 0.3;
/// The nodes whose look-ups wait for memory together.
const NODES_AT_ONCE: usize = 32;

/// Some views, and their parts' states at the root.
pub(in super::super) struct RootEstimates {
    views: Arc<Vec<View>>,
    root: Vec<PartState>,
}

impl RootEstimates {
    pub fn new(views: Arc<Vec<View>>, start: &Position) -> Result<Self> {
        let root = View::states_of_all(&views, start)?.concat();
        Ok(RootEstimates { views, root })
    }

    /// The bytes that the estimates take for each node of a beam's width.
    pub fn node_bytes(&self) -> usize {
        2 * size_of_val(self.root.as_slice())
    }
}

pub(super) struct TableEstimates<'a> {
    views: &'a [View],
    /// The parts of all the views.
    parts: usize,
    /// The parts' states for each node in turn.
    states: Vec<PartState>,
    next: Vec<PartState>,
}

impl<'a> TableEstimates<'a> {
    pub fn new(tables: &'a RootEstimates) -> Self {
        TableEstimates {
            views: &tables.views,
            parts: tables.root.len(),
            states: tables.root.clone(),
            next: Vec::new(),
        }
    }

    /// Looks up a new layer of `nodes`, which the `kept`parent and moves made by `slides`. It
    /// amends their scores, and leaves no moves to those that need more than `moves_left`.
    #[inline(always)]
    pub fn follow<const CELLS: usize>(
        &mut self,
        nodes: &mut [FreeNode<CELLS>],
        parents: &[FreeNode<CELLS>],
        kept: &[ParentMove],
        slides: &[Slide],
        moves_left: usize,
    ) {
        let excess_score = i32::from(score_of(EXCESS_WEIGHT));
        self.next.clear();
        let mut pending = Vec::with_capacity(NODES_AT_ONCE * self.views.len());
        for first in (0..kept.len()).step_by(NODES_AT_ONCE) {
            let group = first..kept.len().min(first + NODES_AT_ONCE);
            for node in group.clone() {
                let Slide { tile, from, to } = slides[node];
                let mut start = self.next.len();
                let inherited = &self.states[kept[node].parent() * self.parts..][..self.parts];
                self.next.extend_from_slice(inherited);
                for view in self.views {
                    let part = view.part_of(tile);
                    let state = view.parts[part].start_slide(self.next[start + part], from, to);
                    state.prefetch();
                    pending.push((start + part, state));
                    start += view.parts.len();
                }
            }
            let mut changes = pending.drain(..);
            for number in group {
                let node = &mut nodes[number];
                let parent = &parents[kept[number].parent()];
                let manhattan_rise = i32::from(node.manhattan) - i32::from(parent.manhattan);
                let mut start = number * self.parts;
                for (view, (index, state)) in self.views.iter().zip(&mut changes) {
                    let before = std::mem::replace(&mut self.next[index], state.finish());
                    let rise = i32::from(self.next[index].distance) - i32::from(before.distance);
                    node.score += excess_score * (rise - manhattan_rise);
                    let estimate = PartState::sum(&self.next[start..][..view.parts.len()]);
                    node.ways *= u8::from(estimate <= moves_left);
                    start += view.parts.len();
                }
            }
        }
        std::mem::swap(&mut self.states, &mut self.next);
    }
}
