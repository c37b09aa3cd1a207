//! The estimates for a partial goal.

use super::{estimator::Estimator, simple::Manhattan};
use crate::{
    error::Result,
    pdb::{MAX_ABSTRACTIONS, PartialState, PartialView},
    puzzle::{Labels, Position, Slide},
    rank::{Arrangement, Arrangements},
};
use std::sync::Arc;

/// The most states that get keys.
pub(crate) const MAX_KEYS: u64 = 1 << 44;

/// How much a tile that is off its label's cells counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TileMeasure {
    /// Its steps to the rectangle around those cells, and at least one.
    Steps,
    /// One.
    Misplaced,
    /// Nothing, except that the estimate is 1 while any tile is off.
    Blind,
}

/// Manhattan distance or misplaced tiles, for tiles that may end on any cell of their label.
pub(crate) struct LabelDistance {
    labels: Labels,
    measure: TileMeasure,
    manhattan: Manhattan,
    /// For each label, the least row and column of its cells, and the greatest.
    rectangles: Vec<[[u8; 2]; 2]>,
}

impl LabelDistance {
    pub fn new(labels: &Labels, measure: TileMeasure) -> LabelDistance {
        let manhattan = Manhattan::new(labels.size);
        let mut rectangles = vec![[[u8::MAX; 2], [0; 2]]; labels.size.cells()];
        for (cell, coordinates) in manhattan.coordinates.iter().enumerate() {
            let [least, greatest] = &mut rectangles[labels.of(cell)];
            for (axis, &line) in coordinates.iter().enumerate() {
                least[axis] = least[axis].min(line);
                greatest[axis] = greatest[axis].max(line);
            }
        }
        LabelDistance {
            labels: labels.clone(),
            measure,
            manhattan,
            rectangles,
        }
    }

    #[inline(always)]
    fn of_tile(&self, label: usize, cell: usize) -> u32 {
        let is_off = u32::from(self.labels.of(cell) != label);
        if self.measure != TileMeasure::Steps {
            return is_off;
        }
        let [least, greatest] = self.rectangles[label];
        let lines = self.manhattan.coordinates[cell];
        let steps = |axis: usize| {
            let before = least[axis].saturating_sub(lines[axis]);
            u32::from(before + lines[axis].saturating_sub(greatest[axis]))
        };
        is_off.max(steps(0) + steps(1))
    }

    #[inline(always)]
    fn state(&self, sum: u32) -> LabelSum {
        let is_blind = self.measure == TileMeasure::Blind;
        let value = if is_blind { sum.min(1) } else { sum };
        LabelSum { sum, value }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LabelSum {
    sum: u32,
    value: u32,
}

impl Estimator for LabelDistance {
    type State = LabelSum;

    fn start(&self, position: &Position) -> Result<LabelSum> {
        let cells = (0..position.tiles.len()).filter(|&cell| cell != position.blank);
        let of_cell = |cell: usize| self.of_tile(position.tiles[cell].into(), cell);
        Ok(self.state(cells.map(of_cell).sum()))
    }

    #[inline(always)]
    fn after(&self, state: LabelSum, _: &Position, Slide { tile, from, to }: Slide) -> LabelSum {
        self.state(state.sum + self.of_tile(tile, to) - self.of_tile(tile, from))
    }

    #[inline(always)]
    fn value(state: LabelSum) -> u64 {
        state.value.into()
    }
}

/// The largest of a [`LabelDistance`] and the tables of any abstractions.
pub(crate) struct PartialEstimator {
    simple: LabelDistance,
    views: Arc<[PartialView]>,
    /// The numbering that gives the keys.
    arrangements: Option<Arrangements>,
}

#[derive(Clone, Copy)]
pub(crate) struct PartialEstimate {
    simple: LabelSum,
    /// The goal's own arrangement, for the key.
    arrangement: Arrangement,
    views: [PartialState; MAX_ABSTRACTIONS],
}

impl PartialEstimator {
    pub fn new(labels: &Labels, measure: TileMeasure, views: Arc<[PartialView]>) -> Self {
        let has_keys = |all: &Arrangements| {
            (all.count().saturating_mul(labels.size.cells()) as u64) < MAX_KEYS
        };
        PartialEstimator {
            simple: LabelDistance::new(labels, measure),
            views,
            arrangements: Arrangements::new(labels).filter(has_keys),
        }
    }
}

impl Estimator for PartialEstimator {
    type State = PartialEstimate;

    fn start(&self, position: &Position) -> Result<PartialEstimate> {
        let mut views = [PartialState::default(); _];
        for (state, view) in views.iter_mut().zip(&*self.views) {
            *state = view.state(position)?;
        }
        let arrangement = self.arrangements.as_ref().map(|all| all.of(position));
        Ok(PartialEstimate {
            simple: self.simple.start(position)?,
            arrangement: arrangement.unwrap_or_default(),
            views,
        })
    }

    #[inline(always)]
    fn after(&self, mut state: Self::State, position: &Position, slide: Slide) -> Self::State {
        for (own, view) in state.views.iter_mut().zip(&*self.views) {
            *own = view.after(*own, slide.from, slide.to);
        }
        state.simple = self.simple.after(state.simple, position, slide);
        if self.arrangements.is_some() {
            state.arrangement.slide(slide.from, slide.to);
        }
        state
    }

    #[inline(always)]
    fn value(state: PartialEstimate) -> u64 {
        let distances = state.views.iter().map(|view| view.distance);
        distances.fold(state.simple.value, u32::max).into()
    }

    #[inline(always)]
    fn key(&self, state: &PartialEstimate, blank: usize) -> Option<u64> {
        let rank = self.arrangements.as_ref()?.rank(state.arrangement, blank);
        Some((rank * self.simple.labels.size.cells() + blank) as u64)
    }
}
