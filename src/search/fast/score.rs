//! What the beam minimises: tiles' squared distances from home, their neighbours, and a potential for the blank.

use super::{
    field::Field,
    tuning::{Neighbours, Weights},
};
use crate::puzzle::Move;

/// The score of one squared cell.
pub(super) const UNIT: f64 = 256.0;

pub(super) struct Score {
    /// By `tile - cell + centre`: 16 times the squared distance.
    distance: Vec<i32>,
    /// By tile: 16 times its weight.
    weight: Vec<i32>,
    /// By `second - first + centre`, for tiles side by side and for one above the other. Empty if they do not count.
    neighbours: Vec<[i32; 2]>,
    centre: u32,
    /// By cell: what it costs the blank to be there.
    pub potential: Vec<i32>,
    cancel: f32,
    /// By cell: the potential before scaling, its sources, and one over the number of open neighbours.
    relaxed: [Vec<f32>; 3],
}

impl Score {
    pub fn new(field: &Field, weights: Weights, pairs: Neighbours) -> Score {
        let (rows, columns, cells) = (
            field.size.rows() as i32,
            field.size.columns() as i32,
            field.tiles.len(),
        );
        let centre = (cells + (1 << field.shift)) as u32;
        let index = |down: i32, right: i32| {
            centre.wrapping_add_signed((down << field.shift) + right) as usize
        };
        let mut distance = vec![0; 2 * centre as usize];
        for (down, right) in
            (1 - rows..rows).flat_map(|down| (1 - columns..columns).map(move |right| (down, right)))
        {
            let squared = down * down + right * right;
            distance[index(down, right)] = 16 * squared
                + if squared > 0 {
                    (16.0 * weights.misplaced).round() as i32
                } else {
                    0
                };
        }
        let (mut weight, home) = (
            vec![0; cells],
            field.at(rows as usize - 1, columns as usize - 1),
        );
        for tile in field.all_cells() {
            let (down, right) = field.offset(tile, home);
            let farness = f64::from(down.max(right)) / f64::from(rows.max(columns) - 1);
            weight[tile as usize] = (16.0 * (1.0 + weights.far * farness)).round() as i32;
        }
        let mut neighbours = Vec::new();
        if weights.neighbours > 0.0 {
            neighbours.resize(distance.len(), [0; 2]);
            let in_line = [(1, pairs.right), (2, pairs.skipping), (-1, pairs.reversed)];
            let in_line = in_line
                .into_iter()
                .chain((-4..=-2).map(|on| (on, pairs.far_reversed)))
                .map(|(on, cost)| (0, on, cost));
            let aside = [-1, 1].into_iter().flat_map(|side| {
                [1, 0, -1, -2]
                    .into_iter()
                    .zip(pairs.aside)
                    .map(move |(on, cost)| (side, on, cost))
            });
            for (side, on, cost) in in_line.chain(aside) {
                let cost = (UNIT * cost * weights.neighbours) as i32;
                neighbours[index(side, on)][0] = cost;
                neighbours[index(on, side)][1] = cost;
            }
        }
        let relaxed = [0; 3].map(|_| vec![0.0; cells]);
        Score {
            distance,
            weight,
            neighbours,
            centre,
            potential: vec![0; cells],
            cancel: weights.cancel as f32,
            relaxed,
        }
    }

    /// The change in a tile's own cost when it goes from one cell to another.
    #[inline(always)]
    fn pull(&self, tile: u32, from: u32, to: u32) -> i32 {
        let distance = |cell: u32| self.distance[(tile + self.centre - cell) as usize];
        self.weight[tile as usize] * (distance(to) - distance(from))
    }

    /// The cost of a tile's neighbours if it were on `cell`. It is never its own neighbour: that entry is 0.
    #[inline(always)]
    fn company(&self, field: &Field, tile: u32, cell: u32) -> i32 {
        let mut sum = 0;
        for way in Move::ALL {
            let other = field.tiles[field.beside(cell, way) as usize];
            let other = if other == 0 { tile } else { other };
            let gap = if way < Move::Right {
                tile + self.centre - other
            } else {
                other + self.centre - tile
            };
            sum += self.neighbours[gap as usize][usize::from(matches!(way, Move::Up | Move::Down))];
        }
        sum
    }

