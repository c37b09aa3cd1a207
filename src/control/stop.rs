//! The ways in which a search is cut short.

/// Why a search ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Nodes,
    Time,
    Memory,
    /// Every solution is longer than those that are wanted.
    Length,
    /// Other searches hold the memory that this one needs. It must give up its own, and start
    /// again when its turn comes.
    Crowded,
    /// What the search goes by has changed under it.
    Outdated,
    Cancelled,
}
