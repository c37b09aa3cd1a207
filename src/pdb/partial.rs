//! The tables of partial goals: which to have, making one, and looking a board up.
//!
//! A table is a [count](crate::distances()) that notes each state's distance. Where the goal has too
//! many states for that, some of its labels are merged into the background. Such an **abstraction**
//! is easier to meet than the goal, so its distances are lower bounds. They count every move, so
//! those of several abstractions cannot be added, and the largest is taken.

use super::{
    builder::{BuildNeeds, over_memory},
    header::{self, CHUNK, DISTANCES, Header},
    pattern::{Pattern, TableKind},
    table::Table,
};
use crate::{
    control::Control,
    distances::fill_table,
    error::{Error, ErrorKind, Result},
    machine::Resources,
    puzzle::{GoalSet, Labels, Position, Symmetry},
    rank::{Arrangement, Arrangements, MAX_ARRANGED_CELLS, ResidueLayout},
    store::{BitArray, checksum},
};
use rayon::prelude::*;
use std::{collections::BTreeSet, sync::Arc};

/// The most abstractions of one goal: one for each corner of the board.
pub(crate) const MAX_ABSTRACTIONS: usize = 4;
/// The most bytes of a goal's tables together, and of their counts' layers. Those take seconds.
const MAX_BYTES: usize = 400_000_000;
/// A build takes the table and two layers, so the memory must be this many times their limit.
const MEMORY_FACTOR: usize = 4;
/// On a longer board, distances could be more than a table's header has room for.
const MAX_SIDE: usize = 12;

/// An abstraction of a goal, and the table that serves it.
#[derive(Clone)]
pub(crate) struct Abstraction {
    /// Its labels on the goal's own board.
    pub labels: Labels,
    pub pattern: Pattern,
    /// Leads from the board to the table's own.
    symmetry: Symmetry,
}

/// The larger of a table and a layer of its count, in bytes.
fn bytes_for(labels: &Labels) -> usize {
    Arrangements::new(labels).map_or(usize::MAX, |arrangements| {
        let table = ResidueLayout::new(labels.size).bytes(arrangements.count());
        table.max(arrangements.layer_bytes())
    })
}

impl Abstraction {
    /// The abstractions of a `goal` whose tables can be built in seconds, and in the `memory`. If
    /// the goal's own table can, it is the only one. A large board has none.
    pub fn all(goal: &Labels, memory: u64) -> Vec<Abstraction> {
        if goal.size.cells() > MAX_ARRANGED_CELLS || goal.size.longer_side() > MAX_SIDE {
            return Vec::new();
        }
        let limit = MAX_BYTES.min(memory as usize / MEMORY_FACTOR);
        let large = Abstraction::within(goal, limit);
        let mut patterns = BTreeSet::new();
        let distinct = large.iter().filter(|it| patterns.insert(it.pattern));
        if distinct.map(|it| bytes_for(&it.labels)).sum::<usize>() <= limit {
            return large;
        }
        Abstraction::within(goal, limit / patterns.len())
    }

    /// For each corner, the abstraction that keeps as many of the nearest labels as fit in a `limit`.
    fn within(goal: &Labels, limit: usize) -> Vec<Abstraction> {
        let size = goal.size;
        if bytes_for(goal) <= limit {
            return Vec::from_iter(Abstraction::new(goal.clone()));
        }
        let counts = goal.tile_counts();
        let background = goal.background();
        let merged = |kept: &[usize]| {
            // A blank that has a cell to itself keeps it, since that takes no room.
            let is_kept = |label: &usize| kept.contains(label) || counts[*label] == 0;
            let key = |cell| Some(goal.of(cell)).filter(is_kept);
            Labels::new(size, goal.blank_home, key)
        };
        let last = size.cells() - 1;
        let mut all: Vec<Abstraction> = Vec::new();
        for corner in [0, size.columns() - 1, last + 1 - size.columns(), last] {
            let mut cells: Vec<usize> = (0..size.cells()).collect();
            cells.sort_by_key(|&cell| size.distance(cell, corner));
            let mut kept = Vec::new();
            for label in cells.into_iter().map(|cell| goal.of(cell)) {
                if label != background && !kept.contains(&label) {
                    kept.push(label);
                    kept.truncate(kept.len() - usize::from(bytes_for(&merged(&kept)) > limit));
                }
            }
            let labels = merged(&kept);
            if labels.foreground_tiles() > 0 && all.iter().all(|known| known.labels != labels) {
                all.extend(Abstraction::new(labels));
            }
        }
        all
    }

    /// One table serves all eight rotations and reflections.
    fn new(labels: Labels) -> Option<Abstraction> {
        let turned = Symmetry::all().map(|symmetry| (labels.turned(symmetry), symmetry));
        let (stored, symmetry) = turned.min_by_key(|(it, _)| (it.size.columns(), it.clone()))?;
        Some(Abstraction {
            pattern: Pattern::of_partial_goal(stored)?,
            labels,
            symmetry,
        })
    }
}

