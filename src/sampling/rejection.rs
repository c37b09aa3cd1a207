//! Draws uniformly from all boards, and keeps those that are at the distance.

use super::request::DrawRequest;
use crate::{
    batch::{Order, Schedule, Waiting},
    control::Event,
    error::{Detail, ErrorKind, Result},
    heuristic::{Estimator, LinearConflict},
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
    let first = accept_from(request, None, 1)?.pop();
    let Some(first) = first else {
        return Ok(None);
    };
    let mut boards = Vec::new();
    if request.count > 1 {
        boards = accept_from(request, Some(&first), request.count - 1)?;
    }
    boards.insert(0, first);
    Ok(Some(boards))
}

/// The next `count` boards at the distance that come `after` one. The search for the very first
/// board may give up, and give none.
fn accept_from(request: &DrawRequest, after: Option<&Board>, count: usize) -> Result<Vec<Board>> {
    let control = request.control.child();
    let request = DrawRequest {
        control: &control,
        ..*request
    };
    let (most_boards, searches) = match after {
        None => (MAX_REJECTED_BOARDS, MAX_REJECTED_SEARCHES),
        Some(_) => (usize::MAX, usize::MAX),
    };
    let mut candidates = candidates(&request, most_boards);
    if let Some(after) = after {
        // The boards up to there are drawn again, but not searched again.
        candidates.find(|board| board == after);
    }
    let search = |board: Board| {
        let passes = request.length_of(&board)? == Some(request.distance);
        Ok(Accepted(passes.then_some(board)))
    };

    let mut passed = Vec::new();
    let keep = |sifted: Vec<Accepted>| {
        passed.extend(sifted.into_iter().filter_map(|sifted| sifted.0));
        if passed.len() < count {
            control.send(Event::Draw {
                boards: passed.len() + usize::from(after.is_some()),
                walked: None,
            });
            return Ok(());
        }
        // That stops the other searches.
        Err(Detail::Cancelled.into())
    };
    // Handing a board to a thread takes longer than ruling it out like this.
    let conflicts = LinearConflict::new(request.goal.size());
    let is_near_enough = |board: &Board| {
        let estimate = conflicts.estimate(&Position::new(board, request.goal));
        estimate.is_ok_and(|moves| moves <= request.distance)
    };
    let tasks = candidates.take(searches).filter(is_near_enough).map(Ok);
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

/// The boards that may be at the distance, among so many uniform ones. Every solution has the parity
/// of the Manhattan distance, and none is shorter. At a low distance nearly all boards fail that
/// test, so it is made before they are built.
fn candidates(request: &DrawRequest, boards: usize) -> impl Iterator<Item = Board> + Send {
    let size = request.goal.size();
    let blank_home = request.goal.blank().index();
    let coordinates: Vec<(usize, usize)> =
        (0..size.cells()).map(|cell| size.locate(cell)).collect();
    let mut scrambler = Scrambler::new(request.goal, request.seed);
    let mut homes = vec![0; size.cells()];
    let draw = move |_| {
        scrambler.shuffle(&mut homes);
        let steps = |(&home, &(row, column)): (&u16, &(usize, usize))| {
            let home = usize::from(home);
            let (home_row, home_column) = coordinates[home];
            let steps = row.abs_diff(home_row) + column.abs_diff(home_column);
            steps * usize::from(home != blank_home)
        };
        let manhattan: usize = homes.iter().zip(&coordinates).map(steps).sum();
        let may_pass = manhattan <= request.distance && manhattan % 2 == request.distance % 2;
        may_pass.then(|| scrambler.board_of(&homes))
    };
    (0..boards)
        .take_while(|_| !request.control.is_cancelled())
        .filter_map(draw)
}
