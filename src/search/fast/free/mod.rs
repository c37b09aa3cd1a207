//! A wide beam that locks nothing, for small boards.
//!
//! | File | Has |
//! |---|---|
//! | [`node`], [`scoring`] | a board, and what a move does to its [fitted](super::fitted) score |
//! | [`readings`] | what pattern databases add |
//! | [`beam`], [`ancestry`] | the search |
//! | `fit` | where the weights come from |

mod ancestry;
mod beam;
#[cfg(test)]
mod fit;
mod node;
mod readings;
mod scoring;

pub(super) use readings::RootReadings;

use super::{
    fitted::{Terrain, Weighting},
    ladder::toil,
    lookout::Lookout,
};
use crate::{
    control::Stop,
    machine::Kernel,
    puzzle::{Move, Position, Size},
};
use beam::FreeBeam;
use node::MOST_CELLS;
use readings::Readings;
use scoring::Scoring;

/// Boards of up to this many cells get nodes of half the size.
const FEW_CELLS: usize = MOST_CELLS / 2;
/// On a longer board, the blank strays too far from the tiles that it has left behind to find its
/// way back to them.
const LONGEST_SIDE: usize = 14;
/// At the default effort, the width is this much work over the board's [`toil`]. That takes about
/// half a second.
const USUAL_WORK: usize = 10_000_000;
/// A board of up to this many cells gains next to nothing from more than this width.
const TINY_CELLS: usize = 16;
const TINY_WIDTH: usize = 4_000;

/// Whether the beam is of use on a size.
pub(super) fn serves(size: Size) -> bool {
    size.cells() <= MOST_CELLS && size.longer_side() <= LONGEST_SIDE
}

/// The width at the default effort.
pub(super) fn default_width(size: Size) -> usize {
    match size.cells() {
        ..=TINY_CELLS => TINY_WIDTH,
        _ => USUAL_WORK / toil(size),
    }
}

/// What a beam came to.
pub(super) struct Catch {
    pub moves: Option<Vec<Move>>,
    /// Whether it had room for every node, so that a wider one would do no better.
    pub is_final: bool,
}

/// A board that is ready for beams of any width.
pub(super) struct FreeSearch {
    start: Position,
    scoring: Scoring,
}

impl FreeSearch {
    /// It must be [served](serves).
    pub fn new(start: Position) -> FreeSearch {
        FreeSearch::weighted(start, Weighting::fitted())
    }

    fn weighted(start: Position, weights: &Weighting) -> FreeSearch {
        let Position { size, home, .. } = start;
        FreeSearch {
            scoring: Scoring::new(Terrain { size, home }, weights),
            start,
        }
    }

    /// Looks for a solution that is shorter than one of so many moves.
    pub fn beat(
        &self,
        rival: usize,
        width: usize,
        tables: Option<&RootReadings>,
        lookout: &mut Lookout,
    ) -> Result<Catch, Stop> {
        // All solutions have one parity.
        let longest = rival.saturating_sub(2);
        if self.start.size.cells() <= FEW_CELLS {
            self.run_with::<FEW_CELLS>(width, longest, tables, lookout)
        } else {
            self.run_with::<MOST_CELLS>(width, longest, tables, lookout)
        }
    }

    fn run_with<const CELLS: usize>(
        &self,
        width: usize,
        longest: usize,
        tables: Option<&RootReadings>,
        lookout: &mut Lookout,
    ) -> Result<Catch, Stop> {
        let reading_bytes = tables.map_or(0, RootReadings::node_bytes);
        let node_bytes = FreeBeam::<CELLS>::node_bytes(longest) + reading_bytes;
        let width = lookout.make_room(width, node_bytes)?;
        let readings = tables.map(Readings::new);
        let mut beam = FreeBeam::<CELLS>::new(&self.start, &self.scoring, readings, width, longest);
        let mut moves = None;
        while moves.is_none() && !beam.layer().is_empty() && beam.ancestry.depth() < longest {
            lookout.look(beam.ancestry.depth())?;
            let expanded = beam.layer().len();
            let solved = Kernel::best().run(
                #[inline(always)]
                || beam.step(),
            );
            lookout.count(beam.generated(), expanded);
            moves = solved.map(|node| beam.ancestry.moves_to(beam.ancestry.depth(), node));
        }
        Ok(Catch {
            moves,
            is_final: !beam.has_overflowed,
        })
    }
}
