//! The states at each distance as bars, and under them on a logarithmic scale, where the thin ends
//! show. Lengths are in pixels, unless they are fractions.

use super::layers::last_depth;
use crate::{
    canvas::{self, Canvas, Drawn, LOG_HEADROOM, MARGIN, NAMED_AXIS_HEIGHT, SEA_BLUE},
    exit::Result,
    quantities::short,
};
use plotters::prelude::*;
use slidetile::{Distribution, Metric, Size, units};
use std::ops::Range;

const HEIGHT: u32 = 620;
const BARS_HEIGHT: u32 = 340;
const UNNAMED_AXIS_HEIGHT: u32 = 26;
const STATES_AXIS_WIDTH: u32 = 76;
const DOT_RADIUS: u32 = 3;
const BARS_LABELS: usize = 7;
const DOTS_LABELS: usize = 6;

/// In depths.
const BAR_HALF_WIDTH: f64 = 0.42;
/// The depths left free at each end.
const DEPTH_PADDING: f64 = 0.7;
/// The linear axis ends at this many times the widest layer.
const HEADROOM: f64 = 1.05;
/// The logarithmic axis starts a little under one state.
const LOG_FLOOR: f64 = 0.7;

pub fn draw(size: Size, found: &Distribution) -> Result<String> {
    canvas::svg(&title(size, found), HEIGHT, |canvas| {
        let (top, bottom) = canvas.split_vertically(BARS_HEIGHT);
        draw_bars(&top, found)?;
        draw_dots(&bottom, found)
    })
}

fn title(size: Size, found: &Distribution) -> String {
    let total = units::grouped(found.total());
    let depth = last_depth(found);
    match found.mean() {
        Some(mean) => format!("{size}: {total} states, radius {depth}, mean distance {mean:.2}"),
        None => format!("{size}: the {total} states within {depth} moves"),
    }
}

fn draw_bars(canvas: &Canvas, found: &Distribution) -> Drawn {
    let mut chart = ChartBuilder::on(canvas)
        .margin(MARGIN)
        .x_label_area_size(UNNAMED_AXIS_HEIGHT)
        .y_label_area_size(STATES_AXIS_WIDTH)
        .build_cartesian_2d(depth_axis(found), 0.0..widest(found) * HEADROOM)?;
    let mut mesh = chart.configure_mesh();
    canvas::faint_grid(&mut mesh);
    mesh.x_label_formatter(&depth_label)
        .y_labels(BARS_LABELS)
        .y_desc("States")
        .y_label_formatter(&|&states| short(states))
        .draw()?;
    chart.draw_series(points(found).map(|(depth, states)| {
        let foot = (depth - BAR_HALF_WIDTH, 0.0);
        let top = (depth + BAR_HALF_WIDTH, states);
        Rectangle::new([foot, top], SEA_BLUE.filled())
    }))?;
    Ok(())
}

fn draw_dots(canvas: &Canvas, found: &Distribution) -> Drawn {
    let states_axis = (LOG_FLOOR..widest(found) * LOG_HEADROOM).log_scale();
    let mut chart = ChartBuilder::on(canvas)
        .margin(MARGIN)
        .x_label_area_size(NAMED_AXIS_HEIGHT)
        .y_label_area_size(STATES_AXIS_WIDTH)
        .build_cartesian_2d(depth_axis(found), states_axis)?;
    let mut mesh = chart.configure_mesh();
    canvas::faint_grid(&mut mesh);
    mesh.x_desc(depth_title(found.metric))
        .x_label_formatter(&depth_label)
        .y_labels(DOTS_LABELS)
        .y_desc("States (log scale)")
        .y_label_formatter(&|&states| short(states))
        .draw()?;
    let dot = |point| Circle::new(point, DOT_RADIUS, SEA_BLUE.filled());
    chart.draw_series(points(found).map(dot))?;
    Ok(())
}

fn depth_title(metric: Metric) -> &'static str {
    match metric {
        Metric::MultiTile => "Multi-tile moves from the goal",
        _ => "Moves from the goal",
    }
}

/// Each layer's depth, and its states.
fn points(found: &Distribution) -> impl Iterator<Item = (f64, f64)> {
    let layers = found.layers.iter().enumerate();
    layers.map(|(depth, &states)| (depth as f64, states as f64))
}

fn widest(found: &Distribution) -> f64 {
    let (_, states) = found.widest();
    states as f64
}

fn depth_axis(found: &Distribution) -> Range<f64> {
    -DEPTH_PADDING..last_depth(found) as f64 + DEPTH_PADDING
}

/// Only whole depths have labels.
fn depth_label(depth: &f64) -> String {
    if depth.fract() == 0.0 {
        depth.to_string()
    } else {
        String::new()
    }
}
