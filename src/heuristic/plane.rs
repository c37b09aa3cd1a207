//! Additive pattern databases for boards too large to rank.
//!
//! The tiles are grouped in 2x2 blocks. A group's table holds the moves that its own tiles need on an unbounded plane,
//! where they hinder only each other, so one table serves every group of a shape wherever it lies. Admissible, since
//! a real solution moves each group at least that often and no move is counted twice.

use super::{Estimator, Slide};
use crate::{
    error::Result,
    puzzle::{Position, Size},
};
use hashbrown::HashMap;
use std::sync::OnceLock;

/// How far a table is searched. A state beyond it is known only to be farther.
const DEPTH: u32 = 10;
const CORNERS: [[i8; 2]; 4] = [[0, 0], [0, 1], [1, 0], [1, 1]];

/// For each corner of a block, the rows and columns by which its tile is away from home.
type Offsets = [[i8; 2]; 4];

fn key(offsets: Offsets) -> u64 {
    bytemuck::cast(offsets)
}

/// The distances of the states within [`DEPTH`] moves of home, for the corners in `shape`.
fn table(shape: u8) -> &'static HashMap<u64, u8> {
    static TABLES: [OnceLock<HashMap<u64, u8>>; 16] = [const { OnceLock::new() }; 16];
    TABLES[usize::from(shape)].get_or_init(|| {
        let corners: Vec<usize> = (0..4).filter(|corner| shape >> corner & 1 == 1).collect();
        let place = |offsets: &Offsets, corner: usize| {
            [0, 1].map(|axis| CORNERS[corner][axis] + offsets[corner][axis])
        };
        let mut distances = HashMap::from([(0, 0u8)]);
        let mut layer = vec![Offsets::default()];
        for depth in 1..=DEPTH as u8 {
            for offsets in std::mem::take(&mut layer) {
                for (&corner, step) in corners
                    .iter()
                    .flat_map(|corner| (0..4).map(move |step| (corner, step)))
                {
                    let mut moved = offsets;
                    moved[corner][step / 2] += [-1, 1][step % 2];
                    if corners
                        .iter()
                        .all(|&other| place(&offsets, other) != place(&moved, corner))
                    {
                        distances.entry(key(moved)).or_insert_with(|| {
                            layer.push(moved);
                            depth
                        });
                    }
                }
            }
        }
        distances
    })
}

struct Group {
    /// The tile of each corner, or `None` for the blank's home and for cells off the board.
    tiles: [Option<u16>; 4],
    table: &'static HashMap<u64, u8>,
}

/// The larger sum of two ways to cut the board into blocks, one shifted by a row and a column.
pub(crate) struct PlaneGroups {
    places: Vec<[i16; 2]>,
    /// For each cut, its groups, and each tile's group.
    cuts: [(Vec<Group>, Vec<u16>); 2],
}

impl PlaneGroups {
    /// Builds the tables that no earlier call has built.
    pub fn new(size: Size, home: usize) -> PlaneGroups {
        let cut = |shift: usize| {
            let across = (size.columns() + shift).div_ceil(2);
            let mut blocks = vec![[None; 4]; across * (size.rows() + shift).div_ceil(2)];
            let block_of = |tile: usize| {
                let (row, column) = (size.locate(tile).0 + shift, size.locate(tile).1 + shift);
                blocks[row / 2 * across + column / 2][row % 2 * 2 + column % 2] =
                    (tile != home).then_some(tile as u16);
                (row / 2 * across + column / 2) as u16
            };
            let group_of = (0..size.cells()).map(block_of).collect();
            let shape = |tiles: &[Option<u16>; 4]| {
                tiles
                    .iter()
                    .rev()
                    .fold(0, |shape, tile| shape << 1 | u8::from(tile.is_some()))
            };
            (
                blocks
                    .into_iter()
                    .map(|tiles| Group {
                        tiles,
                        table: table(shape(&tiles)),
                    })
                    .collect(),
                group_of,
            )
        };
        let places = (0..size.cells())
            .map(|cell| size.locate(cell))
            .map(|(row, column)| [row as i16, column as i16])
            .collect();
        PlaneGroups {
            places,
            cuts: [cut(0), cut(1)],
        }
    }

    #[inline(always)]
    fn moves(&self, group: &Group, cell_of: impl Fn(usize) -> usize) -> u32 {
        let offset = |tile: u16| {
            [0, 1].map(|axis| {
                self.places[cell_of(tile.into())][axis] - self.places[usize::from(tile)][axis]
            })
        };
        let offsets = group.tiles.map(|tile| tile.map_or([0, 0], offset));
        let steps: u32 = offsets
            .iter()
            .flatten()
            .map(|offset| u32::from(offset.unsigned_abs()))
            .sum();
        // Tiles must take several steps to get in each other's way.
        if !(2..=DEPTH).contains(&steps) {
            return steps;
        }
        let found = group
            .table
            .get(&key(offsets.map(|offset| offset.map(|part| part as i8))));
        found.map_or(DEPTH + 2 - (DEPTH + steps) % 2, |&moves| moves.into())
    }
}

impl Estimator for PlaneGroups {
    type State = [u32; 2];

    fn start(&self, position: &Position) -> Result<[u32; 2]> {
        let sum = |groups: &[Group]| {
            groups
                .iter()
                .map(|group| self.moves(group, |tile| position.cells[tile].into()))
                .sum()
        };
        Ok([sum(&self.cuts[0].0), sum(&self.cuts[1].0)])
    }

    #[inline(always)]
    fn after(&self, state: [u32; 2], position: &Position, slide: Slide) -> [u32; 2] {
        let now = |tile: usize| usize::from(position.cells[tile]);
        let before = |tile: usize| {
            if tile == slide.tile {
                slide.from
            } else {
                now(tile)
            }
        };
        [0, 1].map(|cut| {
            let (groups, group_of) = &self.cuts[cut];
            let group = &groups[usize::from(group_of[slide.tile])];
            state[cut] + self.moves(group, now) - self.moves(group, before)
        })
    }

    #[inline(always)]
    fn value(state: [u32; 2]) -> u32 {
        state[0].max(state[1])
    }
}
