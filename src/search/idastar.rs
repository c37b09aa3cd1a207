//! Textbook IDA* (Korf, 1985): a node at a time, with any heuristic, on any board.

use super::{
    found::{Found, Iteration, solution_bytes},
    meter::Meter,
    pruner::{Pruner, Pruning},
    weight::Weight,
};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::Estimator,
    puzzle::{Move, Position},
    rank::MAX_CELLS,
};

/// The nodes between two looks at the limits.
const POLL_NODES: u64 = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub pruning: Pruning,
    pub weight: Weight,
    /// Whether to list every optimal solution.
    pub all: bool,
    /// Gives up after this many nodes, whatever the budget allows.
    pub patience: Option<u64>,
}

/// A node on the current path.
struct Visit<S> {
    estimate: S,
    /// The first `count` are the moves not yet tried, last first, each with the pruner's state
    /// after it.
    untried: [(Move, u32); Move::ALL.len()],
    count: usize,
}

impl<S> Visit<S> {
    #[inline(always)]
    fn add(&mut self, way: Move, state: u32) {
        self.untried[self.count] = (way, state);
        self.count += 1;
    }

    #[inline(always)]
    fn take(&mut self) -> Option<(Move, u32)> {
        self.count = self.count.checked_sub(1)?;
        Some(self.untried[self.count])
    }
}

struct IdaStar<'a, E: Estimator> {
    start: &'a Position,
    start_estimate: E::State,
    estimator: &'a E,
    /// Without one, only the move back is left out.
    pruner: Option<&'static Pruner>,
    settings: Settings,
    budget: &'a Budget<'a>,
}

pub(crate) fn search<E: Estimator>(
    start: &Position,
    estimator: &E,
    settings: Settings,
    budget: &Budget,
) -> Result<Found> {
    let has_pruner = start.size.cells() <= MAX_CELLS;
    let search = IdaStar {
        start,
        start_estimate: estimator.start(start)?,
        estimator,
        pruner: has_pruner.then(|| Pruner::shallow(start.size, settings.pruning)),
        settings,
        budget,
    };
    Ok(search.deepen())
}

impl<E: Estimator> IdaStar<'_, E> {
    /// Raises the limit on a path's cost until a solution is inside it.
    fn deepen(&self) -> Found {
        let weight = self.settings.weight;
        let estimate = E::value(self.start_estimate);
        let mut found = Found::starting_at(estimate as usize);
        if estimate == 0 {
            found.solutions.push(Vec::new());
        }
        let mut limit = weight.cost(0, estimate);
        while !found.is_over() {
            found.lower_bound = self.possible_length(weight.length_bound(limit));
            if weight == Weight::ONE {
                limit = weight.cost(found.lower_bound as u32, 0);
            }
            let bound = Weight::ONE.length_bound(limit);
            let before = self.budget.generated();
            match self.iterate(limit, &mut found) {
                Ok(next) => limit = next,
                Err(stop) => found.stop = Some(stop),
            }
            let generated = self.budget.generated() - before;
            found.iterations.push(Iteration { bound, generated });
        }
        found
    }

    /// The least length from `bound` up that has the parity of every solution.
    fn possible_length(&self, bound: usize) -> usize {
        bound + (bound + self.start.blank_steps()) % 2
    }

    /// Lists the moves from `position`. `state` is the pruner's, and `last` the move that led here.
    #[inline(always)]
    fn visit(
        &self,
        position: &Position,
        estimate: E::State,
        state: u32,
        last: Option<Move>,
    ) -> Visit<E::State> {
        let mut visit = Visit {
            estimate,
            untried: [(Move::Up, 0); _],
            count: 0,
        };
        if let Some(pruner) = self.pruner {
            for branch in pruner.fork(state).branches() {
                visit.add(branch.way(), branch.state());
            }
        } else {
            for (way, _) in position.size.neighbours(position.blank) {
                if Some(way.opposite()) != last {
                    visit.add(way, state);
                }
            }
        }
        visit.untried[..visit.count].reverse();
        visit
    }

    /// Looks at the limits, and returns the nodes that may be generated before the next look.
    fn poll(&self, bound: usize, forecast: Option<u64>) -> Result<u64, Stop> {
        self.budget.poll(bound, forecast)?;
        let allowed = POLL_NODES.min(self.budget.nodes_left());
        let Some(patience) = self.settings.patience else {
            return Ok(allowed);
        };
        match patience.saturating_sub(self.budget.generated()) {
            0 => Err(Stop::Nodes),
            left => Ok(allowed.min(left)),
        }
    }

    /// Searches every path that costs at most `limit`, and returns the least cost that was over it.
    fn iterate(&self, limit: u64, found: &mut Found) -> Result<u64, Stop> {
        let forecast = found.forecast(self.budget.generated());
        let mut position = self.start.clone();
        let first_state = Pruner::start_state(position.blank);
        let mut visits = vec![self.visit(&position, self.start_estimate, first_state, None)];
        let mut path: Vec<Move> = Vec::new();
        let mut next_limit = u64::MAX;
        let mut lease = self.budget.lease();
        let mut meter = Meter::new(self.budget);
        meter.expanded += 1;
        let mut allowed = 0;
        while let Some(visit) = visits.last_mut() {
            let Some((way, state)) = visit.take() else {
                visits.pop();
                if let Some(way) = path.pop() {
                    position.slide(way.opposite());
                }
                continue;
            };
            if meter.generated == allowed {
                meter.hand_in();
                allowed = self.poll(found.lower_bound, forecast)?;
            }
            let slide = position.slide(way);
            meter.generated += 1;
            let estimate = self.estimator.after(visit.estimate, &position, slide);
            let moves_left = E::value(estimate);
            let cost = self.settings.weight.cost(path.len() as u32 + 1, moves_left);
            if cost > limit {
                next_limit = next_limit.min(cost);
            } else if moves_left > 0 {
                path.push(way);
                visits.push(self.visit(&position, estimate, state, Some(way)));
                meter.expanded += 1;
                continue;
            } else {
                found.solutions.push([&path[..], &[way]].concat());
                if !self.settings.all {
                    break;
                }
                lease.resize(solution_bytes(found.solutions.len(), path.len()))?;
            }
            position.slide(way.opposite());
        }
        Ok(next_limit)
    }
}
