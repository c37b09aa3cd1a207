//! The end of a large board's solution, as a small board of its own.

use super::free;
use crate::puzzle::{Move, Position, Size};

/// The rows and columns that a blank has been on, counted from where it began.
#[derive(Clone, Copy, Default)]
struct BlankRange {
    row: isize,
    column: isize,
    top: isize,
    bottom: isize,
    left: isize,
    right: isize,
}

impl BlankRange {
    fn after(mut self, way: Move) -> BlankRange {
        match way {
            Move::Up => self.row -= 1,
            Move::Left => self.column -= 1,
            Move::Right => self.column += 1,
            Move::Down => self.row += 1,
        }
        self.top = self.top.min(self.row);
        self.bottom = self.bottom.max(self.row);
        self.left = self.left.min(self.column);
        self.right = self.right.max(self.column);
        self
    }

    /// The rectangle's size. There is none while the blank has kept to one line.
    fn size(self) -> Option<Size> {
        let rows = self.bottom.abs_diff(self.top) + 1;
        let columns = self.right.abs_diff(self.left) + 1;
        Size::new(rows, columns).ok()
    }
}

/// The last moves of a solution, as many as keep the blank in a rectangle that the free beam
/// serves. Nothing outside that moves, so any other solution of the rectangle can take their place.
pub(super) struct Endgame {
    pub length: usize,
    /// The rectangle before those moves.
    pub start: Position,
}

impl Endgame {
    pub fn of(solution: &[Move]) -> Option<Endgame> {
        let backwards = solution.iter().rev().map(|way| way.opposite());
        let mut run_free_beam = BlankRange::default();
        let mut length = 0;
        for way in backwards.clone() {
            let wider = run_free_beam.after(way);
            if wider.size().is_some_and(|size| !free::serves(size)) {
                break;
            }
            run_free_beam = wider;
            length += 1;
        }
        let size = run_free_beam.size()?;
        let home =
            run_free_beam.top.unsigned_abs() * size.columns() + run_free_beam.left.unsigned_abs();
        let mut start = Position::solved(size, home);
        for way in backwards.take(length) {
            start.slide(way);
        }
        Some(Endgame { length, start })
    }
}
