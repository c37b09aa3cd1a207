//! A whole board, in the form that its score is looked up by.

use super::super::fitted::{Code, Coding, Drift, NO_DRIFT};
use crate::puzzle::{Move, Position, Size};

/// A larger board could have more drifts than there are codes.
pub(super) const MOST_CELLS: usize = 64;

/// `CELLS` is a power of two, and at least the board's cells.
#[derive(Clone, Copy)]
pub(super) struct FreeNode<const CELLS: usize> {
    /// The code of the tile that is on each cell, and of the one that belongs there.
    pub by_cell: [Code; CELLS],
    pub by_home: [Code; CELLS],
    pub hash: u64,
    /// Relative to the root's.
    pub score: i32,
    pub manhattan: u16,
    pub blank: u8,
    /// A bit for each move that it may make.
    pub ways: u8,
}

impl<const CELLS: usize> FreeNode<CELLS> {
    pub fn root(start: &Position, coding: Coding) -> Self {
        let size = start.size;
        let mut root = FreeNode {
            by_cell: [NO_DRIFT; CELLS],
            by_home: [NO_DRIFT; CELLS],
            // Not 0, which a table of hashes starts with.
            hash: 1,
            score: 0,
            manhattan: start.manhattan() as u16,
            blank: start.blank as u8,
            ways: ways_from(size, start.blank),
        };
        for (tile, cell) in start.placements() {
            let code = coding.code(Drift::of(size, tile, cell));
            root.by_cell[cell] = code;
            root.by_home[tile] = code;
        }
        root
    }
}

/// A bit for each move that a blank on `cell` has.
pub(super) fn ways_from(size: Size, cell: usize) -> u8 {
    size.neighbours(cell).map(|(way, _)| bit_of(way)).sum()
}

pub(super) fn bit_of(way: Move) -> u8 {
    1 << way as u8
}
