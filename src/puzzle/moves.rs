//! A single move.

/// The way the **blank** goes. The tile that slides goes the [opposite](Move::opposite) way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
}

impl Move {
    /// The four moves, in the order that searches try them.
    pub const ALL: [Move; 4] = [Move::Up, Move::Left, Move::Right, Move::Down];

    /// The move that undoes this one.
    #[inline]
    #[must_use]
    pub fn opposite(self) -> Move {
        Move::from_bits(3 - self as usize)
    }

    /// `U`, `L`, `R` or `D`.
    pub fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }

    /// `Up`, `Left`, `Right` or `Down`.
    pub fn word(self) -> &'static str {
        ["Up", "Left", "Right", "Down"][self as usize]
    }

    /// The move whose number is in the low two bits.
    #[inline(always)]
    pub(crate) fn from_bits(bits: usize) -> Move {
        Move::ALL[bits & 3]
    }

    /// Turns a path into the one that walks it backwards.
    pub(crate) fn retrace(path: &mut [Move]) {
        path.reverse();
        path.iter_mut().for_each(|step| *step = step.opposite());
    }
}
