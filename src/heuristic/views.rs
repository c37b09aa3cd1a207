//! Additive pattern databases on boards of up to 25 cells.

use super::{Estimator, Slide};
use crate::{
    error::Result,
    machine::Kernel,
    pdb::{Entry, Placed, Table},
    puzzle::{Position, Size},
    rank::{MAX_TILES, Step, members},
};
use std::sync::Arc;

/// A table, fitted to some of a board's tiles.
pub(crate) struct Part {
    pub table: Arc<Table>,
    /// Where each cell of the board is on the table's own board.
    cell: [u8; 32],
    /// The tile's step on that board, by `4 * cell + move` for the blank's move to a cell of ours.
    pub steps: Box<[Step; 128]>,
    /// The tiles, in the table's order.
    tiles: Vec<u8>,
}

/// What a node carries for a part.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(crate) struct PartState {
    pub cells: u32,
    pub order: u16,
    pub distance: u16,
}

/// One partition in one orientation: a partition's mirror image is a second view. The sum of its parts' distances is
/// admissible, since each move is one part's.
pub(crate) struct View {
    pub parts: Vec<Part>,
    /// Each tile's part.
    pub part_of: [u8; 32],
}

impl Part {
    #[inline(always)]
    fn entry(&self, position: &Position) -> Entry {
        let cell_of = |&tile: &u8| self.cell[usize::from(position.cells[usize::from(tile)])];
        let (cells, mut order) = (
            self.tiles
                .iter()
                .map(|tile| 1 << cell_of(tile))
                .sum::<u32>(),
            [0; MAX_TILES],
        );
        for (index, tile) in self.tiles.iter().enumerate() {
            order[(cells & ((1 << cell_of(tile)) - 1)).count_ones() as usize] = index as u8;
        }
        Entry {
            cells,
            blank: self.cell[position.blank].into(),
            order: self.table.orders.rank(&order[..self.tiles.len()]),
        }
    }
}

impl View {
    pub fn new(size: Size, parts: impl Iterator<Item = (Placed, Arc<Table>)>) -> View {
        let mut view = View {
            parts: Vec::new(),
            part_of: [0; 32],
        };
        for (placed, table) in parts {
            let cell: [u8; 32] =
                std::array::from_fn(|cell| placed.symmetry.cell(size, cell % size.cells()) as u8);
            let mut tiles: Vec<u8> = members(placed.cells).map(|tile| tile as u8).collect();
            tiles.sort_unstable_by_key(|&tile| cell[usize::from(tile)]);
            tiles
                .iter()
                .for_each(|&tile| view.part_of[usize::from(tile)] = view.parts.len() as u8);
            let mut steps = Box::new([Step::NONE; 128]);
            for (blank, (way, next)) in (0..size.cells())
                .flat_map(|blank| size.neighbours(blank).map(move |next| (blank, next)))
            {
                let (from, to) = (cell[next].into(), cell[blank].into());
                steps[4 * next + way as usize] = Step::new(from, to, table.classes.domino(from));
            }
            view.parts.push(Part {
                table,
                cell,
                steps,
                tiles,
            });
        }
        view
    }

    /// The parts' states in a solvable position.
    pub fn states(&self, position: &Position) -> Result<Vec<PartState>> {
        Kernel::best().run(
            #[inline(always)]
            || {
                let mut states = Vec::with_capacity(self.parts.len());
                for part in &self.parts {
                    let entry = part.entry(position);
                    states.push(PartState {
                        cells: entry.cells,
                        order: entry.order,
                        distance: part.table.distance(entry)?.into(),
                    });
                }
                Ok(states)
            },
        )
    }

    pub fn value(&self, position: &Position) -> Result<u32> {
        Ok(self
            .states(position)?
            .iter()
            .map(|state| u32::from(state.distance))
            .sum())
    }
}

/// The larger of at most two views, for searches that go a node at a time.
pub(crate) struct Views<'a>(pub &'a [View]);

impl Estimator for Views<'_> {
    /// For each view: the sum in the top 16 bits, and two bits for each part's distance modulo 4.
    type State = [u64; 2];

    fn start(&self, position: &Position) -> Result<[u64; 2]> {
        let mut state = [0; 2];
        for (packed, view) in state.iter_mut().zip(self.0) {
            let distances = view
                .states(position)?
                .into_iter()
                .map(|part| u64::from(part.distance));
            *packed = distances
                .enumerate()
                .map(|(part, distance)| distance << 48 | (distance % 4) << (2 * part))
                .sum();
        }
        Ok(state)
    }

    #[inline(always)]
    fn after(&self, mut state: [u64; 2], position: &Position, slide: Slide) -> [u64; 2] {
        for (packed, view) in state.iter_mut().zip(self.0) {
            let index = view.part_of[slide.tile];
            let (part, residue) = (&view.parts[usize::from(index)], *packed >> (2 * index) & 3);
            let rose = u64::from(part.table.bit(part.table.index(part.entry(position))))
                == (residue + 1) >> 1 & 1;
            let change = if rose { 1 } else { u64::MAX };
            *packed = (*packed ^ (residue ^ residue.wrapping_add(change) & 3) << (2 * index))
                .wrapping_add(change << 48);
        }
        state
    }

    #[inline(always)]
    fn value(state: [u64; 2]) -> u32 {
        (state[0].max(state[1]) >> 48) as u32
    }
}
