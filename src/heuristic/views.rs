//! Additive pattern databases on boards of up to 25 cells.

use super::estimator::Estimator;
use crate::{
    error::Result,
    machine::prefetch,
    pdb::{Descent, Entry, Placed, Projection, Table, next_distance},
    puzzle::{Position, Size, Slide},
    rank::{PADDED_CELLS, RankTables, Rotation, members},
};
use std::sync::Arc;

/// A table, fitted to some of a board's tiles.
#[derive(Clone)]
pub(crate) struct Part {
    /// The tiles' home cells on the board.
    pub homes: u32,
    pub table: Arc<Table>,
    projection: Projection,
}

/// A node's state in one part.
#[derive(Clone, Copy, Default)]
pub(crate) struct PartState {
    pub cells: u32,
    pub order: u32,
    pub distance: u16,
}

impl PartState {
    /// The estimate of a view whose parts are in these `states`.
    pub fn sum(states: &[PartState]) -> usize {
        states.iter().map(|state| usize::from(state.distance)).sum()
    }
}

impl Part {
    pub fn tiles(&self) -> usize {
        self.table.classes().tiles()
    }

    /// Where each cell of the board is on the table's own.
    pub fn images(&self) -> [u8; PADDED_CELLS] {
        self.projection.images()
    }

    /// The part's state in a solvable position, with a distance that is right only modulo 4. That
    /// is enough to tell which moves lead down.
    pub fn relative_state(&self, position: &Position) -> PartState {
        let entry = self.projection.entry(position);
        PartState {
            cells: entry.cells,
            order: entry.order,
            distance: self.table.residue(entry),
        }
    }

    /// The part's state in a position, if its table holds costs.
    pub fn state_with_cost(&self, position: &Position) -> PartState {
        let entry = self.projection.entry(position);
        PartState {
            cells: entry.cells,
            order: entry.order,
            distance: self.table.cost(self.table.index(entry)),
        }
    }

    /// The states of some `parts` in a solvable position.
    pub fn states<'a>(
        parts: impl Iterator<Item = &'a Part> + Clone,
        position: &Position,
    ) -> Result<Vec<PartState>> {
        let mut walks = Vec::with_capacity(parts.clone().count());
        walks.extend(parts.map(|part| Descent::new(&part.table, &part.projection, position)));
        Descent::finish_all(&mut walks)?;
        let state = |walk: &Descent| PartState {
            cells: walk.start().cells,
            order: walk.start().order,
            distance: walk.steps().into(),
        };
        Ok(walks.iter().map(state).collect())
    }

    /// Whether one of its tiles is on a `cell` of the board.
    #[inline(always)]
    pub fn has_tile_on(&self, state: PartState, cell: usize) -> bool {
        (state.cells >> self.projection.image(cell)) & 1 == 1
    }

    /// The state once one of its tiles has slid between two cells of the board.
    #[inline(always)]
    pub fn after(&self, state: PartState, from: usize, to: usize) -> PartState {
        self.start_slide(state, from, to).finish()
    }

    /// The first half of [`after`](Self::after), which does not read the table.
    #[inline(always)]
    pub fn start_slide(&self, state: PartState, from: usize, to: usize) -> PendingState<'_> {
        let from = self.projection.image(from);
        let to = self.projection.image(to);
        let rotation = Rotation::of(state.cells, from, to);
        let entry = Entry {
            cells: state.cells ^ (1 << from) ^ (1 << to),
            blank: from,
            order: self.table.orders().rotated(state.order, rotation),
        };
        PendingState {
            table: &self.table,
            index: self.table.index(entry),
            state: PartState {
                cells: entry.cells,
                order: entry.order,
                distance: state.distance,
            },
        }
    }
}

/// A part's state after a slide, whose distance has yet to be looked up.
pub(crate) struct PendingState<'a> {
    table: &'a Table,
    index: usize,
    /// The state, still with the distance from before the slide.
    state: PartState,
}

impl PendingState<'_> {
    /// Prefetches the entry that [`finish`](Self::finish) reads.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.table.payload(), self.index / u8::BITS as usize);
    }

    /// The new cells and order, with the old distance.
    pub fn moved(&self) -> PartState {
        self.state
    }

    /// The distance after the slide, given the one before it.
    #[inline(always)]
    pub fn distance_after(&self, before: u16) -> u16 {
        next_distance(before, self.table.bit(self.index))
    }

    /// As [`finish`](Self::finish), if the table holds costs.
    #[inline(always)]
    pub fn finish_with_cost(self) -> PartState {
        PartState {
            distance: self.table.cost(self.index),
            ..self.state
        }
    }

    #[inline(always)]
    pub fn finish(self) -> PartState {
        PartState {
            distance: self.distance_after(self.state.distance),
            ..self.state
        }
    }
}

