//! How much of a frame is set.

use bytemuck::NoUninit;

/// How many of a frame's states are no farther than its layer. Only partial frames are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub(super) enum Fill {
    /// Zero, so that a sum over the ranks joins what each knows.
    Empty = 0,
    Partial = 1,
    Full = 2,
}

impl Fill {
    /// The fill of a frame in which `set` of `all` states are set.
    #[inline(always)]
    pub fn of(set: u64, all: u64) -> Fill {
        match set {
            0 => Fill::Empty,
            _ if set == all => Fill::Full,
            _ => Fill::Partial,
        }
    }

    /// The inverse of `fill as u8`.
    pub fn from_number(number: u8) -> Fill {
        Fill::of(number.into(), Fill::Full as u64)
    }
}
