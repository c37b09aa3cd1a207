//! IDA* with a table of all the tiles, as the smallest boards have. Its estimate is exact, so the
//! first child that is lower lies on a shortest solution, and there is no turning back.

use super::result::{Iteration, SearchResult};
use crate::{
    control::Budget,
    error::Result,
    heuristic::Part,
    machine::Kernel,
    puzzle::{Move, Position},
};

/// Whether a search of this kind is over before any limit would stop it.
pub(crate) fn fits(whole: &Part, budget: &Budget) -> bool {
    let most_nodes = (whole.table.most_moves() * Move::ALL.len()) as u64;
    budget.nodes_left() > most_nodes && budget.poll(0, None).is_ok()
}

/// One optimal solution. `whole` is the part that has every tile.
pub(crate) fn search(start: &Position, whole: &Part, budget: &Budget) -> Result<SearchResult> {
    let (moves, generated) = Kernel::best().run(
        #[inline(always)]
        || descend(start.clone(), whole),
    )?;
    let length = moves.len();
    budget.count(generated, length as u64);
    let mut found = SearchResult::starting_at(length);
    found.solutions.push(moves);
    if length > 0 {
        let bound = length;
        found.iterations.push(Iteration { bound, generated });
    }
    Ok(found)
}

/// The moves to the goal, and the nodes that were generated.
#[inline(always)]
fn descend(mut position: Position, whole: &Part) -> Result<(Vec<Move>, u64)> {
    let most_moves = whole.table.most_moves();
    let mut moves: Vec<Move> = Vec::with_capacity(most_moves);
    let mut generated = 0;
    let mut state = whole.relative_state(&position);
    while !position.is_solved() {
        let back = moves.last().map(|last| last.opposite());
        let neighbours = position.size.neighbours(position.blank);
        let mut lower = None;
        for (way, cell) in neighbours.filter(|&(way, _)| Some(way) != back) {
            generated += 1;
            let child = whole.after(state, cell, position.blank);
            if child.distance == state.distance.wrapping_sub(1) {
                lower = Some((way, child));
                break;
            }
        }
        let Some((way, child)) = lower.filter(|_| moves.len() < most_moves) else {
            return Err(whole.table.no_way_down());
        };
        position.slide(way);
        moves.push(way);
        state = child;
    }
    Ok((moves, generated))
}
