//! A pattern: the group of tiles that a table is for.

use super::labellings::{LABELLINGS, goal_labellings};
use crate::{
    distances::MAX_PARTIAL_STATES,
    machine::lock,
    puzzle::{Cell, Labels, Metric, Size, Symmetry},
    rank::{
        Arrangements, Axis, CellMasks, Classes, Labelling, MAX_CELLS, MAX_TILES, MAX_TRACK_CELLS,
        Orders, ResidueLayout, TrackIndex, label_at, labelling_of,
    },
};
use std::{collections::BTreeSet, fmt, sync::Mutex};

/// What a table's distances are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum TableKind {
    /// The moves of the pattern's own tiles.
    Additive,
    /// Multi-tile moves to the goal's labels. The blank's home stands for its whole row.
    MultiTile(Labelling),
    /// All the moves to a partial goal. The pattern's `cells` are then not used.
    Partial(&'static Labels),
    /// The cost of the moves of the pattern's own tiles, which have these weights in order.
    Weighted(Weights),
}

/// The most tiles of a pattern that has weights.
pub(super) const MAX_WEIGHTED_TILES: usize = 8;
/// The weight of each of a pattern's tiles, and then zeros.
pub(super) type Weights = [u16; MAX_WEIGHTED_TILES];

/// The home cells of a group of tiles, and of the blank. Tile names play no part, so one table
/// serves every goal.
///
/// It prints as a grid with `/` between rows, `x` for the tiles' homes and `0` for the blank's:
/// `xxx0/xxxx/..../....`. The table's own board may be the user's board turned or reflected.
///
/// A pattern of the multi-tile metric has every tile, but tells them apart only by their *labels*,
/// which it prints in place of `x`: `112/132/340`.
///
/// A pattern of a partial goal has a letter for each label, and `.` for the commonest: `abc/.../...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub(super) size: Size,
    pub(super) cells: u32,
    /// The lowest cell of the free region that holds the blank's home. All homes in a region have
    /// the same table.
    pub(super) blank: u32,
    pub(super) kind: TableKind,
}

impl Pattern {
    /// Checks a pattern that was read from a file.
    pub(super) fn new(size: Size, cells: u32, blank: u32) -> Option<Pattern> {
        let pattern = Pattern {
            size,
            cells,
            blank,
            kind: TableKind::Additive,
        };
        let is_sound = size.cells() <= MAX_CELLS
            && cells >> size.cells() == 0
            && (1..=MAX_TILES).contains(&pattern.tiles())
            && (blank as usize) < size.cells()
            && !pattern.has_home(blank as usize);
        is_sound.then_some(pattern)
    }

    /// The pattern of the tiles on `cells`, once a board has been turned by `symmetry`.
    pub(super) fn turned(size: Size, cells: u32, home: usize, symmetry: Symmetry) -> Pattern {
        let region = CellMasks::new(size).region(cells, home as u32);
        Pattern {
            size: symmetry.size(size),
            cells: symmetry.cells(size, cells),
            blank: symmetry.cells(size, region).trailing_zeros(),
            kind: TableKind::Additive,
        }
    }

    /// Checks a pattern of the multi-tile metric that was read from a file.
    pub(super) fn with_labels(size: Size, blank: usize, labelling: Labelling) -> Option<Pattern> {
        let is_sound = size.cells() <= MAX_TRACK_CELLS
            && blank < size.cells()
            && labelling_of((0..size.cells() - 1).map(|place| label_at(labelling, place)))
                == labelling;
        is_sound.then(|| Pattern::of_labelling(size, blank, labelling))
    }

    fn of_labelling(size: Size, blank: usize, labelling: Labelling) -> Pattern {
        Pattern {
            size,
            cells: (1 << size.cells()) - 1 - (1 << blank),
            blank: blank as u32,
            kind: TableKind::MultiTile(labelling),
        }
    }

