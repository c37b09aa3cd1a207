//! Exit codes.

/// Shells report a death by signal as this plus the signal's number.
pub const SIGNAL_BASE: u8 = 128;

/// How a run ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// A file, a table or the system is at fault.
    Fault,
    /// The flags or the input are.
    Input,
    Unsolvable,
    Limit,
    /// An answer is not what its record expected.
    Contradiction,
    /// The signal of this number asked for a stop.
    Signal(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Exit::Done => 0,
            Exit::Fault => 1,
            Exit::Input => 2,
            Exit::Unsolvable => 3,
            Exit::Limit => 4,
            Exit::Contradiction => 5,
            Exit::Signal(number) => SIGNAL_BASE + number,
        }
    }
}

/// How many of a run's boards went wrong, in each way.
#[derive(Default)]
pub struct Mishaps {
    pub contradicted: u64,
    pub invalid: u64,
    pub limited: u64,
}

impl Mishaps {
    /// The gravest decides.
    pub fn exit(&self) -> Exit {
        if self.contradicted > 0 {
            Exit::Contradiction
        } else if self.invalid > 0 {
            Exit::Input
        } else if self.limited > 0 {
            Exit::Limit
        } else {
            Exit::Done
        }
    }
}
