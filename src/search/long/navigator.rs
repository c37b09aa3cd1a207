//! Chooses the route anew as the bounds rise, with an effort that follows their nodes.
//!
//! Nothing here depends on the clock. So a forecast, a search and a resumed search that have the
//! same tables take the same routes, up to the first bound that gets the most effort.

use super::{
    super::{
        halt::Halt,
        tuned::{Direction, FIRST_VIEWS, Means, Problem, Route},
    },
    sample::{RELIABLE_BREADTH, Sample},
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

/// Gives the views for a direction that an iteration of so many nodes is worth, if it has any.
pub(crate) type Catalogues<'a> = &'a dyn Fn(Direction, u64) -> Result<Option<Arc<Vec<View>>>>;

pub(super) struct Navigator<'a> {
    problem: &'a Problem<'a>,
    catalogues: Catalogues<'a>,
    pub direction: Direction,
    /// Of the route in use.
    pub sample: Sample,
    /// By direction, the best route so far.
    chosen: [Option<Arc<Route>>; Direction::BOTH.len()],
    /// The lowest bound that it has not considered.
    next_bound: usize,
    /// Whether a route has been chosen with the most effort. A bound that is only passed through
    /// would then bring little.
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
        let route = Arc::new(Route::new(root, views, problem.pruner_after(0))?);
        let sample = Sample::new(route.clone(), RELIABLE_BREADTH);
        Ok(Navigator {
            problem,
            catalogues,
            direction: Direction::Forward,
            next_bound: sample.first_bound(),
            sample,
            chosen: [Some(route), None],
            is_settled: false,
        })
    }

    /// Takes the route for a bound that will not be searched.
    pub fn pass(&mut self, bound: usize) -> Result<(), Halt> {
        while self.next_bound <= bound && !self.is_settled {
            if self.is_worth_choosing_for(self.next_bound) {
                let nodes = self.sample.nodes(self.next_bound);
                self.choose(self.next_bound, &Direction::BOTH)?;
                self.is_settled = breadth_for(nodes) == MOST_BREADTH;
            }
            self.next_bound += 2;
        }
        Ok(())
    }

    /// Takes the route for searching `bound`, in the direction that is `wanted` if that has views.
    pub fn steer(&mut self, bound: usize, wanted: Option<Direction>) -> Result<(), Halt> {
        self.pass(bound.saturating_sub(2))?;
        self.next_bound = bound + 2;
        let is_worth_choosing = self.is_worth_choosing_for(bound);
        match wanted {
            Some(wanted) if is_worth_choosing || wanted != self.direction => {
                self.choose(bound, &[wanted])
            }
            None if is_worth_choosing => self.choose(bound, &Direction::BOTH),
            _ => Ok(()),
        }
    }

    /// The best route so far in a `direction`, if it has had any views.
    pub fn route(&self, direction: Direction) -> Option<&Route> {
        self.chosen[direction as usize].as_deref()
    }

    fn is_worth_choosing_for(&mut self, bound: usize) -> bool {
        self.sample.nodes(bound) >= self.problem.short_nodes as f64
    }

    fn choose(&mut self, bound: usize, among: &[Direction]) -> Result<(), Halt> {
        let nodes = self.sample.nodes(bound);
        let breadth = breadth_for(nodes);
        let last_nodes = self.sample.nodes(bound.saturating_sub(2)) as u64;
        let pruner = self.problem.pruner_after(last_nodes);
        if !self.problem.may_choose() {
            let views = self.sample.route.views.clone();
            let route = Route::new(self.problem.start.clone(), views, pruner)?;
            self.sample = Sample::new(Arc::new(route), breadth.max(RELIABLE_BREADTH));
            return Ok(());
        }

        let Means { budget, cores, .. } = self.problem.means;
        let mut selections = [None, None];
        for &direction in among {
            let catalogue = budget.excuse(|| (self.catalogues)(direction, nodes as u64))?;
            selections[direction as usize] = catalogue.map(|catalogue| ViewSelection {
                root: direction.end_of(self.problem.start),
                catalogue,
                earlier: self.route(direction).map_or(&[], |route| &route.views),
                pruner,
                bound,
                breadth,
                budget,
            });
        }
        let select = |selection: &Option<_>| selection.as_ref().map(ViewSelection::best);
        let samples = cores.map_both(&selections, select);

        let mut least_cost = f64::INFINITY;
        for (direction, sample) in Direction::BOTH.into_iter().zip(samples) {
            let Some(mut sample) = sample.transpose()? else {
                continue;
            };
            self.chosen[direction as usize] = Some(sample.route.clone());
            let cost = node_price(sample.route.views.len()) * sample.nodes(bound);
            if cost < least_cost {
                least_cost = cost;
                self.direction = direction;
                self.sample = sample;
            }
        }
        Ok(())
    }
}

fn breadth_for(nodes: f64) -> usize {
    ((nodes / NODES_PER_BREADTH) as usize).clamp(LEAST_BREADTH, MOST_BREADTH)
}
