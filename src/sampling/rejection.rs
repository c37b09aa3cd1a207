//! Draws uniformly from all boards, and keeps those that are at the distance.

use super::{
    candidates::{Candidates, DrawCounts},
    request::DrawRequest,
};
use crate::{
    batch::{Order, Schedule, Waiting},
    error::{Detail, Result},
    puzzle::Board,
};
use std::iter;

/// Rejection sampling is given up if no board has passed when either count is reached. A change to
/// either changes the boards of some seeds.
const MAX_REJECTED: DrawCounts = DrawCounts {
    boards: 10_000_000,
    near_boards: 50_000,
};

/// A point in the sequence of uniform boards.
struct Trial {
    drawn_before: DrawCounts,
    /// The board at that point, unless it is ruled out.
    board: Option<Board>,
}

impl Trial {
    fn is_past_limit(&self) -> bool {
        self.drawn_before.boards >= MAX_REJECTED.boards
            || self.drawn_before.near_boards >= MAX_REJECTED.near_boards
    }
}

impl Waiting for Trial {
    fn bytes(&self) -> usize {
        let tiles = self.board.as_ref().map(Board::tiles);
        tiles.map_or(0, size_of_val)
    }
}

/// The result is `None` if such boards are too rare.
pub(super) fn draw(request: &DrawRequest) -> Result<Option<Vec<Board>>> {
    let control = request.control.child();
    let request = DrawRequest {
        control: &control,
        ..*request
    };
    let search = |mut trial: Trial| {
        if let Some(board) = &trial.board
            && request.length_of(board)? != Some(request.distance)
        {
            trial.board = None;
        }
        Ok(trial)
    };
    let mut passed = Vec::new();
    let mut is_over = false;
    let keep = |trials: Vec<Trial>| {
        for trial in trials {
            let gives_up = passed.is_empty() && trial.is_past_limit();
            passed.extend(trial.board.filter(|_| !gives_up));
            is_over = gives_up || passed.len() == request.count;
            if is_over {
                // The error stops the other searches.
                return Err(Detail::Cancelled.into());
            }
        }
        request.report(passed.len(), None);
        Ok(())
    };
    let resources = request.solver.resources();
    let tasks = trials(Candidates::new(&request)?);
    let ran = Schedule::new(tasks, keep, Order::Input, resources, &control).run(
        search,
        || Ok(()),
        &|_| {},
    );
    if !is_over {
        ran?;
    }
    Ok((!passed.is_empty()).then_some(passed))
}

/// A trial for each candidate, without end. A trial without a board follows each group of them, so
/// that the draw can stop even if there are no candidates.
fn trials(mut candidates: Candidates) -> impl Iterator<Item = Result<Trial>> + Send {
    let next_group = move || match candidates.draw_more() {
        Ok(group) => {
            let boards = group.into_iter().map(|candidate| Trial {
                drawn_before: candidate.drawn_before,
                board: Some(candidate.board),
            });
            let end = Trial {
                drawn_before: candidates.drawn(),
                board: None,
            };
            boards.chain([end]).map(Ok).collect()
        }
        Err(error) => vec![Err(error)],
    };
    iter::repeat_with(next_group).flatten()
}
