//! A narrow beam for boards of any size.
//!
//! It first brings every tile near home, then locks rows and columns in turn. Nothing guarantees
//! that a beam gets anywhere, so wherever it stalls, plain reduction places the next tile.

mod beam;
mod potential;
mod score;
mod stage_estimate;
mod tuning;
pub(super) use tuning::{Attempts, default_width};

use super::{budget_poller::BudgetPoller, reduce, work_board::WorkBoard};
use crate::{control::Stop, machine::Kernel};
use beam::{Beam, Phase};
use stage_estimate::StageEstimator;
use tuning::Tuning;

/// Solves the working board as far as a beam can. If it is stopped, the working board has the moves
/// so far.
pub(super) fn advance(
    board: &mut WorkBoard,
    width: usize,
    poller: &mut BudgetPoller,
) -> Result<(), Stop> {
    let tuning = Tuning::new(board.size);
    let width = poller.reserve(width, Beam::NODE_BYTES)?;
    let guide = StageEstimator::new(board);
    let mut run = |board: &mut WorkBoard, phase: Phase| {
        let mut beam = Beam::new(board, &tuning, &guide, phase, width);
        Kernel::best().run(
            #[inline(always)]
            || beam.run(poller),
        )
    };
    let manhattan = (tuning.approach.until_distance * board.size.cells() as f64) as usize;
    let moves = (tuning.approach.most_moves * board.manhattan() as f64) as usize;
    run(board, Phase::Approach { manhattan, moves })?;
    let mut finished = 0;
    loop {
        run(board, Phase::Lock { finished })?;
        finished = board.progress(finished, board.stages.len());
        if finished >= board.guided_stages() {
            return Ok(());
        }
        reduce::place(board, finished);
        finished += 1;
    }
}
