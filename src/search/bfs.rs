//! Breadth-first search from the start, a whole layer at a time.

use super::Found;
use crate::{
    control::Budget,
    distances::sparse::{Expander, Frontier, Packing, with_packing},
    puzzle::{Move, Position},
};

/// Runs on the current rayon pool.
pub(crate) fn search(start: &Position, budget: &Budget) -> Found {
    // The layers grow from a solved position, so name the tiles by their cells at the start.
    let goal = start.reversed();
    with_packing!(goal.size, goal.home, |packing| search_packed(
        packing, goal, budget
    ))
}

fn search_packed<P: Packing>(packing: &P, mut goal: Position, budget: &Budget) -> Found {
    let mut found = Found::default();
    let (mut layers, mut expander) = (
        vec![Frontier::start(packing, goal.home)],
        Expander::new(packing, goal.size),
    );
    let mut moves = Vec::new();
    // A layer that is next to the goal need not be expanded.
    while !goal.is_solved() {
        let layer = &layers[layers.len() - 1];
        found.lower_bound = found.lower_bound.max(layer.depth + 1);
        if let Some(way) = step_into(packing, layer, &mut goal) {
            moves.push(way);
            layers.pop();
            continue;
        }
        found.lower_bound = layer.depth + 2;
        let poll = |children| {
            budget.count(children, 0);
            budget.poll(layer.depth + 2, None)
        };
        match expander.expand(
            layer,
            true,
            budget
                .memory
                .saturating_sub(layers.iter().map(Frontier::bytes).sum()),
            &poll,
        ) {
            Ok(next) => {
                budget.count(0, layer.states);
                layers.push(next);
            }
            Err(stop) => {
                return Found {
                    stop: Some(stop),
                    ..found
                };
            }
        }
    }
    // The goal's parent was expanded too.
    budget.count(moves.len().min(1) as u64, moves.len().min(1) as u64);
    Move::retrace(&mut moves);
    Found {
        solutions: vec![moves],
        ..found
    }
}

/// Moves `position` to a neighbour that is in `layer`, if it has one.
fn step_into<P: Packing>(
    packing: &P,
    layer: &Frontier<P>,
    position: &mut Position,
) -> Option<Move> {
    position
        .size
        .neighbours(position.blank)
        .map(|(way, _)| way)
        .find(|&way| {
            position.slide(way);
            layer.holds(packing, position) || {
                position.slide(way.opposite());
                false
            }
        })
}
