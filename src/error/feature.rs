//! What the multi-tile metric does without.

use std::fmt;

/// Something that rests on single-tile moves. It prints in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SingleTileFeature {
    /// The algorithm of this name.
    Algorithm(&'static str),
    /// The heuristic of this name, which would overestimate.
    Heuristic(&'static str),
    /// A partition, whose patterns' values would not add up.
    Partition,
    /// A weight on the estimate.
    Weight,
    /// Best first moves, which are told from the others by parity.
    BestMoves,
    /// The forecast of a search.
    Forecast,
    /// Drawing boards at an exact distance.
    ExactDistance,
    /// Exporting a table by the placements of its tiles.
    Export,
}

impl fmt::Display for SingleTileFeature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Algorithm(name) => write!(f, "the algorithm {name}"),
            Self::Heuristic(name) => write!(f, "the heuristic {name}"),
            Self::Partition => f.write_str("a partition"),
            Self::Weight => f.write_str("a weight"),
            Self::BestMoves => f.write_str("best moves"),
            Self::Forecast => f.write_str("a forecast"),
            Self::ExactDistance => f.write_str("scrambles of an exact distance"),
            Self::Export => f.write_str("an export of placements"),
        }
    }
}
