//! The solutions whose last push is along one axis. The board is turned so that this is a row.

use crate::{
    error::Result,
    machine::{Kernel, prefetch},
    pdb::{LABELLINGS, Mirror, Table, bit_of, next_distance},
    puzzle::{Move, Position, Symmetry},
    rank::{Axis, Labelling, Track},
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

/// A child that no look-up has pruned so far.
#[derive(Clone, Copy)]
struct Survivor {
    child: u32,
    /// The table entry that is being fetched.
    entry: u32,
}

#[derive(Default)]
pub(super) struct Children {
    /// A child has its parent's tiles and distance for each look-up that it has not been through.
    children: Vec<TrackNode>,
    survivors: Vec<Survivor>,
}

impl Children {
    /// Lists the children of the `parents` from `first` on, which have some `height`, and prunes
    /// those that are over the bound. It returns how many it has generated.
    pub fn list(
        &mut self,
        tree: &AxisTree,
        parents: &[TrackNode],
        first: usize,
        height: usize,
    ) -> u64 {
        let axis = Axis::at(height);
        let line_cells = tree.lookups[0].table.track_index().axis_index(axis).length;
        self.generate(parents, first, line_cells);
        Kernel::best().run(
            #[inline(always)]
            || {
                for (index, lookup) in tree.lookups.iter().enumerate() {
                    self.request(index, lookup, axis);
                    self.filter(index, lookup, height - 1);
                }
            },
        );
        self.children.len() as u64
    }

    /// Takes every track that crosses one of a `level`'s from `first` on, but for the one that it
    /// was entered from.
    #[inline(always)]
    fn generate(&mut self, level: &[TrackNode], first: usize, line_cells: usize) {
        self.children.clear();
        for (index, parent) in level.iter().enumerate().skip(first) {
            let child = |choice: u8| TrackNode {
                line: choice + u8::from(choice >= parent.entered_at),
                entered_at: parent.line,
                parent: index as u32,
                ..*parent
            };
            self.children.extend((0..line_cells as u8 - 1).map(child));
        }
        let all = 0..self.children.len() as u32;
        self.survivors.clear();
        self.survivors
            .extend(all.map(|child| Survivor { child, entry: 0 }));
    }

    pub fn survivors(&self) -> impl Iterator<Item = TrackNode> {
        let survivors = self.survivors.iter();
        survivors.map(|survivor| self.children[survivor.child as usize])
    }

    /// Makes each survivor's move as the look-up at `index` sees it, and starts to fetch its entry.
    /// `axis` is the parents' axis.
    #[inline(always)]
    fn request(&mut self, index: usize, lookup: &TableLookup, axis: Axis) {
        let track_index = lookup.table.track_index();
        let payload = lookup.table.payload();
        let axis_index = track_index.axis_index(axis);
        // The mirror reverses the cells of a row, and the order of the columns.
        let reversing = |mirrored_axis, count: usize| {
            let is_reversed = lookup.is_mirrored && axis == mirrored_axis;
            move |cell: u8| {
                if is_reversed {
                    count - 1 - usize::from(cell)
                } else {
                    cell.into()
                }
            }
        };
        let line_of = reversing(Axis::Column, axis_index.lines);
        let cell_of = reversing(Axis::Row, axis_index.length);
        for survivor in &mut self.survivors {
            let child = &mut self.children[survivor.child as usize];
            let parent = Track {
                line: line_of(child.entered_at),
                labelling: child.labellings[index % LOOKUPS],
            };
            let track = axis_index.crossings(parent).at(cell_of(child.line));
            child.labellings[index % LOOKUPS] = track.labelling;
            let entry = track_index.number(axis.other(), track);
            prefetch(payload, entry / u8::BITS as usize);
            survivor.entry = entry as u32;
        }
    }

    /// Reads those entries, and keeps the survivors that are within so many `crossings`.
    #[inline(always)]
    fn filter(&mut self, index: usize, lookup: &TableLookup, crossings: usize) {
        let payload = lookup.table.payload();
        // Which are kept cannot be predicted, so this has no branch.
        let mut kept = 0;
        for at in 0..self.survivors.len() {
            let survivor = self.survivors[at];
            let distance = &mut self.children[survivor.child as usize].distances[index % LOOKUPS];
            let next = next_distance((*distance).into(), bit_of(payload, survivor.entry as usize));
            *distance = next as u8;
            self.survivors[kept] = survivor;
            kept += usize::from(usize::from(next) <= crossings);
        }
        self.survivors.truncate(kept);
    }
}
