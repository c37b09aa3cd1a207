//! A metric says what counts as one move.

use super::moves::Move;
use crate::{
    choice,
    error::{Detail, Error, Result, SingleTileFeature},
};
use std::str::FromStr;

/// A metric says what counts as one move. A solution is a list of single-tile [`Move`]s in either
/// metric.
///
/// ```
/// use slidetile::{Metric, Move::{Down, Right}};
///
/// let moves = [Right, Right, Down];
/// assert_eq!(Metric::SingleTile.length(&moves), 3);
/// assert_eq!("mtm".parse::<Metric>()?.length(&moves), 2);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[non_exhaustive]
pub enum Metric {
    /// `stm`: one tile slides.
    #[default]
    #[strum(serialize = "stm")]
    SingleTile,
    /// `mtm`: one push slides any number of tiles, in one row or one column.
    #[strum(serialize = "mtm")]
    MultiTile,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Metric] = &[Self::SingleTile, Self::MultiTile];

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Cuts single-tile moves into the runs that count as one move each.
    pub fn split(self, moves: &[Move]) -> impl Iterator<Item = &[Move]> {
        moves.chunk_by(move |one, next| self == Metric::MultiTile && one == next)
    }

    /// The length of some single-tile moves in this metric.
    pub fn length(self, moves: &[Move]) -> usize {
        self.split(moves).count()
    }

    /// An error, unless this is the single-tile metric.
    pub(crate) fn admit(self, subject: SingleTileFeature) -> Result<()> {
        match self {
            Metric::SingleTile => Ok(()),
            Metric::MultiTile => Err(Detail::SingleTileOnly { subject }.into()),
        }
    }

    /// The most tiles that one move slides.
    pub(crate) fn reach(self) -> usize {
        match self {
            Metric::SingleTile => 1,
            Metric::MultiTile => usize::MAX,
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Metric> {
        choice::parse("metric", Metric::ALL, text)
    }
}
