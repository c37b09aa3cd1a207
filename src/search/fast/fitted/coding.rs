//! A tile's drift in a byte.

use super::terms::Drift;
use crate::puzzle::Size;

pub(in super::super) type Code = u8;
pub(in super::super) const CODES: usize = 1 << Code::BITS;
/// For the blank, and for the outside of the board. All its bits are set.
pub(in super::super) const NO_DRIFT: Code = Code::MAX;

/// Numbers the drifts up to a farthest one, row by row. So a move adds a constant to a tile's code.
#[derive(Clone, Copy)]
pub(in super::super) struct Coding {
    farthest: Drift,
}

impl Coding {
    /// For every drift that a size has. It has fewer than four for each cell.
    pub fn of(size: Size) -> Coding {
        Coding {
            farthest: Drift::of(size, 0, size.cells() - 1),
        }
    }

    pub const fn within(reach: i8) -> Coding {
        Coding {
            farthest: Drift(reach, reach),
        }
    }

    pub fn code(self, Drift(right, down): Drift) -> Code {
        let Drift(most_right, most_down) = self.farthest;
        let row = (most_down + down) as Code;
        let column = (most_right + right) as Code;
        row * (2 * most_right as Code + 1) + column
    }

    /// Every drift, in the order of its code.
    pub fn drifts(self) -> impl Iterator<Item = Drift> {
        let Drift(most_right, most_down) = self.farthest;
        let row = move |down| (-most_right..=most_right).map(move |right| Drift(right, down));
        (-most_down..=most_down).flat_map(row)
    }
}
