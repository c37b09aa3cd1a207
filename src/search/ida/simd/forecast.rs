//! Estimates the nodes and the time of the coming iterations, without searching them.

use super::{
    super::context::{Context, Interruption},
    node::MAX_BOUND,
    problem::Problem,
    sample::Sample,
    sweep::Sweep,
    tree::SimdTree,
    view_chooser::{ViewChooser, node_cost},
};
use crate::{
    control::{Forecast, Stop},
    error::{Detail, Result},
};
use std::{sync::Arc, time::Instant};

/// The breadth of the samples that a forecast is made from.
const BREADTH: usize = 1600;
/// No bound after one of this many nodes is forecast: that is weeks on one core.
const MAX_NODES: f64 = 1e14;
/// The nodes of each thread over which the speed is measured.
const TIMED_NODES: u64 = 3_000_000;

/// Forecasts every bound from the first estimate up to one that is known to have a solution, or
/// that is out of reach.
pub(crate) fn forecast(problem: Problem, context: Context) -> Result<Vec<Forecast>> {
    forecast_bounds(problem, context).or_else(|interruption| {
        interruption.into_stop()?;
        Err(Detail::Cancelled.into())
    })
}

struct SampledBound {
    bound: usize,
    nodes: f64,
    views: usize,
}

fn forecast_bounds(problem: Problem, context: Context) -> Result<Vec<Forecast>, Interruption> {
    let mut chooser = ViewChooser::new(problem, context.budget)?;
    let mut sample = Sample::new(chooser.sample.tree.clone(), BREADTH);
    if sample.first_bound() == 0 {
        return Ok(Vec::new());
    }
    let mut bounds = Vec::new();
    for bound in (sample.first_bound()..=MAX_BOUND).step_by(2) {
        context.poll()?;
        chooser.catch_up(bound, context)?;
        if !Arc::ptr_eq(&sample.tree, &chooser.sample.tree) {
            sample = Sample::new(chooser.sample.tree.clone(), BREADTH);
        }
        let nodes = sample.nodes(bound);
        let views = sample.tree.views.len();
        bounds.push(SampledBound {
            bound,
            nodes,
            views,
        });
        if nodes > MAX_NODES || sample.has_solution_within(bound) {
            break;
        }
    }

    // The last bound may have a solution, which would end the measurement early.
    let timed = bounds.iter().rev().take(2).next_back();
    let timed_bound = timed.map_or(MAX_BOUND, |sampled| sampled.bound);
    let speed = measure_speed(&sample.tree, timed_bound, context)?;
    let timed_cost = node_cost(sample.tree.views.len());
    let forecast = |sampled: &SampledBound| {
        let own_speed = speed * timed_cost / node_cost(sampled.views);
        Forecast::at_speed(sampled.bound, sampled.nodes, own_speed)
    };
    Ok(bounds.iter().map(forecast).collect())
}

/// The nodes that are generated in a second, as measured on the start of an iteration.
fn measure_speed(tree: &SimdTree, bound: usize, context: Context) -> Result<f64, Stop> {
    let sweep = Sweep {
        thread_nodes: TIMED_NODES,
        ..Sweep::plain(bound, false)
    };
    let before = context.budget.generated();
    let started = Instant::now();
    tree.sweep(tree.seeds_at(&tree.root, bound), sweep, context)?;
    let nodes = (context.budget.generated() - before).max(1);
    Ok(nodes as f64 / started.elapsed().as_secs_f64())
}
