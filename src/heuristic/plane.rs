//! Additive pattern databases for boards too large to rank.
//!
//! The tiles are grouped in squares of 2x2. A square's table holds the moves that its own tiles
//! need on an unbounded plane, where they hinder only each other, so one table serves every square
//! wherever it lies. Admissible, since a real solution moves each square's tiles at least that
//! often and no move is counted twice.

use super::estimator::Estimator;
use crate::{
    error::Result,
    puzzle::{Position, Size, Slide},
};
use hashbrown::HashMap;
use std::sync::OnceLock;

/// How far a table is searched. A state beyond it is known only to be farther.
const DEPTH: u32 = 10;
/// With fewer steps to go, tiles cannot get in each other's way.
const MIN_CONFLICT_STEPS: u32 = 2;
const SIDE: usize = 2;
const CORNERS: usize = SIDE * SIDE;
const STEPS: [[i8; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/// For each corner of a square, the rows and columns by which its tile is away from home.
type Offsets = [[i8; 2]; CORNERS];
/// The distances of the states within [`DEPTH`] moves of home, by [`key`].
type PlaneTable = HashMap<u64, u8>;

fn key(offsets: Offsets) -> u64 {
    bytemuck::cast(offsets)
}

/// The table of a square that has tiles on a set of its corners, searched once.
fn table(corners: usize) -> &'static PlaneTable {
    static TABLES: [OnceLock<PlaneTable>; 1 << CORNERS] = [const { OnceLock::new() }; _];
    TABLES[corners].get_or_init(|| {
        let members = (0..CORNERS).filter(|corner| (corners >> corner) & 1 == 1);
        search(&members.collect::<Vec<_>>())
    })
}

fn search(corners: &[usize]) -> PlaneTable {
    let point = |offsets: &Offsets, corner: usize| {
        let [down, right] = offsets[corner];
        [(corner / SIDE) as i8 + down, (corner % SIDE) as i8 + right]
    };
    let home = Offsets::default();
    let mut distances = HashMap::from([(key(home), 0)]);
    let mut layer = vec![home];
    for depth in 1..=DEPTH as u8 {
        for offsets in std::mem::take(&mut layer) {
            for &corner in corners {
                for [down, right] in STEPS {
                    let mut moved = offsets;
                    moved[corner][0] += down;
                    moved[corner][1] += right;
                    let target = point(&moved, corner);
                    let is_free = corners
                        .iter()
                        .all(|&other| point(&offsets, other) != target);
                    if is_free && distances.try_insert(key(moved), depth).is_ok() {
                        layer.push(moved);
                    }
                }
            }
        }
    }
    distances
}

struct Square {
    /// The tile of each corner, or `None` for the blank's home and for cells off the board.
    tiles: [Option<u16>; CORNERS],
    table: &'static PlaneTable,
}

impl Square {
    fn new(tiles: [Option<u16>; CORNERS]) -> Square {
        let corners = (0..CORNERS).filter(|&corner| tiles[corner].is_some());
        Square {
            tiles,
            table: table(corners.map(|corner| 1 << corner).sum()),
        }
    }
}

/// One way to cut the board into squares.
struct Cut {
    squares: Vec<Square>,
    square_of: Vec<u16>,
}

impl Cut {
    /// The first square starts `shift` rows above the board, and as many columns to its left.
    fn new(size: Size, home: usize, shift: usize) -> Cut {
        let across = (size.columns() + shift).div_ceil(SIDE);
        let down = (size.rows() + shift).div_ceil(SIDE);
        let mut squares = vec![[None; CORNERS]; across * down];
        let mut square_of = Vec::with_capacity(size.cells());
        for tile in 0..size.cells() {
            let (row, column) = size.locate(tile);
            let [row, column] = [row + shift, column + shift];
            let square = row / SIDE * across + column / SIDE;
            let corner = row % SIDE * SIDE + column % SIDE;
            squares[square][corner] = (tile != home).then_some(tile as u16);
            square_of.push(square as u16);
        }
        Cut {
            squares: squares.into_iter().map(Square::new).collect(),
            square_of,
        }
    }
}

/// The larger sum of two cuts, one shifted by a row and a column.
pub(crate) struct PlaneGroups {
    /// Each cell's row and column.
    coordinates: Vec<[i16; 2]>,
    cuts: [Cut; 2],
}

impl PlaneGroups {
    /// The partition's name in results.
    pub const NAME: &str = "2x2-blocks";

    /// Builds the tables that no earlier call has built.
    pub fn new(size: Size, home: usize) -> PlaneGroups {
        let coordinates = (0..size.cells()).map(|cell| {
            let (row, column) = size.locate(cell);
            [row as i16, column as i16]
        });
        PlaneGroups {
            coordinates: coordinates.collect(),
            cuts: [0, 1].map(|shift| Cut::new(size, home, shift)),
        }
    }

    #[inline(always)]
    fn moves(&self, square: &Square, cell_of: impl Fn(usize) -> usize) -> u32 {
        let offset = |tile: u16| {
            let [row, column] = self.coordinates[cell_of(tile.into())];
            let [home_row, home_column] = self.coordinates[usize::from(tile)];
            [row - home_row, column - home_column]
        };
        let offsets = square.tiles.map(|tile| tile.map_or([0, 0], offset));
        let lengths = offsets
            .iter()
            .flatten()
            .map(|part| u32::from(part.unsigned_abs()));
        let steps: u32 = lengths.sum();
        if !(MIN_CONFLICT_STEPS..=DEPTH).contains(&steps) {
            return steps;
        }
        let offsets = offsets.map(|offset| offset.map(|part| part as i8));
        match square.table.get(&key(offsets)) {
            Some(&moves) => moves.into(),
            // The least distance beyond the table that has the right parity.
            None => DEPTH + 2 - (DEPTH + steps) % 2,
        }
    }
}

impl Estimator for PlaneGroups {
    /// Each cut's sum.
    type State = [u32; 2];

    fn start(&self, position: &Position) -> Result<[u32; 2]> {
        let moves = |square| self.moves(square, |tile| position.cells[tile].into());
        Ok(self
            .cuts
            .each_ref()
            .map(|cut| cut.squares.iter().map(moves).sum()))
    }

    #[inline(always)]
    fn after(&self, mut sums: [u32; 2], position: &Position, slide: Slide) -> [u32; 2] {
        let now = |tile: usize| usize::from(position.cells[tile]);
        let before = |tile: usize| {
            if tile == slide.tile {
                slide.from
            } else {
                now(tile)
            }
        };
        for (sum, cut) in sums.iter_mut().zip(&self.cuts) {
            let square = &cut.squares[usize::from(cut.square_of[slide.tile])];
            *sum = *sum + self.moves(square, now) - self.moves(square, before);
        }
        sums
    }

    #[inline(always)]
    fn value([one, other]: [u32; 2]) -> u64 {
        one.max(other).into()
    }
}
