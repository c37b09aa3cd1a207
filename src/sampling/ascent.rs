//! Reaches the distance by random walks, each of which is kept unless it ends nearer the goal or
//! too far from it. Boards that many paths lead to are the likelier.

use super::request::DrawRequest;
use crate::{
    error::{Error, ErrorKind, Result},
    puzzle::{Board, Scrambler},
};

// A change to any of these changes the boards of some seeds.

/// A walk may be this much longer than the way that is left, so that it can cross a dip.
const SPARE_MOVES: usize = 8;
/// Nor is it longer than this, which bounds the time of a distance that no board has.
const LONGEST_WALK: usize = 200;
/// An ascent is given up after so many walks in a row that gain nothing.
const MAX_FAILED_WALKS: usize = 300;
/// The draw is given up if this many first ascents all are.
const MAX_FAILED_ASCENTS: usize = 5;

pub(super) fn draw(request: &DrawRequest) -> Result<Vec<Board>> {
    let mut scrambler = Scrambler::new(request.goal, request.seed);
    let mut boards = Vec::new();
    let mut climbs = 0;
    let mut farthest = 0;
    while boards.len() < request.count {
        if boards.is_empty() && climbs == MAX_FAILED_ASCENTS {
            let distance = request.distance;
            let fault = format!(
                "no board was found at distance {distance}: the farthest found is at {farthest}"
            );
            return Err(Error::new(ErrorKind::Limit, fault));
        }
        let (board, length) = ascend(request, &mut scrambler, boards.len())?;
        climbs += 1;
        farthest = farthest.max(length);
        boards.extend((length == request.distance).then_some(board));
    }
    Ok(boards)
}

/// Where an ascent from the goal ends, and that board's optimal length. So many boards are `drawn`
/// already.
fn ascend(
    request: &DrawRequest,
    scrambler: &mut Scrambler,
    drawn: usize,
) -> Result<(Board, usize)> {
    let mut board = request.goal.clone();
    let mut length = 0;
    let mut idle_walks = 0;
    while length < request.distance && idle_walks < MAX_FAILED_WALKS {
        request.report(drawn, Some(length));
        let longest = (request.distance - length).min(LONGEST_WALK) + SPARE_MOVES;
        let next = scrambler.walk_from(board.clone(), 1..=longest);
        idle_walks += 1;
        match request.length_of(&next)? {
            Some(further) if further > length => {
                board = next;
                length = further;
                idle_walks = 0;
            }
            Some(same) if same == length => board = next,
            _ => {}
        }
    }
    Ok((board, length))
}
