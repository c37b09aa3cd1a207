//! The solutions whose last push is along one axis. The board is turned so that this is a row.

use crate::{
    error::Result,
    pdb::{LABELLINGS, Mirror, Table},
    puzzle::{Move, Position, Symmetry},
    rank::{Axis, Labelling},
};
use std::sync::Arc;

/// A row's track is its own mirror image's, so one table serves for both.
const MIRROR: Symmetry = Symmetry {
    flip_columns: true,
    ..Symmetry::IDENTITY
};

/// Each table looks at the board, and at its mirror image.
pub(super) const LOOKUPS: usize = 2 * LABELLINGS;

/// A track on a path from the start.
#[derive(Clone, Copy, Default)]
pub(super) struct TrackNode {
    /// The tiles, as each look-up sees them.
    pub labellings: [Labelling; LOOKUPS],
    /// For each look-up, a lower bound on the changes of track that are left.
    pub distances: [u8; LOOKUPS],
    /// The track's row or column.
    pub line: u8,
    /// The cell of that line at which it is entered.
    pub entered_at: u8,
    /// The index of the node before it, in the level above.
    pub parent: u32,
}

/// A table, and whether it sees the mirror image.
#[derive(Clone)]
pub(super) struct TableLookup {
    pub table: Arc<Table>,
    pub is_mirrored: bool,
}

#[derive(Clone)]
pub(crate) struct AxisTree {
    pub(super) lookups: Vec<TableLookup>,
    /// The start, on the turned board.
    start: Position,
    /// The symmetry from the caller's board to the turned board.
    turn: Symmetry,
    /// The start's track along each axis.
    roots: [TrackNode; 2],
}

impl AxisTree {
    /// `turn` is the symmetry that goes with the tables' patterns.
    pub fn new(
        start: &Position,
        tables: &[Arc<Table>],
        turn: Symmetry,
        mirror: Mirror,
    ) -> Result<Self> {
        let mut lookups = Vec::new();
        for table in tables {
            let lookup = |is_mirrored| TableLookup {
                table: table.clone(),
                is_mirrored,
            };
            lookups.push(lookup(false));
            lookups.extend((mirror == Mirror::Used).then(|| lookup(true)));
        }
        let start = turn.position(start);
        Ok(AxisTree {
            roots: [
                root_of(&start, Axis::Row, &lookups)?,
                root_of(&start, Axis::Column, &lookups)?,
            ],
            lookups,
            start,
            turn,
        })
    }

    pub(super) fn root(&self, axis: Axis) -> TrackNode {
        self.roots[axis as usize]
    }

    /// The fewest moves of a solution that starts along an axis.
    pub(super) fn estimate(&self, axis: Axis) -> usize {
        let crossings = self.root(axis).distances.into_iter().fold(0, u8::max);
        1 + usize::from(crossings)
    }

    /// The single-tile moves on the caller's board of a path from a root over tracks with these
    /// `lines`, if it solves the board. Every table can be 0 on a board that is not solved.
    pub(super) fn solution(&self, lines: &[u8]) -> Option<Vec<Move>> {
        let mut position = self.start.clone();
        let size = position.size;
        let (_, home_column) = size.locate(position.home);
        let stops = lines.iter().map(|&line| line.into()).chain([home_column]);
        let mut moves = Vec::new();
        for (stop, crossings_left) in stops.zip((0..=lines.len()).rev()) {
            let (row, column) = size.locate(position.blank);
            let (way, tiles) = match Axis::at(crossings_left) {
                Axis::Row if stop < column => (Move::Left, column - stop),
                Axis::Row => (Move::Right, stop - column),
                Axis::Column if stop < row => (Move::Up, row - stop),
                Axis::Column => (Move::Down, stop - row),
            };
            for _ in 0..tiles {
                position.slide(way);
                moves.push(self.turn.inverse().way(way));
            }
        }
        position.is_solved().then_some(moves)
    }
}

fn root_of(start: &Position, axis: Axis, lookups: &[TableLookup]) -> Result<TrackNode> {
    let mut root = TrackNode {
        line: axis.line_of(start.size, start.blank) as u8,
        entered_at: axis.other().line_of(start.size, start.blank) as u8,
        ..TrackNode::default()
    };
    let mirrored = MIRROR.position(start);
    for (index, TableLookup { table, is_mirrored }) in lookups.iter().enumerate() {
        let track = table.track(if *is_mirrored { &mirrored } else { start }, axis);
        root.labellings[index] = track.labelling;
        root.distances[index] = table.track_distance(axis, track)?;
    }
    Ok(root)
}