    /// The pattern of a partial goal, unless its states cannot be numbered.
    pub(super) fn of_partial_goal(labels: Labels) -> Option<Pattern> {
        /// Patterns are copied freely, so each goal's labels are kept once, for good.
        static KEPT: Mutex<BTreeSet<&Labels>> = Mutex::new(BTreeSet::new());
        let size = labels.size;
        let is_partial = (0..size.cells()).any(|cell| labels.of(cell) != cell);
        let is_upright = size.columns() <= size.rows();
        let is_countable = labels.states().is_some_and(|all| all <= MAX_PARTIAL_STATES);
        Arrangements::new(&labels).filter(|_| is_partial && is_upright && is_countable)?;
        let mut kept = lock(&KEPT);
        let known = kept.get(&labels).copied();
        let labels = known.unwrap_or_else(|| Box::leak(Box::new(labels)));
        kept.insert(labels);
        Some(Pattern {
            size,
            cells: 0,
            blank: labels.blank_home as u32,
            kind: TableKind::Partial(labels),
        })
    }

    /// The same tiles with `weights`, unless those are not one for each.
    pub(super) fn with_weights(self, weights: Weights) -> Option<Pattern> {
        let (own, rest) = weights.split_at_checked(self.tiles())?;
        let kind = TableKind::Weighted(weights);
        (!own.contains(&0) && rest.iter().all(|&it| it == 0)).then_some(Pattern { kind, ..self })
    }

    /// The weight of each tile, in the order of [`cells`](Self::cells), if the table holds tile costs.
    /// Such a table has sixteen bits for each entry.
    pub fn weights(self) -> Option<Vec<u16>> {
        match self.kind {
            TableKind::Weighted(weights) => Some(weights[..self.tiles()].into()),
            _ => None,
        }
    }

    /// The distances that each number of a table's [histogram](super::Header::histogram) covers. It is
    /// the greatest weight, and otherwise 1.
    pub fn histogram_step(self) -> usize {
        self.weights()
            .into_iter()
            .flatten()
            .max()
            .unwrap_or(1)
            .into()
    }

    /// Whether it is for a partial goal. Its entries are then of two bits, and count every move.
    pub fn is_partial(self) -> bool {
        matches!(self.kind, TableKind::Partial(_))
    }

    /// The patterns for the multi-tile solutions whose last move is along an `axis`, and the
    /// symmetry that turns a board into theirs. There the move is along a row of the lower half.
    pub(crate) fn for_last_move(
        size: Size,
        home: usize,
        axis: Axis,
    ) -> ([Pattern; LABELLINGS], Symmetry) {
        let (row, column) = size.locate(home);
        let turn = Symmetry {
            flip_rows: axis == Axis::Row && row < size.rows() / 2,
            flip_columns: axis == Axis::Column && column < size.columns() / 2,
            transpose: axis == Axis::Column,
        };
        let turned = turn.size(size);
        let (last_row, _) = turned.locate(turn.cell(size, home));
        let blank = (last_row + 1) * turned.columns() - 1;
        let patterns = goal_labellings(turned, blank)
            .map(|labelling| Pattern::of_labelling(turned, blank, labelling));
        (patterns, turn)
    }

    /// The metric of its distances.
    pub fn metric(self) -> Metric {
        match self.kind {
            TableKind::MultiTile(_) => Metric::MultiTile,
            _ => Metric::SingleTile,
        }
    }

    /// The goal's labels, in the multi-tile metric.
    pub(super) fn labelling(self) -> Option<Labelling> {
        match self.kind {
            TableKind::MultiTile(labelling) => Some(labelling),
            _ => None,
        }
    }

    /// The version of the format that holds its table.
    pub(super) fn version(self) -> u32 {
        match self.kind {
            TableKind::Additive => 1,
            TableKind::MultiTile(_) => 2,
            TableKind::Partial(_) => 3,
            TableKind::Weighted(_) => 4,
        }
    }

    /// The label of the tile that is so many places from the start of the goal.
    pub(super) fn label(self, place: usize) -> Option<usize> {
        Some(label_at(self.labelling()?, place))
    }

    /// The size of the table's own board.
    pub fn size(self) -> Size {
        self.size
    }

    /// The number of tiles.
    pub fn tiles(self) -> usize {
        match self.kind {
            TableKind::Partial(labels) => labels.foreground_tiles(),
            _ => self.cells.count_ones() as usize,
        }
    }

