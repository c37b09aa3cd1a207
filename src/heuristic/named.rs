//! The heuristics that a caller can choose.

use crate::{
    choice,
    error::{Error, Result},
};
use std::str::FromStr;

/// The estimates on offer, from weakest to strongest. All of ours are admissible.
///
/// ```
/// use slidetile::Heuristic;
///
/// assert_eq!("linear-conflict".parse::<Heuristic>()?, Heuristic::LinearConflict);
/// assert_eq!(Heuristic::Pdb.to_string(), "pdb");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Heuristic {
    /// The tiles that are not at home.
    Misplaced,
    /// The rows and columns between each tile and its home.
    Manhattan,
    /// Manhattan distance, and two moves for each tile that must leave its line to let others pass.
    LinearConflict,
    /// Additive pattern databases: the exact moves of disjoint groups of tiles.
    Pdb,
    /// Stands for a [`CustomHeuristic`](crate::CustomHeuristic) in outcomes. It is not among
    /// [`ALL`](Self::ALL), and cannot be asked for by this name.
    Custom,
}

impl Heuristic {
    /// Every heuristic of ours.
    pub const ALL: &[Heuristic] = &[
        Self::Misplaced,
        Self::Manhattan,
        Self::LinearConflict,
        Self::Pdb,
    ];

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Heuristic> {
        choice::parse("heuristic", Heuristic::ALL, text)
    }
}
