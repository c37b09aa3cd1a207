//! A vertical move, as a rotation of the order.

/// A vertical move of one tile, seen from the state that it makes.
#[derive(Clone, Copy)]
pub(super) struct Vertical {
    /// Undoing the move takes the tile at this place...
    pub from: usize,
    /// ...to this one.
    pub to: usize,
}

impl Vertical {
    /// The move that takes the blank from the cell `before` to `cell`.
    pub fn new(before: usize, cell: usize) -> Vertical {
        // A tile's place is its cell, less one if the blank comes before it.
        Vertical {
            from: before - usize::from(cell < before),
            to: cell - usize::from(before < cell),
        }
    }

    pub fn first_place(self) -> usize {
        self.from.min(self.to)
    }

    pub fn end_place(self) -> usize {
        self.from.max(self.to) + 1
    }
}

/// The blank's way along a column, from a slot of the layer before.
pub(super) struct Passage {
    pub slot: usize,
    /// From the top down, whichever way the blank goes. No two share a place, so they can be made
    /// in any order.
    pub moves: Vec<Vertical>,
}

impl Passage {
    /// From the cell `start` to `end`, on a board of so many `columns`.
    pub fn new(slot: usize, start: usize, end: usize, columns: usize) -> Passage {
        let between = |upper| {
            let lower = upper + columns;
            if start < end {
                Vertical::new(upper, lower)
            } else {
                Vertical::new(lower, upper)
            }
        };
        let uppers = (start.min(end)..start.max(end)).step_by(columns);
        Passage {
            slot,
            moves: uppers.map(between).collect(),
        }
    }

    /// Whether it changes any of the first so many `places`.
    #[inline(always)]
    pub fn starts_within(&self, places: usize) -> bool {
        let first = self.moves.first();
        first.is_some_and(|first| first.first_place() < places)
    }
}
