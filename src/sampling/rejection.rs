//! Draws uniformly from all boards, and keeps those that are at the distance.

use super::request::DrawRequest;
use crate::{
    batch::{Order, Schedule, Waiting},
    error::{Detail, ErrorKind, Result},
    puzzle::{Board, Position, Scrambler},
};

/// Rejection sampling is given up if so many boards, or so many that need a search, have none that
/// passes. A change to either changes the boards of some seeds.
const MAX_REJECTED_BOARDS: usize = 10_000_000;
const MAX_REJECTED_SEARCHES: usize = 50_000;

/// A board, if it has passed.
struct Accepted(Option<Board>);

impl Waiting for Accepted {
    fn bytes(&self) -> usize {
        let tiles = self.0.as_ref().map(Board::tiles);
        tiles.map_or(0, size_of_val)
    }
}

/// The result is `None` if such boards are too rare.
pub(super) fn draw(request: &DrawRequest) -> Result<Option<Vec<Board>>> {
    let uniform_boards = || {
        let mut scrambler = Scrambler::new(request.goal, request.seed);
        std::iter::repeat_with(move || scrambler.uniform())
    };
    let first_boards = uniform_boards().take(MAX_REJECTED_BOARDS);
    let mut passed = accept_from(request, first_boards, MAX_REJECTED_SEARCHES, 1)?;
    let Some(first) = passed.pop() else {
        return Ok(None);
    };
    if request.count > 1 {
        // The boards up to the first are drawn again, but not searched again.
        let later_boards = uniform_boards().skip_while(|board| *board != first).skip(1);
        passed = accept_from(request, later_boards, usize::MAX, request.count - 1)?;
    }
    passed.insert(0, first);
    Ok(Some(passed))
}

/// The first `count` of `boards` that pass, as far as so many `searches` find them.
fn accept_from(
    request: &DrawRequest,
    boards: impl Iterator<Item = Board> + Send,
    searches: usize,
    count: usize,
) -> Result<Vec<Board>> {
    let control = request.control.child();
    let request = DrawRequest {
        control: &control,
        ..*request
    };
    let candidates = boards
        .take_while(|_| !control.is_cancelled())
        .filter(|board| may_pass(&request, board));
    let search = |board: Board| {
        let passes = request.length_of(&board)? == Some(request.distance);
        Ok(Accepted(passes.then_some(board)))
    };

    let mut passed = Vec::new();
    let keep = |sifted: Vec<Accepted>| {
        passed.extend(sifted.into_iter().filter_map(|sifted| sifted.0));
        if passed.len() < count {
            return Ok(());
        }
        // That stops the other searches.
        Err(Detail::Cancelled.into())
    };
    let tasks = candidates.take(searches).map(Ok);
    let resources = request.solver.resources();
    let ran = Schedule::new(tasks, keep, Order::Input, resources, &control).run(
        search,
        || Ok(()),
        &|_| {},
    );
    passed.truncate(count);
    match ran.and_then(|()| control.check()) {
        Err(error) if error.kind() != ErrorKind::Cancelled || passed.len() < count => Err(error),
        _ => Ok(passed),
    }
}

/// Every solution has the parity of the Manhattan distance, and none is shorter.
fn may_pass(request: &DrawRequest, board: &Board) -> bool {
    let manhattan = Position::new(board, request.goal).manhattan();
    manhattan <= request.distance && manhattan % 2 == request.distance % 2
}
