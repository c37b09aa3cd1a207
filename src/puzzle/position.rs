//! A board as the searches see it.
//!
//! Its hash (Zobrist, 1970) is the XOR of a number for each tile on its cell, so a move changes it
//! by two such numbers. They are computed, since a table of them would be too large on a large
//! board.

use super::{
    board::{self, Board},
    moves::Move,
    size::Size,
};
use crate::error::{Detail, Result};

/// Odd numbers with about half their bits set. The first keeps 0 from hashing to 0.
const OFFSET: u64 = 0x2545_f491_4f6c_dd1d;
const FIRST_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
const SECOND_FACTOR: u64 = 0xd6e8_feb8_6659_fd93;

/// Spreads every bit of `value` over the result.
#[inline(always)]
pub(crate) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ OFFSET) * u128::from(FIRST_FACTOR);
    let folded = product as u64 ^ (product >> u64::BITS) as u64;
    folded.wrapping_mul(SECOND_FACTOR)
}

/// The number for `tile` on `cell`. They differ for all cells below 2^16.
#[inline(always)]
pub(super) fn placement_hash(tile: usize, cell: usize) -> u64 {
    mix((tile << u16::BITS | cell) as u64)
}

/// A board whose tiles are named by their home cells, so that every goal looks alike. The blank is
/// named by its home too.
///
/// For a partial goal, a tile is named by its [label](super::Labels). Several may then have one
/// name, and `cells` means nothing for those.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub size: Size,
    /// The tile on each cell.
    pub tiles: Vec<u16>,
    /// The cell of each tile.
    pub cells: Vec<u16>,
    /// The blank's cell.
    pub blank: usize,
    /// The blank's home.
    pub home: usize,
}

/// A move, seen from the tile that makes it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slide {
    pub tile: usize,
    pub from: usize,
    pub to: usize,
}

impl Slide {
    /// The number that the slide XORs into a board's hash.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        placement_hash(self.tile, self.from) ^ placement_hash(self.tile, self.to)
    }
}

impl Position {
    /// Both boards must be of one size.
    pub fn new(board: &Board, goal: &Board) -> Position {
        Position::from_tiles(board.size(), board.homes(goal), goal.blank().index())
    }

    pub fn from_tiles(size: Size, tiles: Vec<u16>, home: usize) -> Position {
        let mut cells = vec![0; tiles.len()];
        for (cell, &tile) in tiles.iter().enumerate() {
            cells[usize::from(tile)] = cell as u16;
        }
        let blank = cells[home].into();
        Position {
            size,
            tiles,
            cells,
            blank,
            home,
        }
    }

    pub fn solved(size: Size, home: usize) -> Position {
        Position::from_tiles(size, (0..size.cells() as u16).collect(), home)
    }

    /// The problem of going from the goal to this position.
    pub fn reversed(&self) -> Position {
        Position::from_tiles(self.size, self.cells.clone(), self.blank)
    }

    /// Each tile but the blank, with its cell.
    pub fn placements(&self) -> impl Iterator<Item = (usize, usize)> {
        let cells = self.cells.iter().map(|&cell| usize::from(cell));
        cells.enumerate().filter(|&(tile, _)| tile != self.home)
    }

    pub fn is_solved(&self) -> bool {
        self.blank == self.home && self.placements().all(|(tile, cell)| tile == cell)
    }

    pub fn is_solvable(&self) -> bool {
        board::is_solvable(self.size, &self.tiles, self.blank)
    }

    /// An error that says why the position is not solvable, if it is not.
    pub fn check_solvable(&self) -> Result<()> {
        if self.is_solvable() {
            return Ok(());
        }
        let blank_steps = self.blank_steps();
        Err(Detail::Unsolvable { blank_steps }.into())
    }

    /// The blank's distance from home. Every solution's length has its parity.
    pub fn blank_steps(&self) -> usize {
        self.size.distance(self.blank, self.home)
    }

    /// Makes a move that is known to be legal.
    #[inline(always)]
    pub fn slide(&mut self, way: Move) -> Slide {
        let to = self.blank;
        let from = self.size.beside(to, way);
        let tile = self.tiles[from];
        self.tiles[to] = tile;
        self.tiles[from] = self.home as u16;
        self.cells[usize::from(tile)] = to as u16;
        self.cells[self.home] = from as u16;
        self.blank = from;
        Slide {
            tile: tile.into(),
            from,
            to,
        }
    }

    /// A lower bound on the multi-tile moves: each takes all but one cell of a line one step, at
    /// best.
    pub fn fewest_pushes(&self) -> usize {
        let mut rows_away = 0;
        let mut columns_away = 0;
        for (tile, cell) in self.placements() {
            let (home_row, home_column) = self.size.locate(tile);
            let (row, column) = self.size.locate(cell);
            rows_away += row.abs_diff(home_row);
            columns_away += column.abs_diff(home_column);
        }
        rows_away.div_ceil(self.size.rows() - 1) + columns_away.div_ceil(self.size.columns() - 1)
    }

    /// The sum of the tiles' distances from home.
    pub fn manhattan(&self) -> usize {
        let distance = |(tile, cell)| self.size.distance(tile, cell);
        self.placements().map(distance).sum()
    }
}
