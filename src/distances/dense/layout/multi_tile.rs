//! The slots of a count in the multi-tile metric.
//!
//! A track is the states that differ only in how far the blank is pushed along its row, or along
//! its column. Every state is where a row's track crosses a column's. Layer 0 holds the goal's two
//! tracks, and each later layer the tracks that cross one of the layer before. The states within d
//! moves are then those on the tracks of layer d - 1, so they are counted while layer d is made,
//! and are stored only if they are to be listed.
//!
//! A row's track is an order and a row. A column's is stored as its state with the blank on the
//! column's pivot: the first cell from which moves downwards stay within a group. So the part of a
//! push that is below the pivot is a chain of moves within one frame, and the part above it is one
//! [`VerticalPath`].
//!
//! The slots are the cells, for the states; then the rows; then the columns.

use super::single_tile::VerticalPath;
use crate::puzzle::Size;
use std::ops::Range;

/// The paths between a column's tracks and the rows' tracks.
pub(crate) struct ColumnPaths {
    pub pivot_row: usize,
    /// For each row down to the pivot's: from the column's slot to that row's cell.
    pub outward: Vec<VerticalPath>,
    /// For each row above the pivot's: from that row's slot to the pivot.
    pub inward: Vec<VerticalPath>,
}

pub(crate) struct Tracks {
    size: Size,
    /// The paths of each column.
    pub columns: Vec<ColumnPaths>,
}

impl Tracks {
    /// `group_places` is the length of a group's prefix.
    pub fn new(size: Size, group_places: usize) -> Tracks {
        let mut tracks = Tracks {
            size,
            columns: Vec::new(),
        };
        let column_paths = |column| tracks.column_paths(column, group_places);
        tracks.columns = (0..size.columns()).map(column_paths).collect();
        tracks
    }

    fn column_paths(&self, column: usize, group_places: usize) -> ColumnPaths {
        let columns = self.size.columns();
        let cell = |row| row * columns + column;
        let last_row = self.size.rows() - 1;
        let pivot_row = (0..last_row)
            .find(|&row| cell(row) >= group_places)
            .unwrap_or(last_row);
        let pivot = cell(pivot_row);
        let outward = |row| VerticalPath::new(self.column_slot(column), pivot, cell(row), columns);
        let inward = |row| VerticalPath::new(self.row_slot(row), cell(row), pivot, columns);
        ColumnPaths {
            pivot_row,
            outward: (0..=pivot_row).map(outward).collect(),
            inward: (0..pivot_row).map(inward).collect(),
        }
    }

    /// The slots that hold tracks.
    pub fn track_slots(size: Size) -> Range<usize> {
        size.cells()..size.cells() + size.rows() + size.columns()
    }

    pub fn row_slot(&self, row: usize) -> usize {
        self.size.cells() + row
    }

    pub fn column_slot(&self, column: usize) -> usize {
        self.row_slot(self.size.rows()) + column
    }

    /// All paths that reach into a group's prefix, and some of no moves.
    pub fn paths(&self) -> impl Iterator<Item = &VerticalPath> {
        let columns = self.columns.iter();
        columns.flat_map(|column_paths| column_paths.outward.iter().chain(&column_paths.inward))
    }
}
