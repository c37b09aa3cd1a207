//! The nodes and the time of the coming bounds.

use super::{
    super::{
        halt::Halt,
        tuned::{MAX_BOUND, Problem},
    },
    navigator::{Catalogues, Navigator},
    sample::Sample,
    selection::node_price,
};
use crate::{
    control::Forecast,
    error::{Detail, Result},
};
use std::{sync::Arc, time::Duration};

/// The breadth of the samples that a plan is made from.
const PLAN_BREADTH: usize = 1600;
/// No bound after one of so many nodes is forecast: that is weeks of a core.
const MOST_NODES: f64 = 1e14;

/// Forecasts every bound from the first estimate to one that is known to have a solution, or that is
/// out of reach.
pub(crate) fn forecast(problem: &Problem, catalogues: Catalogues) -> Result<Vec<Forecast>> {
    plan(problem, catalogues).map_err(|halt| match halt {
        Halt::Failed(error) => error,
        Halt::Stopped(_) => Detail::Cancelled.into(),
    })
}

/// One bound of a plan.
struct PlannedBound {
    bound: usize,
    nodes: f64,
    views: usize,
}

fn plan(problem: &Problem, catalogues: Catalogues) -> Result<Vec<Forecast>, Halt> {
    let mut navigator = Navigator::new(problem, catalogues)?;
    let mut sample = Sample::new(navigator.sample.route.clone(), PLAN_BREADTH);
    if sample.first_bound() == 0 {
        return Ok(Vec::new());
    }
    let mut plans = Vec::new();
    for bound in (sample.first_bound()..=MAX_BOUND).step_by(2) {
        problem.means.budget.poll(bound, None)?;
        navigator.pass(bound)?;
        if !Arc::ptr_eq(&sample.route, &navigator.sample.route) {
            sample = Sample::new(navigator.sample.route.clone(), PLAN_BREADTH);
        }
        let nodes = sample.nodes(bound);
        let views = sample.route.views.len();
        plans.push(PlannedBound {
            bound,
            nodes,
            views,
        });
        if nodes > MOST_NODES || sample.has_solution_within(bound) {
            break;
        }
    }

    // The last bound may have a solution, which would end the measurement early.
    let timed = plans.iter().rev().take(2).next_back();
    let timed_bound = timed.map_or(MAX_BOUND, |planned| planned.bound);
    let speed = sample.route.speed(timed_bound, problem.means)?;
    let timed_price = node_price(sample.route.views.len());
    let forecast = |planned: &PlannedBound| {
        let own_speed = speed * timed_price / node_price(planned.views);
        at_speed(planned.bound, planned.nodes, own_speed)
    };
    Ok(plans.iter().map(forecast).collect())
}

/// The forecast for a bound whose `nodes` are generated at `speed` a second.
pub(super) fn at_speed(bound: usize, nodes: f64, speed: f64) -> Forecast {
    Forecast {
        bound,
        nodes: nodes.round() as u64,
        time: Duration::try_from_secs_f64(nodes / speed).unwrap_or(Duration::MAX),
    }
}
