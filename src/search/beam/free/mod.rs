//! A wide beam that locks nothing, for small boards.
//!
//! | Module | Job |
//! |---|---|
//! | [`scoring`] | a node, and how a move changes its [score](super::score) |
//! | [`table_estimates`] | adding the pattern databases' estimates |
//! | [`beam`], [`ancestry`] | the search |
//! | `fit` | fitting the score's weights |

mod ancestry;
mod beam;
#[cfg(any(test, feature = "fit-weights"))]
pub(super) mod fit;
mod scoring;
mod table_estimates;

pub(super) use table_estimates::RootEstimates;

use super::{
    budget_poller::BudgetPoller,
    score::{GoalLayout, PairTables, TermWeights},
    width_schedule::relative_length,
};
use crate::{
    control::Stop,
    machine::Kernel,
    puzzle::{Move, Position, Size},
};
use beam::FreeBeam;
use scoring::{MAX_CELLS, Scoring};
use table_estimates::TableEstimates;

/// Boards of up to this many cells get nodes of half the size.
const FEW_CELLS: usize = MAX_CELLS / 2;
/// On a longer board, the blank strays too far from the tiles that it has left behind to find its
/// way back to them.
const LONGEST_SIDE: usize = 14;
/// At the default effort, the width is this much work over the board's [`relative_length`]. That
/// takes about half a second.
const USUAL_WORK: usize = 10_000_000;
/// A board of up to this many cells gains next to nothing from more than this width.
const TINY_CELLS: usize = 16;
const TINY_WIDTH: usize = 4_000;

/// Whether the beam is of use on a size.
pub(super) fn serves(size: Size) -> bool {
    size.cells() <= MAX_CELLS && size.longer_side() <= LONGEST_SIDE
}

/// The width at the default effort.
pub(super) fn default_width(size: Size) -> usize {
    match size.cells() {
        ..=TINY_CELLS => TINY_WIDTH,
        _ => USUAL_WORK / relative_length(size),
    }
}

/// The result of a free beam.
pub(super) struct BeamResult {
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
    /// The board must be [served](serves).
    pub fn new(start: Position) -> FreeSearch {
        let pairs = PairTables::fitted(start.size);
        FreeSearch::weighted(start, TermWeights::fitted(), pairs)
    }

    fn weighted(start: Position, weights: &TermWeights, pairs: PairTables) -> FreeSearch {
        let Position { size, home, .. } = start;
        FreeSearch {
            scoring: Scoring::new(GoalLayout { size, home }, weights, pairs),
            start,
        }
    }

    /// Looks for a solution that is shorter than one of so many moves.
    pub fn find_shorter(
        &self,
        best_length: usize,
        width: usize,
        tables: Option<&RootEstimates>,
        poller: &mut BudgetPoller,
    ) -> Result<BeamResult, Stop> {
        // All solutions have one parity.
        let longest = best_length.saturating_sub(2);
        if self.start.size.cells() <= FEW_CELLS {
            self.run_with::<FEW_CELLS>(width, longest, tables, poller)
        } else {
            self.run_with::<MAX_CELLS>(width, longest, tables, poller)
        }
    }

    fn run_with<const CELLS: usize>(
        &self,
        width: usize,
        longest: usize,
        tables: Option<&RootEstimates>,
        poller: &mut BudgetPoller,
    ) -> Result<BeamResult, Stop> {
        let estimate_bytes = tables.map_or(0, RootEstimates::node_bytes);
        let node_bytes = FreeBeam::<CELLS>::node_bytes(longest) + estimate_bytes;
        let width = poller.reserve(width, node_bytes)?;
        let estimates = tables.map(TableEstimates::new);
        let mut beam =
            FreeBeam::<CELLS>::new(&self.start, &self.scoring, estimates, width, longest);
        let mut moves = None;
        while moves.is_none() && !beam.layer().is_empty() && beam.ancestry.depth() < longest {
            poller.poll(beam.ancestry.depth())?;
            let expanded = beam.layer().len();
            let solved = Kernel::best().run(
                #[inline(always)]
                || beam.step(),
            );
            poller.count(beam.generated(), expanded);
            moves = solved.map(|node| beam.ancestry.moves_to(beam.ancestry.depth(), node));
        }
        Ok(BeamResult {
            moves,
            is_final: !beam.has_overflowed,
        })
    }
}
