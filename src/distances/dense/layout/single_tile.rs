//! The slots of a count in the single-tile metric.
//!
//! Moves alternate between two colours: the blank's cells at an even, and at an odd, distance from
//! home. Layer d holds every state of its colour within distance d, which is just the neighbours of
//! layer d - 1. Its slots are the cells of that colour.
//!
//! The blank of a partial goal may end on both colours. Then layer d holds every state within
//! distance d, which is layer d - 1 and its neighbours, and its slots are all the cells.

use crate::puzzle::Size;

/// A vertical move of one tile, seen from the state that it makes.
#[derive(Clone, Copy)]
pub(crate) struct VerticalMove {
    /// Undoing the move takes the tile at this place...
    pub from: usize,
    /// ...to this one.
    pub to: usize,
}

impl VerticalMove {
    /// The move that takes the blank from the cell `before` to `cell`.
    pub fn new(before: usize, cell: usize) -> VerticalMove {
        // A tile's place is its cell, less one if the blank comes before it.
        VerticalMove {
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

/// The blank's path along a column, from a slot of the layer before.
pub(crate) struct VerticalPath {
    pub slot: usize,
    /// The moves from the top down, whichever way the blank goes. No two share a place, so they can
    /// be made in any order.
    pub moves: Vec<VerticalMove>,
}

impl VerticalPath {
    /// The path from the cell `start` to `end`, on a board of so many `columns`.
    pub fn new(slot: usize, start: usize, end: usize, columns: usize) -> VerticalPath {
        let between = |upper| {
            let lower = upper + columns;
            if start < end {
                VerticalMove::new(upper, lower)
            } else {
                VerticalMove::new(lower, upper)
            }
        };
        let uppers = (start.min(end)..start.max(end)).step_by(columns);
        VerticalPath {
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

/// The moves that bring the blank to one cell.
pub(crate) struct IncomingMoves {
    pub cell: usize,
    /// The blank's slots before the horizontal moves. Staying where it is may count as one.
    pub horizontal: Vec<usize>,
    /// The vertical moves, each as a path of one move.
    pub vertical: Vec<VerticalPath>,
}

impl IncomingMoves {
    fn new(size: Size, cell: usize, slot_of: impl Fn(usize) -> usize) -> IncomingMoves {
        let mut incoming_moves = IncomingMoves {
            cell,
            horizontal: Vec::new(),
            vertical: Vec::new(),
        };
        for (way, before) in size.neighbours(cell) {
            let slot = slot_of(before);
            if way.is_vertical() {
                let path = VerticalPath::new(slot, before, cell, size.columns());
                incoming_moves.vertical.push(path);
            } else {
                incoming_moves.horizontal.push(slot);
            }
        }
        incoming_moves
    }
}

/// The slots of the layers in turn: of two that alternate, or of one that repeats.
pub(crate) struct Colours(Vec<Vec<IncomingMoves>>);

impl Colours {
    pub fn new(size: Size, home: usize) -> Colours {
        let slot_of = |cell: usize| {
            let same_colour = |&other: &usize| size.colour(other) == size.colour(cell);
            (0..cell).filter(same_colour).count()
        };
        let cells_of_colour = |colour| {
            let cells = (0..size.cells()).filter(|&cell| size.distance(cell, home) % 2 == colour);
            cells
                .map(|cell| IncomingMoves::new(size, cell, slot_of))
                .collect()
        };
        Colours([0, 1].map(cells_of_colour).into())
    }

    /// The slots of layers that have both colours.
    pub fn together(size: Size) -> Colours {
        let with_staying = |cell| {
            let mut incoming_moves = IncomingMoves::new(size, cell, |cell| cell);
            incoming_moves.horizontal.insert(0, cell);
            incoming_moves
        };
        Colours(vec![(0..size.cells()).map(with_staying).collect()])
    }

    /// The number of layers after which the slots repeat.
    pub fn period(&self) -> usize {
        self.0.len()
    }

    /// The slots of the colour that has more.
    pub fn most_slots(size: Size) -> usize {
        size.cells().div_ceil(2)
    }

    /// The moves into each slot of a layer.
    #[inline(always)]
    pub fn incoming_moves(&self, depth: usize) -> &[IncomingMoves] {
        &self.0[depth & (self.0.len() - 1)]
    }

    /// The vertical moves into a layer.
    pub fn paths(&self, depth: usize) -> impl Iterator<Item = &VerticalPath> {
        let slots = self.incoming_moves(depth).iter();
        slots.flat_map(|incoming_moves| &incoming_moves.vertical)
    }
}
