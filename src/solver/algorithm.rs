//! The searches that a caller can choose.

use crate::{
    choice,
    error::{Error, Result},
};
use std::str::FromStr;

/// The searches on offer.
///
/// ```
/// use slidetile::Algorithm;
///
/// assert_eq!("IDAstar".parse::<Algorithm>()?, Algorithm::IdaStar);
/// assert!("dijkstra".parse::<Algorithm>().is_err());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Optimal up to 16 cells. Above that, a fixed number of nodes of IDA\*, and then
    /// [`Fast`](Self::Fast).
    #[default]
    Auto,
    /// Iterative deepening: optimal, in little memory.
    IdaStar,
    /// Best first: optimal, and keeps every node.
    AStar,
    /// Breadth first: optimal, with no heuristic.
    Bfs,
    /// Plain reduction, and then ever wider beams: a short solution of any board, not proven
    /// shortest. At a limit it gives the best so far.
    Fast,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Algorithm] = &[
        Self::Auto,
        Self::IdaStar,
        Self::AStar,
        Self::Bfs,
        Self::Fast,
    ];

    /// Up to this many cells, IDA\* is quick on every board, and [`Auto`](Self::Auto) is optimal.
    pub const AUTO_OPTIMAL_CELLS: usize = 16;

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Algorithm> {
        choice::parse("algorithm", Algorithm::ALL, text)
    }
}