    /// The change in the score when `tile` slides from `from` into the blank's cell.
    #[inline(always)]
    pub fn change(&self, field: &Field, tile: u32, from: u32) -> i32 {
        let company = if self.neighbours.is_empty() {
            0
        } else {
            self.company(field, tile, field.blank) - self.company(field, tile, from)
        };
        self.pull(tile, from, field.blank) + company
    }

    /// On average the tiles pull the blank towards some places, and trap it there. This cancels that pull, by some
    /// sweeps of over-relaxation on Poisson's equation over the open cells.
    #[inline(always)]
    pub fn renew(&mut self, field: &Field, finished: usize, sweeps: usize) {
        let [mut value, mut source, mut share] = std::mem::take(&mut self.relaxed);
        let (first, stride) = (
            field
                .stages
                .get(finished)
                .map_or(0, |stage| stage.tile >> field.shift),
            1usize << field.shift,
        );
        // Every row above the stage's line is locked, or above its column's top.
        let top = field.stages.get(finished).map_or(1, |stage| {
            if stage.upright {
                field.size.rows() + 1 - stage.length
            } else {
                first as usize
            }
        });
        let rows = (top..=field.size.rows())
            .map(|row| row * stride + 1..row * stride + 1 + field.size.columns());
        value[..top * stride].fill(0.0);
        let (mut left, mut open) = (usize::MAX, 0);
        for cell in rows.clone().flatten() {
            let (mut force, mut degree, here) = (0.0, 0, field.tiles[cell]);
            if !field.is_open(cell as u32, finished) {
                (value[cell], share[cell]) = (0.0, 0.0);
                continue;
            }
            for way in Move::ALL {
                let next = field.beside(cell as u32, way);
                if field.is_open(next, finished) {
                    let there = field.tiles[next as usize];
                    let both =
                        self.pull(there, next, cell as u32) - self.pull(here, cell as u32, next);
                    force += both as f32 * if here != 0 && there != 0 { 0.5 } else { 1.0 };
                    degree += 1;
                }
            }
            (source[cell], share[cell], left, open) = (
                force,
                1.0 / degree.max(1) as f32,
                left.min(cell % stride - 1),
                open + 1,
            );
        }
        let rows = rows.map(|row| row.start + left..row.end);
        let over = 2.0 / (1.0 + 3.0 / field.size.rows().max(field.size.columns()) as f32);
        let mut wanted = vec![0.0; field.size.columns()];
        for row in (0..sweeps).flat_map(|_| rows.clone()) {
            // Every other cell at a time, so that a row's cells do not wait for each other.
            for parity in 0..2 {
                let (above, below) = (
                    &value[row.start - stride..row.end - stride],
                    &value[row.start + stride..row.end + stride],
                );
                let (before, after) = (
                    &value[row.start - 1..row.end - 1],
                    &value[row.start + 1..row.end + 1],
                );
                let (source, share, wanted) = (
                    &source[row.clone()],
                    &share[row.clone()],
                    &mut wanted[..row.len()],
                );
                for index in 0..wanted.len() {
                    wanted[index] = (before[index]
                        + after[index]
                        + above[index]
                        + below[index]
                        + source[index])
                        * share[index];
                }
                for (index, (value, wanted)) in
                    value[row.clone()].iter_mut().zip(wanted).enumerate()
                {
                    *value += if index as u32 % 2 == parity {
                        over
                    } else {
                        0.0
                    } * (*wanted - *value);
                }
            }
        }
        let mean = (rows
            .clone()
            .flatten()
            .map(|cell| f64::from(value[cell]))
            .sum::<f64>()
            / f64::from(open)) as f32;
        for cell in rows.flatten() {
            value[cell] -= if share[cell] > 0.0 { mean } else { 0.0 };
            self.potential[cell] = (self.cancel * value[cell]) as i32;
        }
        self.relaxed = [value, source, share];
    }
}
