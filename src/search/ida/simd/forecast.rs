//! Estimates the nodes and the time of the coming iterations, without searching them.

use super::{
    super::context::Context, node::MAX_BOUND, problem::Problem, sample::Sample,
    selection::node_cost, sweep::Sweep, tree::SimdTree, view_chooser::ViewChooser,
};
use crate::{
    control::{Forecast, Stop},
    error::{Detail, Result},
    search::result::Interruption,
};
use std::{sync::Arc, time::Instant};

/// The breadth of the samples that a forecast is made from. One sample from one end serves many
/// bounds, but the halves are sampled anew for each.
const ONE_END_BREADTH: usize = 1600;
const BOTH_ENDS_BREADTH: usize = 400;
/// No bound after one of this many nodes is forecast: that is weeks on one core.
const MAX_NODES: f64 = 1e14;
/// The nodes of each thread over which the speed is measured.
const TIMED_NODES: u64 = 3_000_000;

/// Forecasts every bound from the first estimate up to `last_bound`, or to an earlier one that is
/// seen to have a solution or is out of reach.
pub(crate) fn forecast(
    problem: Problem,
    last_bound: usize,
    context: Context,
) -> Result<Vec<Forecast>> {
    forecast_bounds(problem, last_bound, context).or_else(|interruption| {
        match interruption.into_stop()? {
            Stop::Bound => Err(Detail::BoundTooHigh { most: MAX_BOUND }.into()),
            _ => Err(Detail::Cancelled.into()),
        }
    })
}

struct SampledBound {
    bound: usize,
    nodes: f64,
    /// The tree of the iteration, or of its forward half.
    tree: Arc<SimdTree>,
    has_solution: bool,
}

fn forecast_bounds(
    problem: Problem,
    last_bound: usize,
    context: Context,
) -> Result<Vec<Forecast>, Interruption> {
    let mut chooser = ViewChooser::new(problem, context.budget)?;
    let one_end_breadth = ONE_END_BREADTH.min(chooser.max_breadth);
    let both_ends_breadth = BOTH_ENDS_BREADTH.min(chooser.max_breadth);
    let mut one_end = Sample::new(chooser.one_end.tree.clone(), one_end_breadth);
    if one_end.first_bound() == 0 {
        return Ok(Vec::new());
    }
    let mut bounds = Vec::new();
    for bound in (one_end.first_bound()..=last_bound.min(MAX_BOUND)).step_by(2) {
        context.poll()?;
        chooser.catch_up(bound, context)?;
        let sampled = if let Some(chosen) = &chooser.both_ends {
            let sample = chosen.tree.sample_for(bound, both_ends_breadth)?;
            SampledBound {
                bound,
                nodes: sample.nodes,
                tree: Arc::new(sample.tree.halves[0].clone()),
                has_solution: sample.has_seen_solution(),
            }
        } else {
            if !Arc::ptr_eq(&one_end.tree, &chooser.one_end.tree) {
                one_end = Sample::new(chooser.one_end.tree.clone(), one_end_breadth);
            }
            SampledBound {
                bound,
                nodes: one_end.nodes(bound),
                tree: one_end.tree.clone(),
                has_solution: one_end.has_seen_solution(),
            }
        };
        let is_last = sampled.nodes > MAX_NODES || sampled.has_solution;
        bounds.push(sampled);
        if is_last {
            break;
        }
    }

    // The last bound may have a solution, which would end the measurement early.
    let timed = bounds.iter().rev().take(2).next_back().ok_or(Stop::Bound)?;
    let speed = measure_speed(&timed.tree, timed.bound, context)?;
    let timed_cost = node_cost(timed.tree.views.len());
    let forecast = |sampled: &SampledBound| {
        let own_speed = speed * timed_cost / node_cost(sampled.tree.views.len());
        Forecast::at_speed(sampled.bound, sampled.nodes, own_speed)
    };
    Ok(bounds.iter().map(forecast).collect())
}

/// The nodes that are generated in a second, as measured on the start of an iteration.
fn measure_speed(tree: &SimdTree, bound: usize, context: Context) -> Result<f64, Stop> {
    let sweep = Sweep {
        errors: tree.error_limit(),
        thread_nodes: TIMED_NODES,
        ..Sweep::plain(bound, false)
    };
    // Making these is no part of the speed.
    tree.rank_tables();
    let before = context.budget.generated();
    let started = Instant::now();
    tree.sweep(tree.seeds_at(&tree.root, bound), sweep, context)?;
    let nodes = (context.budget.generated() - before).max(1);
    Ok(nodes as f64 / started.elapsed().as_secs_f64())
}
