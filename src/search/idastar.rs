//! Textbook IDA* (Korf, 1985): a node at a time, with any heuristic, on any board.

use super::{Found, Iteration, Pruning, Weight, pruner::Pruner};
use crate::{
    control::{Budget, Stop},
    error::Result,
    heuristic::{Estimator, Slide},
    puzzle::{Move, Position},
    rank::MAX_CELLS,
};

const POLL_NODES: u64 = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub pruning: Pruning,
    pub weight: Weight,
    /// Whether to list every optimal solution.
    pub all: bool,
    /// Gives up after this many nodes, whatever the budget allows.
    pub patience: u64,
}

/// A node on the current path.
struct Frame<S> {
    estimate: S,
    /// The moves not yet tried, last first, each with the pruner's state after it.
    untried: [(Move, u32); 4],
    count: usize,
}

struct Search<'a, E> {
    estimator: &'a E,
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
    let estimate = estimator.start(start)?;
    let mut found = Found::starting_at(E::value(estimate) as usize);
    if found.lower_bound == 0 {
        found.solutions.push(Vec::new());
    }
    let pruner =
        (start.size.cells() <= MAX_CELLS).then(|| Pruner::of(start.size, settings.pruning, 0));
    let (search, mut limit) = (
        Search {
            estimator,
            pruner,
            settings,
            budget,
        },
        settings.weight.cost(0, E::value(estimate)),
    );
    // Every solution's length has the parity of the blank's distance from home.
    let parity = start.size.distance(start.blank, start.home) % 2;
    while found.solutions.is_empty() && found.stop.is_none() {
        let bound = settings.weight.length_bound(limit);
        found.lower_bound = bound + (bound + parity) % 2;
        if settings.weight == Weight::ONE {
            limit = Weight::ONE.cost(found.lower_bound as u32, 0);
        }
        let (before, bound) = (budget.generated(), Weight::ONE.length_bound(limit));
        match search.iterate(start.clone(), estimate, limit, &mut found) {
            Ok(next) => limit = next,
            Err(stop) => found.stop = Some(stop),
        }
        found.iterations.push(Iteration {
            bound,
            generated: budget.generated() - before,
        });
    }
    Ok(found)
}

impl<E: Estimator> Search<'_, E> {
    #[inline(always)]
    fn frame(
        &self,
        position: &Position,
        estimate: E::State,
        state: u32,
        last: Option<Move>,
    ) -> Frame<E::State> {
        let mut frame = Frame {
            estimate,
            untried: [(Move::Up, 0); 4],
            count: 0,
        };
        let mut add = |branch: (Move, u32)| {
            frame.untried[frame.count] = branch;
            frame.count += 1;
        };
        match self.pruner {
            Some(pruner) => pruner
                .branches(state)
                .for_each(|branch| add((branch.way(), branch.state()))),
            None => {
                let ways = position.size.neighbours(position.blank);
                ways.filter(|&(way, _)| Some(way.opposite()) != last)
                    .for_each(|(way, _)| add((way, 0)));
            }
        }
        frame.untried[..frame.count].reverse();
        frame
    }

    /// Searches every path that costs at most `limit`, and returns the least cost that was over it.
    fn iterate(
        &self,
        mut position: Position,
        estimate: E::State,
        limit: u64,
        found: &mut Found,
    ) -> Result<u64, Stop> {
        let (budget, forecast) = (self.budget, found.forecast(self.budget.generated()));
        let mut frames = vec![self.frame(&position, estimate, position.blank as u32, None)];
        let (mut path, mut next_limit) = (Vec::<Move>::new(), u64::MAX);
        let (mut generated, mut expanded, mut allowed) = (0, 1, 0);
        while let Some(frame) = frames.last_mut() {
            if frame.count == 0 {
                frames.pop();
                path.pop()
                    .into_iter()
                    .for_each(|way| _ = position.slide(way.opposite()));
                continue;
            }
            if generated == allowed {
                budget.count(
                    std::mem::take(&mut generated),
                    std::mem::take(&mut expanded),
                );
                budget.poll(found.lower_bound, forecast)?;
                allowed = POLL_NODES
                    .min(budget.nodes_left())
                    .min(self.settings.patience.saturating_sub(budget.generated()));
                if allowed == 0 {
                    return Err(Stop::Nodes);
                }
            }
            frame.count -= 1;
            let ((way, state), blank) = (frame.untried[frame.count], position.blank);
            position.slide(way);
            generated += 1;
            let estimate =
                self.estimator
                    .after(frame.estimate, &position, Slide::into(&position, blank));
            let cost = self
                .settings
                .weight
                .cost(path.len() as u32 + 1, E::value(estimate));
            if cost > limit {
                next_limit = next_limit.min(cost);
            } else if E::value(estimate) > 0 {
                path.push(way);
                frames.push(self.frame(&position, estimate, state, Some(way)));
                expanded += 1;
                continue;
            } else {
                found.solutions.push([&path[..], &[way]].concat());
                if !self.settings.all {
                    break;
                } else if (found.solutions.len() * (path.len() + 40)) as u64 > budget.memory() {
                    return Err(Stop::Memory);
                }
            }
            position.slide(way.opposite());
        }
        budget.count(generated, expanded);
        Ok(next_limit)
    }
}