/// Makes the table of a pattern that has these `labels`.
pub(super) fn build(
    pattern: Pattern,
    labels: &Labels,
    resources: Resources,
    control: &Control,
) -> Result<Table> {
    let needed = BuildNeeds::of(pattern).in_memory();
    if needed > resources.memory() {
        return Err(over_memory(pattern, needed, resources.memory()));
    }
    let name = pattern.file_name();
    let mut payload = BitArray::zeroed(header::payload_bytes(pattern))?;
    let goal = GoalSet::of_labels(labels);
    let histogram = fill_table(&goal, payload.words_mut(), name.clone(), resources, control)?;
    if histogram.len() > DISTANCES {
        let fault = format!("table {name} would have more than {DISTANCES} distances");
        return Err(Error::new(ErrorKind::Limit, fault));
    }
    let header = Header {
        pattern,
        histogram,
        checksums: payload.words().par_chunks(CHUNK).map(checksum).collect(),
    };
    Ok(Table::owning(header, payload))
}

/// A node's state in one [`PartialView`].
#[derive(Clone, Copy, Default)]
pub(crate) struct PartialState {
    arrangement: Arrangement,
    /// The number of its order, which few moves change.
    order: u32,
    pub distance: u32,
}

/// A table, fitted to a goal that it is an abstraction of.
pub(crate) struct PartialView {
    table: Arc<Table>,
    /// The table's own labels.
    labels: &'static Labels,
    arrangements: Arrangements,
    orders: usize,
    layout: ResidueLayout,
    /// Where each cell of the board is on the table's own.
    images: [u8; MAX_ARRANGED_CELLS],
}

impl PartialView {
    pub fn new(abstraction: &Abstraction, table: Arc<Table>) -> PartialView {
        let size = abstraction.labels.size;
        PartialView::with_images(table, |cell| abstraction.symmetry.cell(size, cell))
    }

    /// The view for positions on the table's own board.
    pub(super) fn direct(table: Arc<Table>) -> PartialView {
        PartialView::with_images(table, |cell| cell)
    }

    fn with_images(table: Arc<Table>, image: impl Fn(usize) -> usize) -> PartialView {
        let TableKind::Partial(labels) = table.pattern().kind else {
            unreachable!("an abstraction's pattern is partial")
        };
        let arrangements = Arrangements::new(labels).expect("a pattern can be numbered");
        let mut images = [0; _];
        for (cell, own) in images[..labels.size.cells()].iter_mut().enumerate() {
            *own = image(cell) as u8;
        }
        PartialView {
            table,
            labels,
            orders: arrangements.orders(),
            arrangements,
            layout: ResidueLayout::new(labels.size),
            images,
        }
    }

    #[inline(always)]
    fn image(&self, cell: usize) -> usize {
        self.images[cell % MAX_ARRANGED_CELLS].into()
    }

    /// The state of a solvable position. Its distance is found by walking downhill to the goal.
    pub fn state(&self, position: &Position) -> Result<PartialState> {
        let Labels {
            size, blank_home, ..
        } = *self.labels;
        let mut blank = self.image(position.blank);
        let mut tiles = vec![0; size.cells()];
        for (cell, &label) in position.tiles.iter().enumerate() {
            tiles[self.image(cell)] = self.labels.by_cell[self.image(label.into())];
        }
        tiles[blank] = blank_home as u16;
        let turned = Position::from_tiles(size, tiles, blank_home);
        let arrangement = self.arrangements.of(&turned);
        let mut start = PartialState {
            arrangement,
            order: self.arrangements.order(arrangement) as u32,
            distance: 0,
        };
        // The walk needs its distances only modulo 4, and they must not fall below 0.
        let mut at = PartialState {
            distance: (self.residue(start, blank) + 2 * DISTANCES) as u32,
            ..start
        };
        while start.distance as usize <= self.table.most_moves() {
            let step = |(_, cell)| (self.after_on_table(at, cell, blank), cell);
            let mut steps = size.neighbours(blank).map(step);
            match steps.find(|(next, _)| next.distance < at.distance) {
                Some(lower) => (at, blank) = lower,
                None if ResidueLayout::residue_of(at.distance as usize) == 0 => return Ok(start),
                None => break,
            }
            start.distance += 1;
        }
        Err(self.table.no_way_down())
    }

    /// The state once a tile has slid between two cells of the board.
    #[inline(always)]
    pub fn after(&self, state: PartialState, from: usize, to: usize) -> PartialState {
        self.after_on_table(state, self.image(from), self.image(to))
    }

    #[inline(always)]
    fn after_on_table(&self, mut state: PartialState, from: usize, to: usize) -> PartialState {
        if state.arrangement.slide(from, to) {
            state.order = self.arrangements.order(state.arrangement) as u32;
        }
        // A move changes the distance by one at most, so its residue tells it.
        let lowest = state.distance.wrapping_sub(1);
        let rise = self.residue(state, from).wrapping_sub(lowest as usize);
        state.distance = lowest.wrapping_add(ResidueLayout::residue_of(rise) as u32);
        state
    }

    #[inline(always)]
    fn residue(&self, state: PartialState, blank: usize) -> usize {
        let rank = state.arrangement.set(blank) * self.orders + state.order as usize;
        self.layout.read(self.table.payload(), rank, blank)
    }
}
