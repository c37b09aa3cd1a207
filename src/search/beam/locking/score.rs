//! The score that the beam minimises: tiles' squared distances from home, and the fitted costs of
//! pairs.

use super::tuning::Weights;
use crate::{
    puzzle::Move,
    search::beam::{
        score::{Code, Coding, Drift, NO_DRIFT, PairTables, SCORE_UNIT, TermWeights},
        work_board::{NO_TILE, NOWHERE, WorkBoard},
    },
};
use std::sync::LazyLock;

/// Distances and tiles' weights are whole numbers, in parts of this size.
const FIXED_POINT: i32 = 16;
/// The score of one squared cell: a product of two such numbers.
pub(super) const UNIT: f64 = (FIXED_POINT * FIXED_POINT) as f64;

/// The most lines that a code can tell in both directions. A tile that is farther from home counts
/// in its pairs as if it were that far.
const CODED_REACH: i8 = 7;
const CODING: Coding = Coding::within(CODED_REACH);

static PAIRS: LazyLock<PairTables> =
    LazyLock::new(|| PairTables::new(CODING, TermWeights::fitted()));

/// The tables by offset are indexed by the difference of two cells, plus `centre`.
pub(super) struct Score {
    /// For each offset of a tile from home: its squared distance, and its code.
    distance: Vec<i32>,
    codes: Vec<Code>,
    weight: Vec<i32>,
    pairs: &'static PairTables,
    /// The factor on the costs of pairs.
    pair_weight: i32,
    centre: u32,
}

fn fixed_point(value: f64) -> i32 {
    (f64::from(FIXED_POINT) * value).round() as i32
}

impl Score {
    pub fn new(board: &WorkBoard, weights: Weights) -> Score {
        let centre = (board.tiles.len() + (1 << board.shift)) as u32;
        let offsets = 2 * centre as usize;
        let rows = board.size.rows() as i32;
        let columns = board.size.columns() as i32;

        let mut distance = vec![0; offsets];
        let mut codes = vec![NO_DRIFT; offsets];
        let coded = |lines: i32| lines.clamp((-CODED_REACH).into(), CODED_REACH.into()) as i8;
        for down in 1 - rows..rows {
            for right in 1 - columns..columns {
                let offset = centre.wrapping_add_signed((down << board.shift) + right) as usize;
                distance[offset] = FIXED_POINT * (down * down + right * right);
                codes[offset] = CODING.code(Drift(coded(right), coded(down)));
            }
        }

        let mut weight = vec![0; board.tiles.len()];
        let blank_home = board.at(board.size.rows() - 1, board.size.columns() - 1);
        for tile in board.all_cells() {
            let (down, right) = board.offset(tile, blank_home);
            let farness = f64::from(down.max(right)) / f64::from(rows.max(columns) - 1);
            weight[tile as usize] = fixed_point(1.0 + weights.far * farness);
        }

        Score {
            distance,
            codes,
            weight,
            pairs: &PAIRS,
            pair_weight: (weights.pairs * UNIT / f64::from(SCORE_UNIT)).round() as i32,
            centre,
        }
    }

    /// The index of the offset from a tile's home to a cell.
    #[inline(always)]
    fn offset(&self, tile: u32, cell: u32) -> usize {
        (cell + self.centre - tile) as usize
    }

    /// The change in a tile's own cost when it goes from one cell to another.
    #[inline(always)]
    pub fn pull(&self, tile: u32, from: u32, to: u32) -> i32 {
        let distance = |cell: u32| self.distance[self.offset(tile, cell)];
        self.weight[tile as usize] * (distance(to) - distance(from))
    }

    #[inline(always)]
    fn code(&self, tile: u32, cell: u32) -> Code {
        self.codes[self.offset(tile, cell)]
    }

    /// The codes of the tiles beside a cell, but for `tile` itself.
    #[inline(always)]
    fn around_cell(&self, board: &WorkBoard, tile: u32, cell: u32) -> [Code; Move::ALL.len()] {
        let mut codes = [NO_DRIFT; _];
        for way in Move::ALL {
            let next = board.beside(cell, way);
            let other = board.tiles[next as usize];
            let is_absent = (other == NO_TILE) | (other == tile);
            codes[way as usize] = self.code(other, next) | (NO_DRIFT * Code::from(is_absent));
        }
        codes
    }

    /// The codes of the tiles that belong beside `tile`.
    #[inline(always)]
    fn around_home(&self, board: &WorkBoard, tile: u32) -> [Code; Move::ALL.len()] {
        let mut codes = [NO_DRIFT; _];
        for way in Move::ALL {
            let other = board.beside(tile, way);
            let cell = board.cells[other as usize];
            codes[way as usize] = self.code(other, cell) | (NO_DRIFT * Code::from(cell == NOWHERE));
        }
        codes
    }

    /// The change in the score when `tile` slides from `from` into the blank's cell.
    #[inline(always)]
    pub fn change(&self, board: &WorkBoard, tile: u32, from: u32) -> i32 {
        let pull = self.pull(tile, from, board.blank);
        if self.pair_weight == 0 {
            return pull;
        }
        let around_home = self.around_home(board, tile);
        let gained = self.pair_cost(board, tile, board.blank, around_home);
        let lost = self.pair_cost(board, tile, from, around_home);
        pull + self.pair_weight * (gained - lost)
    }

    /// The cost of all of a tile's pairs if it were on `cell`.
    #[inline(always)]
    fn pair_cost(
        &self,
        board: &WorkBoard,
        tile: u32,
        cell: u32,
        around_home: [Code; Move::ALL.len()],
    ) -> i32 {
        let code = self.code(tile, cell);
        let around_cell = self.around_cell(board, tile, cell);
        self.pairs.by_cells.among(code, around_cell) + self.pairs.by_homes.among(code, around_home)
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::super::score::{Term, score_of, terms_of},
        *,
    };
    use crate::{
        puzzle::{Position, Scrambler},
        truth,
    };

    #[test]
    fn a_move_changes_the_pairs_as_it_does_the_sum_of_their_terms() {
        const MOVES: usize = 200;

        let plain = |position: &Position| -> i32 {
            let terms = terms_of(position).into_iter().map(|(term, _)| term);
            let pairs =
                terms.filter(|term| matches!(term, Term::Pair(..) | Term::DriftDifference(..)));
            pairs
                .map(|term| i32::from(score_of(TermWeights::fitted().of(term))))
                .sum()
        };
        let weights = Weights {
            far: 1.0,
            pairs: 1.0,
            cancel: 0.0,
        };
        for goal in ["2x2", "8x2", "4x8", "8x8"].map(truth::last) {
            let mut scrambler = Scrambler::new(&goal, 1);
            let mut position = Position::new(&scrambler.uniform(), &goal);
            let mut board = WorkBoard::new(&position);
            let score = Score::new(&board, weights);
            for _ in 0..MOVES {
                let way = scrambler.any_move(goal.size(), position.blank, None);
                let from = board.beside(board.blank, way);
                let tile = board.tiles[from as usize];
                let change = score.change(&board, tile, from) - score.pull(tile, from, board.blank);
                let before = plain(&position);
                position.slide(way);
                board.slide(way);
                assert_eq!(change, score.pair_weight * (plain(&position) - before));
            }
        }
    }
}
