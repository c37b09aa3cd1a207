//! A board, turned so that the last move of its solutions is along a row.

use crate::{
    error::Result,
    pdb::{Mirror, SUITINGS, Table},
    puzzle::{Move, Position, Symmetry},
    rank::{Axis, Hand},
};
use std::sync::Arc;

/// A row's track is its own mirror image's, so one table serves for both.
const MIRROR: Symmetry = Symmetry {
    flip_columns: true,
    ..Symmetry::IDENTITY
};

/// Each table looks at the board, and at its mirror image.
pub(super) const GAUGES: usize = 2 * SUITINGS;

/// A track that a walk has come to.
#[derive(Clone, Copy, Default)]
pub(super) struct TrackNode {
    /// For each gauge.
    pub hands: [Hand; GAUGES],
    /// For each gauge, the crossings that are left at least.
    pub distances: [u8; GAUGES],
    pub line: u8,
    /// The cell of that line at which it is entered.
    pub entered_at: u8,
    /// The index of the node before it, in the level above.
    pub parent: u32,
}

/// One way to look a track up.
pub(super) struct Gauge {
    pub table: Arc<Table>,
    pub is_mirrored: bool,
}

pub(crate) struct Approach {
    pub(super) gauges: Vec<Gauge>,
    /// On the tables' board.
    start: Position,
    /// From the caller's board to that one.
    turn: Symmetry,
    /// By axis, the tracks through the start.
    roots: [TrackNode; 2],
}

impl Approach {
    /// `turn` is the one that goes with the tables' patterns.
    pub fn new(
        start: &Position,
        tables: &[Arc<Table>],
        turn: Symmetry,
        mirror: Mirror,
    ) -> Result<Self> {
        let mut gauges = Vec::new();
        for table in tables {
            let gauge = |is_mirrored| Gauge {
                table: table.clone(),
                is_mirrored,
            };
            gauges.push(gauge(false));
            gauges.extend((mirror == Mirror::Used).then(|| gauge(true)));
        }
        let start = turn.position(start);
        Ok(Approach {
            roots: [
                root_of(&start, Axis::Row, &gauges)?,
                root_of(&start, Axis::Column, &gauges)?,
            ],
            gauges,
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

    /// The single-tile moves on the caller's board of a walk from a root over tracks with these
    /// `lines`, if it solves the board. The tables may all have been deceived.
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

fn root_of(start: &Position, axis: Axis, gauges: &[Gauge]) -> Result<TrackNode> {
    let (row, column) = start.size.locate(start.blank);
    let (line, entered_at) = match axis {
        Axis::Row => (row, column),
        Axis::Column => (column, row),
    };
    let mut root = TrackNode {
        line: line as u8,
        entered_at: entered_at as u8,
        ..TrackNode::default()
    };
    let mirrored = MIRROR.position(start);
    for (index, Gauge { table, is_mirrored }) in gauges.iter().enumerate() {
        let track = table.track(if *is_mirrored { &mirrored } else { start }, axis);
        root.hands[index] = track.hand;
        root.distances[index] = table.track_distance(axis, track)?;
    }
    Ok(root)
}
