//! Misplaced tiles and Manhattan distance. Neither counts the blank.

use super::estimator::Estimator;
use crate::{
    error::Result,
    puzzle::{Position, Size, Slide},
};

/// Admissible, since each misplaced tile must move.
pub(crate) struct Misplaced;

impl Estimator for Misplaced {
    type State = u32;

    fn start(&self, position: &Position) -> Result<u32> {
        let misplaced = position.placements().filter(|(tile, cell)| tile != cell);
        Ok(misplaced.count() as u32)
    }

    #[inline(always)]
    fn after(&self, state: u32, _: &Position, slide: Slide) -> u32 {
        let left_home = slide.from == slide.tile;
        let came_home = slide.to == slide.tile;
        state + u32::from(left_home) - u32::from(came_home)
    }

    #[inline(always)]
    fn value(state: u32) -> u64 {
        state.into()
    }
}

/// Admissible, since a move takes one tile one step.
pub(crate) struct Manhattan {
    /// Each cell's row and column, which spares a division.
    pub coordinates: Vec<[u8; 2]>,
}

impl Manhattan {
    pub fn new(size: Size) -> Manhattan {
        let coordinates = (0..size.cells()).map(|cell| {
            let (row, column) = size.locate(cell);
            [row as u8, column as u8]
        });
        Manhattan {
            coordinates: coordinates.collect(),
        }
    }

    #[inline(always)]
    pub fn distance(&self, from: usize, to: usize) -> u32 {
        let [from_row, from_column] = self.coordinates[from];
        let [to_row, to_column] = self.coordinates[to];
        u32::from(from_row.abs_diff(to_row)) + u32::from(from_column.abs_diff(to_column))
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
    fn value(state: u32) -> u64 {
        state.into()
    }
}