    /// The tiles' homes on the table's own board, ascending.
    pub fn cells(self) -> Vec<Cell> {
        let homes = (0..self.size.cells()).filter(|&cell| self.has_home(cell));
        homes.map(Cell::new).collect()
    }

    /// The blank's home there. Any cell that it reaches without moving those tiles would serve too.
    pub fn blank(self) -> Cell {
        Cell::new(self.blank as usize)
    }

    /// The number of entries.
    pub fn entries(self) -> u64 {
        match self.kind {
            TableKind::Additive | TableKind::Weighted(_) => {
                let orders: u64 = (1..=self.tiles() as u64).product();
                self.classes().count() as u64 * orders
            }
            TableKind::MultiTile(labelling) => TrackIndex::entries(self.size, labelling),
            TableKind::Partial(labels) => {
                let arrangements = Arrangements::new(labels).map_or(0, |all| all.count());
                ResidueLayout::new(self.size).entries(arrangements) as u64
            }
        }
    }

    /// The bits of each entry.
    pub fn entry_bits(self) -> u64 {
        match self.kind {
            TableKind::Partial(_) => ResidueLayout::BITS as u64,
            TableKind::Weighted(_) => u16::BITS.into(),
            _ => 1,
        }
    }

    /// The table's name in a folder. It holds the format's version, so that releases can share one.
    pub fn file_name(self) -> String {
        let Pattern {
            size, cells, blank, ..
        } = self;
        let letters = || self.to_string().replace('/', "").replace('.', "_");
        let subject = match self.kind {
            TableKind::Additive => format!("{}tiles-{cells:x}-{blank}", self.tiles()),
            TableKind::MultiTile(_) => format!("mtm-{}", letters()),
            TableKind::Partial(_) => format!("partial-{}-{blank}", letters()),
            TableKind::Weighted(weights) => {
                let weights = Vec::from_iter(weights[..self.tiles()].iter().map(u16::to_string));
                format!(
                    "{}tiles-{cells:x}-{blank}-{}",
                    self.tiles(),
                    weights.join("_")
                )
            }
        };
        format!("{size}-{subject}.v{}.pdb", self.version())
    }

    /// Whether one of the pattern's tiles belongs on `cell`.
    pub(super) fn has_home(self, cell: usize) -> bool {
        match self.kind {
            TableKind::Partial(labels) => {
                labels.of(cell) != labels.background() && cell != labels.blank_home
            }
            _ => (self.cells >> cell) & 1 == 1,
        }
    }

    pub(super) fn classes(self) -> &'static Classes {
        Classes::of(self.size, self.tiles())
    }

    pub(super) fn orders(self) -> &'static Orders {
        Orders::of(self.size, self.tiles())
    }

    /// The class of the goal. Its order is 0.
    pub(super) fn goal_class(self) -> usize {
        self.classes().number(self.cells, self.blank)
    }

    /// The colour of the classes whose states can be at `distance`.
    pub(super) fn colour_at(self, distance: usize) -> usize {
        (self.classes().masks.colour(self.cells) + distance) % 2
    }
}

/// The character that shows a `label` in a pattern of a partial goal.
fn letter_of(labels: &Labels, label: usize) -> char {
    let counts = labels.tile_counts();
    let has_letter = |&other: &usize| counts[other] > 0 && other != labels.background();
    match counts[label] {
        0 => '0',
        _ if label == labels.background() => '.',
        _ => char::from(b'a' + (0..label).filter(has_letter).count() as u8),
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for cell in 0..self.size.cells() {
            if cell > 0 && cell % self.size.columns() == 0 {
                f.write_str("/")?;
            }
            if let TableKind::Partial(labels) = self.kind {
                write!(f, "{}", letter_of(labels, labels.of(cell)))?;
                continue;
            }
            let blank = self.blank as usize;
            match self.label(cell - usize::from(cell > blank)) {
                _ if cell == blank => f.write_str("0")?,
                Some(label) => write!(f, "{}", label + 1)?,
                None if self.has_home(cell) => f.write_str("x")?,
                None => f.write_str(".")?,
            }
        }
        Ok(())
    }
}