/// One partition in one orientation: a partition's mirror image is a second view. The sum of its
/// parts' distances is admissible, since each move is one part's.
#[derive(Clone)]
pub(crate) struct View {
    pub parts: Vec<Part>,
    part_of: [u8; PADDED_CELLS],
}

impl View {
    pub fn new(size: Size, tables: impl Iterator<Item = (Placed, Arc<Table>)>) -> View {
        let mut parts = Vec::new();
        let mut part_of = [0; PADDED_CELLS];
        for (placed, table) in tables {
            for tile in members(placed.cells) {
                part_of[tile as usize] = parts.len() as u8;
            }
            let projection = Projection::new(size, placed);
            parts.push(Part {
                homes: placed.cells,
                table,
                projection,
            });
        }
        View { parts, part_of }
    }

    /// The home cells of each part's tiles, which tell it from the board's other views.
    pub fn homes(&self) -> impl Iterator<Item = u32> {
        self.parts.iter().map(|part| part.homes)
    }

    /// For each of `views`, its parts' states in a solvable position.
    pub fn states_of_all(views: &[View], position: &Position) -> Result<Vec<Vec<PartState>>> {
        let parts = views.iter().flat_map(|view| &view.parts);
        let mut states = Part::states(parts, position)?.into_iter();
        let of_view = |view: &View| states.by_ref().take(view.parts.len()).collect();
        Ok(views.iter().map(of_view).collect())
    }

    /// The rank tables that serve every part of `views`, of which there must be some.
    pub fn rank_tables(views: &[View]) -> &'static RankTables {
        let parts = views.iter().flat_map(|view| &view.parts);
        let sizes = parts.fold(0, |sizes, part| sizes | (1 << part.tiles()));
        RankTables::of(views[0].parts[0].table.header().pattern().size(), sizes)
    }

    /// The number of the part that has a `tile`.
    #[inline(always)]
    pub fn part_of(&self, tile: usize) -> usize {
        self.part_of[tile].into()
    }

    /// The largest estimate of any of `views`.
    pub fn best_estimate(views: &[View], position: &Position) -> Result<usize> {
        let states = View::states_of_all(views, position)?;
        let estimates = states.iter().map(|parts| PartState::sum(parts));
        Ok(estimates.fold(0, usize::max))
    }
}

/// One view's sum, and below it each part's distance modulo 4, which is all that a move needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ViewState(u64);

impl ViewState {
    const RESIDUE_BITS: usize = 2;
    const RESIDUE_MASK: u64 = (1 << Self::RESIDUE_BITS) - 1;
    /// Room for a part for each tile of a 5x5.
    const SUM_SHIFT: usize = 24 * Self::RESIDUE_BITS;

    fn new(parts: &[PartState]) -> ViewState {
        let mut state = ViewState::default();
        for (index, part) in parts.iter().enumerate() {
            state = state.changed(index, 0, part.distance);
        }
        state
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        (self.0 >> Self::SUM_SHIFT) as u32
    }

    #[inline(always)]
    fn residue(self, part: usize) -> u16 {
        ((self.0 >> (Self::RESIDUE_BITS * part)) & Self::RESIDUE_MASK) as u16
    }

    /// The state once a part's distance has gone from `old` to `new`. Both may be off by the same
    /// multiple of 4.
    #[inline(always)]
    fn changed(self, part: usize, old: u16, new: u16) -> ViewState {
        let flipped = u64::from(old ^ new) & Self::RESIDUE_MASK;
        let residues = self.0 ^ (flipped << (Self::RESIDUE_BITS * part));
        ViewState(residues.wrapping_add(u64::from(new.wrapping_sub(old)) << Self::SUM_SHIFT))
    }
}

/// The larger of at most two views, for searches that go a node at a time.
pub(crate) struct Views<'a>(pub &'a [View]);

impl Estimator for Views<'_> {
    type State = [ViewState; 2];

    fn start(&self, position: &Position) -> Result<Self::State> {
        let mut states = Self::State::default();
        let views = &self.0[..self.0.len().min(states.len())];
        for (state, parts) in states.iter_mut().zip(View::states_of_all(views, position)?) {
            *state = ViewState::new(&parts);
        }
        Ok(states)
    }

    #[inline(always)]
    fn after(&self, mut states: Self::State, position: &Position, slide: Slide) -> Self::State {
        for (state, view) in states.iter_mut().zip(self.0) {
            let index = view.part_of(slide.tile);
            let Part {
                table, projection, ..
            } = &view.parts[index];
            let stored = table.bit(table.index(projection.entry(position)));
            let old = state.residue(index);
            *state = state.changed(index, old, next_distance(old, stored));
        }
        states
    }

    #[inline(always)]
    fn value([one, other]: Self::State) -> u64 {
        one.sum().max(other.sum()).into()
    }
}
