//! Additive pattern databases on boards of up to 25 cells.

use super::estimator::Estimator;
use crate::{
    error::Result,
    machine::Kernel,
    pdb::{Entry, Placed, Projection, Table, next_distance},
    puzzle::{Move, Position, Size, Slide},
    rank::{PADDED_CELLS, Step, members},
};
use std::sync::Arc;

/// A table, fitted to some of a board's tiles.
pub(crate) struct Part {
    pub table: Arc<Table>,
    /// The tile's step on the table's own board, by `4 * cell + move` for the blank's move to a
    /// cell of ours.
    pub steps: Box<[Step; Move::ALL.len() * PADDED_CELLS]>,
    projection: Projection,
}

/// What a node carries for a part.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(crate) struct PartState {
    pub cells: u32,
    pub order: u16,
    pub distance: u16,
}

impl Part {
    fn new(size: Size, placed: Placed, table: Arc<Table>) -> Part {
        let projection = Projection::new(size, placed);
        let mut steps = Box::new([Step::NONE; _]);
        for blank in 0..size.cells() {
            for (way, next) in size.neighbours(blank) {
                let from = projection.image(next);
                let step = Step::new(from, projection.image(blank), table.classes.domino(from));
                steps[Move::ALL.len() * next + way as usize] = step;
            }
        }
        Part {
            table,
            steps,
            projection,
        }
    }

    #[inline(always)]
    fn state(&self, position: &Position) -> Result<PartState> {
        let entry @ Entry { cells, order, .. } = self.projection.entry(position);
        let distance = self.table.distance(entry)?.into();
        Ok(PartState {
            cells,
            order,
            distance,
        })
    }
}

/// One partition in one orientation: a partition's mirror image is a second view. The sum of its
/// parts' distances is admissible, since each move is one part's.
pub(crate) struct View {
    pub parts: Vec<Part>,
    /// By tile.
    pub part_of: [u8; PADDED_CELLS],
}

impl View {
    pub fn new(size: Size, tables: impl Iterator<Item = (Placed, Arc<Table>)>) -> View {
        let mut parts = Vec::new();
        let mut part_of = [0; PADDED_CELLS];
        for (placed, table) in tables {
            for tile in members(placed.cells) {
                part_of[tile as usize] = parts.len() as u8;
            }
            parts.push(Part::new(size, placed, table));
        }
        View { parts, part_of }
    }

    /// The parts' states in a solvable position.
    pub fn states(&self, position: &Position) -> Result<Vec<PartState>> {
        Kernel::best().run(
            #[inline(always)]
            || {
                let mut states = Vec::with_capacity(self.parts.len());
                for part in &self.parts {
                    states.push(part.state(position)?);
                }
                Ok(states)
            },
        )
    }

    pub fn value(&self, position: &Position) -> Result<usize> {
        let states = self.states(position)?;
        Ok(states.iter().map(|state| usize::from(state.distance)).sum())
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
        for (state, view) in states.iter_mut().zip(self.0) {
            *state = ViewState::new(&view.states(position)?);
        }
        Ok(states)
    }

    #[inline(always)]
    fn after(&self, mut states: Self::State, position: &Position, slide: Slide) -> Self::State {
        for (state, view) in states.iter_mut().zip(self.0) {
            let index = usize::from(view.part_of[slide.tile]);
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
    fn value([one, other]: Self::State) -> u32 {
        one.sum().max(other.sum())
    }
}
