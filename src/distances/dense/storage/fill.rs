//! How much of a frame is set.

use bytemuck::NoUninit;

/// How many of a frame's states are no farther than its layer. Only partial frames are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub(crate) enum Fill {
    /// Zero, so that a sum over the ranks joins what each knows.
    #[default]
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

    /// The fill of all of `fills`, if that is empty or full.
    pub fn uniform(fills: &[Fill]) -> Option<Fill> {
        let first = *fills.first()?;
        let is_uniform = first != Fill::Partial && fills.iter().all(|&fill| fill == first);
        is_uniform.then_some(first)
    }

    /// The length that an index gives a full frame. An empty frame has the length 0.
    pub const FULL_LENGTH: u32 = u32::MAX;

    /// The fill of a frame that an index gives this length.
    pub fn of_length(bytes: u32) -> Fill {
        Fill::of(bytes.into(), Fill::FULL_LENGTH.into())
    }
}
