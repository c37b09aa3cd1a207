//! Breadth-first search from the start, a whole layer at a time.

use super::result::SearchResult;
use crate::{
    control::{Budget, Reservation, Stop},
    frontier::{Expander, ExpansionObserver, Frontier, Keep, Packing, WithPacking, with_packing},
    puzzle::{Metric, Move, Position},
};

/// Runs on the current rayon pool.
pub(crate) fn search(start: &Position, budget: &Budget) -> SearchResult {
    // The layers grow from a solved position, so name the tiles by their cells at the start.
    let goal = start.reversed();
    with_packing(goal.size, goal.home, Bfs { goal, budget })
}

struct Bfs<'a> {
    goal: Position,
    budget: &'a Budget<'a>,
}

impl WithPacking for Bfs<'_> {
    type Output = SearchResult;

    fn run<P: Packing>(self, packing: &P) -> SearchResult {
        let Bfs { mut goal, budget } = self;
        if goal.is_solved() {
            return SearchResult::solved(Vec::new());
        }
        let mut observer = BudgetObserver {
            budget,
            reservation: budget.reserve(),
            layer_bytes: 0,
            bound: 0,
        };
        let mut expander = Expander::new(packing, goal.size, Metric::SingleTile);
        let mut layers = Vec::new();
        let mut layer = Frontier::start(packing, goal.home);
        // A layer that is next to the goal need not be expanded.
        let last_move = loop {
            if let Some(way) = step_into(packing, &layer, &mut goal) {
                break way;
            }
            // The goal is not in the next layer either.
            observer.bound = layer.depth + 2;
            observer.layer_bytes += layer.bytes();
            let next = match expander.expand(&layer, Keep::States, &mut observer) {
                Ok(next) => next,
                Err(stop) => return SearchResult::stopped(stop, observer.bound),
            };
            budget.count(0, layer.states);
            layers.push(std::mem::replace(&mut layer, next));
        };
        // The goal counts as generated, and its parent as expanded.
        budget.count(1, 1);

        let mut moves = vec![last_move];
        for layer in layers.iter().rev() {
            let way = step_into(packing, layer, &mut goal);
            moves.push(way.expect("a state has a parent in the layer before"));
        }
        Move::retrace(&mut moves);
        SearchResult::solved(moves)
    }
}

/// Limits an expansion to the search's budget.
struct BudgetObserver<'a> {
    budget: &'a Budget<'a>,
    reservation: Reservation<'a>,
    /// The memory of the layers so far.
    layer_bytes: u64,
    /// No solution is shorter.
    bound: usize,
}

impl ExpansionObserver for BudgetObserver<'_> {
    fn generated(&mut self, children: u64) -> Result<(), Stop> {
        self.budget.count(children, 0);
        self.budget.poll(self.bound, None)
    }

    fn reserve(&mut self, bytes: u64) -> Result<(), Stop> {
        self.reservation.resize(self.layer_bytes + bytes)
    }
}

/// Moves `position` to a neighbour that is in `layer`, if it has one.
fn step_into<P: Packing>(
    packing: &P,
    layer: &Frontier<P>,
    position: &mut Position,
) -> Option<Move> {
    for (way, _) in position.size.neighbours(position.blank) {
        position.slide(way);
        if layer.holds(packing, position) {
            return Some(way);
        }
        position.slide(way.opposite());
    }
    None
}
