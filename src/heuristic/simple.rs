//! Misplaced tiles and Manhattan distance. Neither counts the blank.

use super::{Estimator, Slide};
use crate::{
    error::Result,
    puzzle::{Position, Size},
};

/// Admissible, since each misplaced tile must move.
pub(crate) struct Misplaced;

impl Estimator for Misplaced {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        let tiles = position.cells.iter().enumerate();
        Ok(tiles
            .filter(|&(tile, &cell)| tile != position.home && tile != usize::from(cell))
            .count() as u32)
    }

    #[inline(always)]
    fn after(&self, state: u32, _: &Position, slide: Slide) -> u32 {
        state + u32::from(slide.from == slide.tile) - u32::from(slide.to == slide.tile)
    }

    #[inline(always)]
    fn value(state: u32) -> u32 {
        state
    }
}

/// Admissible, since a move takes one tile one step.
pub(crate) struct Manhattan {
    /// Each cell's row and column.
    pub(super) places: Vec<[u8; 2]>,
}

impl Manhattan {
    pub fn new(size: Size) -> Manhattan {
        Manhattan {
            places: (0..size.cells())
                .map(|cell| size.locate(cell))
                .map(|(row, column)| [row as u8, column as u8])
                .collect(),
        }
    }

    #[inline(always)]
    fn distance(&self, from: usize, to: usize) -> u32 {
        let (from, to) = (self.places[from], self.places[to]);
        u32::from(from[0].abs_diff(to[0])) + u32::from(from[1].abs_diff(to[1]))
    }
}

impl Estimator for Manhattan {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        Ok(position.manhattan() as u32)
    }

    #[inline(always)]
    fn after(&self, state: u32, _: &Position, slide: Slide) -> u32 {
        state + self.distance(slide.to, slide.tile) - self.distance(slide.from, slide.tile)
    }

    #[inline(always)]
    fn value(state: u32) -> u32 {
        state
    }
}
