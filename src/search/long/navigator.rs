//! Chooses the route anew as the bounds rise, with an effort that follows their nodes.
//!
//! Nothing here depends on the clock. So a forecast, a search and a resumed search that have the
//! same tables take the same routes, but for the extra care that a very long bound gets.

use super::{
    super::{
        halt::Halt,
        tuned::{Direction, FIRST_VIEWS, Problem, Route},
    },
    sample::Sample,
    selection::{ViewSelection, node_price},
};
use crate::{
    error::Result,
    heuristic::{PartState, View},
};
use std::{cmp::Reverse, sync::Arc};

/// A sample has a breadth of one for so many nodes of the iteration, within these limits. That
/// keeps choosing to about a tenth of the time.
const NODES_PER_BREADTH: f64 = 1e6;
const LEAST_BREADTH: usize = 24;
const MOST_BREADTH: usize = 2000;
/// A bound that is only passed through gets no more than this, and only once.
const PASSING_BREADTH: usize = 300;

/// Gives the views for a direction that an iteration of so many nodes is worth, if it has any.
pub(crate) type Catalogues<'a> = &'a dyn Fn(Direction, u64) -> Result<Option<Arc<Vec<View>>>>;

pub(super) struct Navigator<'a> {
    problem: &'a Problem<'a>,
    catalogues: Catalogues<'a>,
    pub direction: Direction,
    /// Of the route in use.
    pub sample: Sample,
    /// By direction, the best views so far.
    chosen: [Vec<View>; Direction::BOTH.len()],
    /// The lowest bound that it has not considered.
    next_bound: usize,
    /// Whether a bound that is only passed through would bring no better route.
    is_settled: bool,
}

impl<'a> Navigator<'a> {
    /// Starts as the short search does: forward, with the views whose estimates are highest.
    pub fn new(problem: &'a Problem, catalogues: Catalogues<'a>) -> Result<Self> {
        let states = View::states_of_all(problem.views, problem.start)?;
        let mut ranked: Vec<_> = problem.views.iter().zip(states).collect();
        ranked.sort_by_key(|(_, states)| Reverse(PartState::sum(states)));
        let best = ranked.into_iter().take(FIRST_VIEWS);
        let views: Vec<View> = best.map(|(view, _)| view.clone()).collect();
        let root = problem.start.clone();
        let route = Route::new(root, views.clone(), problem.pruner_after(0))?;
        let sample = Sample::new(Arc::new(route), LEAST_BREADTH);
        Ok(Navigator {
            problem,
            catalogues,
            direction: Direction::Forward,
            next_bound: sample.first_bound(),
            sample,
            chosen: [views, Vec::new()],
            is_settled: false,
        })
    }

    /// Takes the route for a bound that will not be searched.
    pub fn pass(&mut self, bound: usize) -> Result<(), Halt> {
        while self.next_bound <= bound && !self.is_settled {
            let nodes = self.sample.nodes(self.next_bound);
            if nodes >= self.problem.short_nodes as f64 {
                let breadth = breadth_for(nodes).min(PASSING_BREADTH);
                self.choose(self.next_bound, breadth, &Direction::BOTH)?;
                self.is_settled = breadth == PASSING_BREADTH;
            }
            self.next_bound += 2;
        }
        Ok(())
    }

    /// Takes the route for searching `bound`, in the direction that is `wanted` if that has views.
    pub fn steer(&mut self, bound: usize, wanted: Option<Direction>) -> Result<(), Halt> {
        self.pass(bound.saturating_sub(2))?;
        let breadth = breadth_for(self.sample.nodes(bound));
        let directions = wanted.map_or(Direction::BOTH.into(), |wanted| vec![wanted]);
        self.next_bound = bound + 2;
        self.choose(bound, breadth, &directions)
    }

    fn choose(&mut self, bound: usize, breadth: usize, among: &[Direction]) -> Result<(), Halt> {
        let mut least_cost = f64::INFINITY;
        let nodes = self.sample.nodes(bound) as u64;
        let last_nodes = self.sample.nodes(bound.saturating_sub(2)) as u64;
        let effort = Effort {
            bound,
            breadth,
            nodes,
            last_nodes,
        };
        for &direction in among {
            let Some(route) = self.best_route(direction, effort)? else {
                continue;
            };
            self.chosen[direction as usize].clone_from(&route.views);
            let price = node_price(route.views.len());
            let mut sample = Sample::new(Arc::new(route), breadth);
            let cost = price * sample.nodes(bound);
            if cost < least_cost {
                least_cost = cost;
                self.direction = direction;
                self.sample = sample;
            }
        }
        Ok(())
    }

    fn best_route(&self, direction: Direction, effort: Effort) -> Result<Option<Route>, Halt> {
        let budget = self.problem.means.budget;
        let root = direction.end_of(self.problem.start);
        let pruner = self.problem.pruner_after(effort.last_nodes);
        let earlier = &self.chosen[direction as usize];
        if !self.problem.may_choose() {
            let route = (!earlier.is_empty()).then(|| Route::new(root, earlier.clone(), pruner));
            return Ok(route.transpose()?);
        }
        let Some(catalogue) = budget.excuse(|| (self.catalogues)(direction, effort.nodes))? else {
            return Ok(None);
        };
        let selection = ViewSelection {
            root: &root,
            catalogue: &catalogue,
            pruner,
            bound: effort.bound,
            breadth: effort.breadth,
            poll: &|| budget.poll(effort.bound, None),
        };
        selection.improve(earlier).map(Some)
    }
}

/// What one choice is for.
#[derive(Clone, Copy)]
struct Effort {
    bound: usize,
    breadth: usize,
    /// Of that bound and of the one before, on the route so far.
    nodes: u64,
    last_nodes: u64,
}

fn breadth_for(nodes: f64) -> usize {
    ((nodes / NODES_PER_BREADTH) as usize).clamp(LEAST_BREADTH, MOST_BREADTH)
}
