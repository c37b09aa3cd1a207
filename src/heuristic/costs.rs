//! The estimates for tiles that have costs. They count in a cost's
//! [parts](crate::Cost::denominator), and each node keeps what its moves have cost.

use super::{
    estimator::Estimator,
    simple::Manhattan,
    views::{PartState, View},
};
use crate::{
    error::Result,
    puzzle::{Board, Cost, Position, Slide},
};
use std::sync::Arc;

/// The most patterns of all views together.
pub(crate) const MAX_COST_PARTS: usize = 8;
/// The most views.
pub(crate) const MAX_COST_VIEWS: usize = 2;

/// For each tile of a [`Position`] to `goal`, the cost of its move.
pub(crate) fn costs_by_home(cost: Cost, goal: &Board) -> Vec<u64> {
    let by_number = cost.parts_by_number(goal.size());
    let tiles = goal.tiles().iter();
    tiles.map(|tile| by_number[tile.number()]).collect()
}

/// Manhattan distance or misplaced tiles, with each tile's share times its cost.
pub(crate) struct WeightedDistance {
    costs: Vec<u64>,
    manhattan: Manhattan,
    /// The most steps of a tile that count.
    most_steps: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct WeightedSum {
    pub spent: u64,
    pub left: u64,
}

impl WeightedDistance {
    pub fn manhattan(cost: Cost, goal: &Board) -> WeightedDistance {
        WeightedDistance {
            costs: costs_by_home(cost, goal),
            manhattan: Manhattan::new(goal.size()),
            most_steps: u32::MAX,
        }
    }

    pub fn misplaced(cost: Cost, goal: &Board) -> WeightedDistance {
        WeightedDistance {
            most_steps: 1,
            ..WeightedDistance::manhattan(cost, goal)
        }
    }

    #[inline(always)]
    fn of_tile(&self, tile: usize, cell: usize) -> u64 {
        let steps = self.manhattan.distance(tile, cell).min(self.most_steps);
        u64::from(steps) * self.costs[tile]
    }
}

impl Estimator for WeightedDistance {
    type State = WeightedSum;

    fn start(&self, position: &Position) -> Result<WeightedSum> {
        let of_tile = |(tile, cell)| self.of_tile(tile, cell);
        let left = position.placements().map(of_tile).sum();
        Ok(WeightedSum { spent: 0, left })
    }

    #[inline(always)]
    fn after(
        &self,
        state: WeightedSum,
        _: &Position,
        Slide { tile, from, to }: Slide,
    ) -> WeightedSum {
        WeightedSum {
            spent: state.spent + self.costs[tile],
            left: state.left + self.of_tile(tile, to) - self.of_tile(tile, from),
        }
    }

    #[inline(always)]
    fn value(state: WeightedSum) -> u64 {
        state.left
    }

    #[inline(always)]
    fn spent(state: &WeightedSum, _: usize) -> u64 {
        state.spent
    }

    #[inline(always)]
    fn cost_of(&self, tile: usize) -> u64 {
        self.costs[tile]
    }
}

/// A partition whose tables hold costs.
pub(crate) struct CostView {
    pub view: View,
    /// For each part, the cost that an entry of 1 stands for.
    pub scales: Vec<u64>,
}

/// The largest sum of any view's additive tables.
pub(crate) struct CostTables {
    pub costs: Vec<u64>,
    pub views: Arc<[CostView]>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CostState {
    spent: u64,
    sums: [u64; MAX_COST_VIEWS],
    /// The parts of one view after another.
    parts: [PartState; MAX_COST_PARTS],
}

impl Estimator for CostTables {
    type State = CostState;

    fn start(&self, position: &Position) -> Result<CostState> {
        let mut state = CostState::default();
        let mut parts = state.parts.iter_mut();
        for (sum, CostView { view, scales }) in state.sums.iter_mut().zip(&*self.views) {
            for ((part, scale), own) in view.parts.iter().zip(scales).zip(&mut parts) {
                *own = part.state_with_cost(position);
                *sum += u64::from(own.distance) * scale;
            }
        }
        Ok(state)
    }

    #[inline(always)]
    fn after(&self, mut state: CostState, _: &Position, slide: Slide) -> CostState {
        state.spent += self.costs[slide.tile];
        let mut first_part = 0;
        for (sum, CostView { view, scales }) in state.sums.iter_mut().zip(&*self.views) {
            let index = view.part_of(slide.tile);
            let own = &mut state.parts[first_part + index];
            let before = own.distance;
            let moved = view.parts[index].start_slide(*own, slide.from, slide.to);
            *own = moved.finish_with_cost();
            *sum =
                *sum + u64::from(own.distance) * scales[index] - u64::from(before) * scales[index];
            first_part += view.parts.len();
        }
        state
    }

    #[inline(always)]
    fn value(state: CostState) -> u64 {
        state.sums.into_iter().fold(0, u64::max)
    }

    #[inline(always)]
    fn spent(state: &CostState, _: usize) -> u64 {
        state.spent
    }

    #[inline(always)]
    fn cost_of(&self, tile: usize) -> u64 {
        self.costs[tile]
    }
}
