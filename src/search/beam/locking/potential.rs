//! A cost for the blank's own cell.
//!
//! On average the tiles pull the blank towards some places, and trap it there. The potential
//! cancels that pull. It solves Poisson's equation over the open cells, roughly, by some sweeps of
//! over-relaxation.

use super::score::Score;
use crate::{
    puzzle::Move,
    search::beam::work_board::{LineKind, NO_TILE, WorkBoard},
};
use std::ops::Range;

/// The best factor of over-relaxation on a grid of side n is about 2 / (1 + pi / n).
const ROUGH_PI: f32 = 3.0;

/// Every vector has an entry for each cell.
pub(super) struct Potential {
    /// The cost of the blank's being on the cell.
    pub cost: Vec<i32>,
    /// The share of the pull that is cancelled.
    cancel: f32,
    /// The equation's solution so far.
    value: Vec<f32>,
    /// The equation's right-hand side: the tiles' net pull.
    force: Vec<f32>,
    /// One over the number of open neighbours, or 0 for a locked cell.
    share: Vec<f32>,
}

/// The cells that are still open.
struct OpenArea {
    /// The cells of each row of a rectangle that holds them all.
    rows: Vec<Range<usize>>,
    count: u32,
}

impl Potential {
    pub fn new(board: &WorkBoard, cancel: f64) -> Potential {
        let cells = board.tiles.len();
        Potential {
            cost: vec![0; cells],
            cancel: cancel as f32,
            value: vec![0.0; cells],
            force: vec![0.0; cells],
            share: vec![0.0; cells],
        }
    }

    /// Brings the potential up to date with the working board, on which so many stages are
    /// `finished`.
    #[inline(always)]
    pub fn renew(&mut self, board: &WorkBoard, score: &Score, finished: usize, sweeps: usize) {
        let area = self.measure_forces(board, score, finished);
        let over = 2.0 / (1.0 + ROUGH_PI / board.size.longer_side() as f32);
        let mut wanted = vec![0.0; board.size.columns()];
        for _ in 0..sweeps {
            for row in &area.rows {
                self.relax(
                    row.clone(),
                    1 << board.shift,
                    over,
                    &mut wanted[..row.len()],
                );
            }
        }
        // Only differences matter, so the mean is kept at 0 to stop the values drifting.
        let cells = || area.rows.iter().cloned().flatten();
        let sum: f64 = cells().map(|cell| f64::from(self.value[cell])).sum();
        let mean = (sum / f64::from(area.count)) as f32;
        for cell in cells() {
            if self.share[cell] > 0.0 {
                self.value[cell] -= mean;
            }
            self.cost[cell] = (self.cancel * self.value[cell]) as i32;
        }
    }

    #[inline(always)]
    fn measure_forces(&mut self, board: &WorkBoard, score: &Score, finished: usize) -> OpenArea {
        let top = first_open_row(board, finished);
        let start_of = |row: usize| board.at(row, 0) as usize;
        self.value[..start_of(top)].fill(0.0);
        let mut left = board.size.columns();
        let mut count = 0;
        for row in top..board.size.rows() {
            for column in 0..board.size.columns() {
                let cell = start_of(row) + column;
                if !board.is_open(cell as u32, finished) {
                    self.value[cell] = 0.0;
                    self.share[cell] = 0.0;
                    continue;
                }
                let (force, neighbours) = force_on(board, score, cell as u32, finished);
                self.force[cell] = force;
                self.share[cell] = 1.0 / neighbours.max(1) as f32;
                left = left.min(column);
                count += 1;
            }
        }
        let cells_of = |row| start_of(row) + left..start_of(row) + board.size.columns();
        OpenArea {
            rows: (top..board.size.rows()).map(cells_of).collect(),
            count,
        }
    }

    /// Moves one row's values `over` times as far as their neighbours want. `wanted` is room.
    #[inline(always)]
    fn relax(&mut self, row: Range<usize>, stride: usize, over: f32, wanted: &mut [f32]) {
        let length = wanted.len();
        let force = &self.force[row.start..][..length];
        let share = &self.share[row.start..][..length];
        // Every other cell at a time, so that a row's cells do not wait for each other.
        for parity in 0..2 {
            let before = &self.value[row.start - 1..][..length];
            let after = &self.value[row.start + 1..][..length];
            let above = &self.value[row.start - stride..][..length];
            let below = &self.value[row.start + stride..][..length];
            for index in 0..length {
                let around = before[index] + after[index] + above[index] + below[index];
                wanted[index] = (around + force[index]) * share[index];
            }
            let values = self.value[row.clone()].iter_mut();
            for (index, (value, wanted)) in values.zip(&*wanted).enumerate() {
                let factor = if index as u32 % 2 == parity {
                    over
                } else {
                    0.0
                };
                *value += factor * (wanted - *value);
            }
        }
    }
}

/// Every row above this one is locked.
#[inline(always)]
fn first_open_row(board: &WorkBoard, finished: usize) -> usize {
    let Some(stage) = board.stages.get(finished) else {
        return 0;
    };
    let open_rows = match stage.line {
        LineKind::Row => stage.depth,
        LineKind::Column => stage.length,
    };
    board.size.rows() - open_rows
}

/// How much a blank's steps out of `cell` would raise the score, and how many steps are open.
#[inline(always)]
fn force_on(board: &WorkBoard, score: &Score, cell: u32, finished: usize) -> (f32, u32) {
    let here = board.tiles[cell as usize];
    let mut force = 0.0;
    let mut neighbours = 0;
    for way in Move::ALL {
        let next = board.beside(cell, way);
        if board.is_open(next, finished) {
            // The mean of the step out and of the reverse of the step in, where both have a tile.
            let there = board.tiles[next as usize];
            let both = score.pull(there, next, cell) - score.pull(here, cell, next);
            let is_two_tiles = here != NO_TILE && there != NO_TILE;
            force += both as f32 * if is_two_tiles { 0.5 } else { 1.0 };
            neighbours += 1;
        }
    }
    (force, neighbours)
}
