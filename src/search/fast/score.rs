//! What the beam minimises: tiles' squared distances from home, and the company that they keep.

use super::{
    field::{Field, NO_TILE},
    tuning::{Company, Weights},
};
use crate::puzzle::Move;

/// Distances and tiles' weights are whole numbers, in parts of this size.
const FIXED_POINT: i32 = 16;
/// The score of one squared cell: a product of two such numbers.
pub(super) const UNIT: f64 = (FIXED_POINT * FIXED_POINT) as f64;

/// Two tiles side by side, and one above the other.
const ACROSS: usize = 0;
const UPRIGHT: usize = 1;

/// The tables by offset are indexed by the difference of two cells, plus `centre`.
pub(super) struct Score {
    /// By a tile's offset from home: its squared distance.
    distance: Vec<i32>,
    /// By tile.
    weight: Vec<i32>,
    /// By the offset between two neighbours' homes, and by how they lie. Empty if they do not
    /// count.
    company: Vec<[i32; 2]>,
    centre: u32,
}

fn fixed_point(value: f64) -> i32 {
    (f64::from(FIXED_POINT) * value).round() as i32
}

impl Score {
    pub fn new(field: &Field, weights: Weights, company: Company) -> Score {
        let centre = (field.tiles.len() + (1 << field.shift)) as u32;
        let offsets = 2 * centre as usize;
        let index = |down: i32, right: i32| {
            centre.wrapping_add_signed((down << field.shift) + right) as usize
        };
        let rows = field.size.rows() as i32;
        let columns = field.size.columns() as i32;

        let mut distance = vec![0; offsets];
        for down in 1 - rows..rows {
            for right in 1 - columns..columns {
                let squared = down * down + right * right;
                distance[index(down, right)] =
                    FIXED_POINT * squared + fixed_point(weights.misplaced);
            }
        }
        distance[index(0, 0)] = 0;

        let mut weight = vec![0; field.tiles.len()];
        let blank_home = field.at(field.size.rows() - 1, field.size.columns() - 1);
        for tile in field.all_cells() {
            let (down, right) = field.offset(tile, blank_home);
            let farness = f64::from(down.max(right)) / f64::from(rows.max(columns) - 1);
            weight[tile as usize] = fixed_point(1.0 + weights.far * farness);
        }

        let mut costs = Vec::new();
        if weights.company > 0.0 {
            costs.resize(offsets, [0; 2]);
            for (aside, onward, cost) in company.costs() {
                let cost = (UNIT * cost * weights.company) as i32;
                costs[index(aside, onward)][ACROSS] = cost;
                costs[index(onward, aside)][UPRIGHT] = cost;
            }
        }
        Score {
            distance,
            weight,
            company: costs,
            centre,
        }
    }

    /// The index of the offset from one cell to another.
    #[inline(always)]
    fn offset(&self, from: u32, to: u32) -> usize {
        (to + self.centre - from) as usize
    }

    /// The change in a tile's own cost when it goes from one cell to another.
    #[inline(always)]
    pub fn pull(&self, tile: u32, from: u32, to: u32) -> i32 {
        let distance = |cell: u32| self.distance[self.offset(cell, tile)];
        self.weight[tile as usize] * (distance(to) - distance(from))
    }

    /// The cost of a tile's neighbours if it were on `cell`.
    #[inline(always)]
    fn company(&self, field: &Field, tile: u32, cell: u32) -> i32 {
        let mut sum = 0;
        for way in Move::ALL {
            let other = field.tiles[field.beside(cell, way) as usize];
            // A tile beside itself costs nothing, which spares a branch.
            let other = if other == NO_TILE { tile } else { other };
            let offset = match way {
                Move::Up | Move::Left => self.offset(other, tile),
                Move::Right | Move::Down => self.offset(tile, other),
            };
            sum += self.company[offset][if way.is_vertical() { UPRIGHT } else { ACROSS }];
        }
        sum
    }

    /// The change in the score when `tile` slides from `from` into the blank's cell.
    #[inline(always)]
    pub fn change(&self, field: &Field, tile: u32, from: u32) -> i32 {
        let pull = self.pull(tile, from, field.blank);
        if self.company.is_empty() {
            return pull;
        }
        pull + self.company(field, tile, field.blank) - self.company(field, tile, from)
    }
}
