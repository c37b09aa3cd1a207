//! The slots of a count in the single-tile metric.
//!
//! Moves alternate between two **colours**: the blank's cells at an even, and at an odd, distance
//! from home. Layer d holds every state of its colour within distance d, which is just the
//! neighbours of layer d - 1. Its slots are the cells of that colour.

use super::vertical::Passage;
use crate::puzzle::Size;

/// The moves that bring the blank to one cell.
pub(super) struct Arrivals {
    pub cell: usize,
    /// The blank's slots before the horizontal moves.
    pub horizontal: Vec<usize>,
    /// Each of one move.
    pub vertical: Vec<Passage>,
}

impl Arrivals {
    fn new(size: Size, cell: usize) -> Arrivals {
        let mut arrivals = Arrivals {
            cell,
            horizontal: Vec::new(),
            vertical: Vec::new(),
        };
        for (way, before) in size.neighbours(cell) {
            let same_colour = |&other: &usize| size.colour(other) == size.colour(before);
            let slot = (0..before).filter(same_colour).count();
            if way.is_vertical() {
                let passage = Passage::new(slot, before, cell, size.columns());
                arrivals.vertical.push(passage);
            } else {
                arrivals.horizontal.push(slot);
            }
        }
        arrivals
    }
}

pub(super) struct Colours([Vec<Arrivals>; 2]);

impl Colours {
    pub fn new(size: Size, home: usize) -> Colours {
        let cells_of_colour = |colour| {
            let cells = (0..size.cells()).filter(|&cell| size.distance(cell, home) % 2 == colour);
            cells.map(|cell| Arrivals::new(size, cell)).collect()
        };
        Colours([0, 1].map(cells_of_colour))
    }

    /// The slots of the colour that has more.
    pub fn most_slots(size: Size) -> usize {
        size.cells().div_ceil(2)
    }

    /// For each slot of a layer.
    #[inline(always)]
    pub fn arrivals(&self, depth: usize) -> &[Arrivals] {
        &self.0[depth % 2]
    }

    /// The vertical moves into a layer.
    pub fn passages(&self, depth: usize) -> impl Iterator<Item = &Passage> {
        let slots = self.arrivals(depth).iter();
        slots.flat_map(|arrivals| &arrivals.vertical)
    }
}
