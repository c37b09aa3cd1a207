//! A mark for every run, grouped by size and heuristic, with a bar at each average.
//!
//! Along the axis, each size has a place one unit wide, centred on its index. Whole lengths are in
//! pixels.

use super::{
    experiment::{Comparison, Series},
    measure::{Measure, Runs, duration},
};
use crate::{
    canvas::{self, Canvas, Drawn, LABEL_FONT, LOG_HEADROOM, MARGIN, NAMED_AXIS_HEIGHT, short},
    exit::Result,
};
use plotters::{
    coord::{combinators::LogCoord, types::RangedCoordf64},
    prelude::*,
};
use slidetile::{Heuristic, Size};
use std::ops::Range;

const HEIGHT: u32 = 470;
const VALUE_AXIS_WIDTH: u32 = 90;
const VALUE_LABELS: usize = 8;
const MARK_RADIUS: u32 = 4;
const MARK_OPACITY: f64 = 0.75;
const STROKE: u32 = 2;

const LEGEND_HEIGHT: u32 = 34;
const LEGEND_LEFT: i32 = 110;
const LEGEND_PITCH: i32 = 150;
const LEGEND_MARK_Y: i32 = 18;
const LEGEND_MARK_RADIUS: u32 = 5;
const LEGEND_TEXT_Y: i32 = 12;
const LEGEND_TEXT_GAP: i32 = 12;

/// The part of its place that a size's lanes fill, and of its lane that an average's bar does.
const FILL: f64 = 0.84;
/// The part of its lane over which a series's marks are spread.
const SPREAD: f64 = 0.6;
/// A tick this near to the centre of a place is at it.
const TICK_TOLERANCE: f64 = 1e-6;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, LogCoord<f64>>>;

/// The part of the axis that one series has.
struct SeriesColumn {
    centre: f64,
    width: f64,
}

pub fn draw(comparison: &Comparison, measure: Measure) -> Result<String> {
    let title = format!("{} by heuristic and board size", name(measure));
    canvas::svg(&title, HEIGHT, |canvas| {
        let (legend, body) = canvas.split_vertically(LEGEND_HEIGHT);
        draw_legend(&legend, &comparison.experiment.heuristics)?;
        draw_chart(&body, comparison, measure)
    })
}

fn name(measure: Measure) -> &'static str {
    match measure {
        Measure::Time => "Run time",
        Measure::Nodes => "Nodes expanded",
    }
}

fn colour(heuristic: Heuristic) -> RGBColor {
    match heuristic {
        Heuristic::Misplaced => canvas::VERMILION,
        Heuristic::Manhattan => canvas::ORANGE,
        Heuristic::LinearConflict => canvas::SEA_BLUE,
        _ => canvas::BLUISH_GREEN,
    }
}

fn draw_legend(canvas: &Canvas, heuristics: &[Heuristic]) -> Drawn {
    let label = |text: &'static str, x: i32| {
        let corner = (x + LEGEND_TEXT_GAP, LEGEND_TEXT_Y);
        canvas.draw(&Text::new(text, corner, LABEL_FONT))
    };
    let mut x = LEGEND_LEFT;
    for &heuristic in heuristics {
        let fill = colour(heuristic).filled();
        canvas.draw(&Circle::new((x, LEGEND_MARK_Y), LEGEND_MARK_RADIUS, fill))?;
        label(heuristic.name(), x)?;
        x += LEGEND_PITCH;
    }
    let stroke = BLACK.stroke_width(STROKE);
    canvas.draw(&Cross::new((x, LEGEND_MARK_Y), MARK_RADIUS, stroke))?;
    label("stopped at a limit", x)
}

fn draw_chart(canvas: &Canvas, comparison: &Comparison, measure: Measure) -> Drawn {
    let sizes = &comparison.experiment.sizes;
    let places = -0.5..sizes.len() as f64 - 0.5;
    let mut chart = ChartBuilder::on(canvas)
        .margin(MARGIN)
        .x_label_area_size(NAMED_AXIS_HEIGHT)
        .y_label_area_size(VALUE_AXIS_WIDTH)
        .build_cartesian_2d(places, value_range(comparison, measure).log_scale())?;
    let size_label = |&tick: &f64| size_at(sizes, tick).map_or(String::new(), Size::to_string);
    let value_label = |&value: &f64| match measure {
        Measure::Time => duration(value),
        Measure::Nodes => short(value),
    };
    let mut mesh = chart.configure_mesh();
    canvas::faint_grid(&mut mesh);
    mesh.x_labels(sizes.len() + 1)
        .x_desc("Board size (a bar marks each average)")
        .x_label_formatter(&size_label)
        .y_labels(VALUE_LABELS)
        .y_desc(format!("{} (log scale)", name(measure)))
        .y_label_formatter(&value_label)
        .draw()?;

    for (place, rivals) in comparison.by_size().enumerate() {
        let left = place as f64 - FILL / 2.0;
        let width = FILL / rivals.len() as f64;
        for (index, series) in rivals.iter().enumerate() {
            let centre = left + width * (index as f64 + 0.5);
            draw_series(&mut chart, series, measure, &SeriesColumn { centre, width })?;
        }
    }
    Ok(())
}

fn draw_series(chart: &mut Chart, series: &Series, measure: Measure, lane: &SeriesColumn) -> Drawn {
    let colour = colour(series.heuristic);
    let starts = series.trials.len() as f64;
    for (start, figure) in series.figures(measure).enumerate() {
        let off_centre = (start as f64 + 0.5) / starts - 0.5;
        let point = (lane.centre + lane.width * SPREAD * off_centre, figure.value);
        if figure.is_lower_bound {
            chart.draw_series([Cross::new(point, MARK_RADIUS, colour.stroke_width(STROKE))])?;
        } else {
            let fill = colour.mix(MARK_OPACITY).filled();
            chart.draw_series([Circle::new(point, MARK_RADIUS, fill)])?;
        }
    }
    let mean = series.mean(measure).value;
    let reach = lane.width * FILL / 2.0;
    let ends = [(lane.centre - reach, mean), (lane.centre + reach, mean)];
    chart.draw_series([PathElement::new(ends, BLACK.stroke_width(STROKE))])?;
    Ok(())
}

/// The axis starts at a power of ten.
fn value_range(comparison: &Comparison, measure: Measure) -> Range<f64> {
    let mut least = f64::MAX;
    let mut most = f64::MIN;
    for series in &comparison.series {
        least = least.min(series.least(measure).value);
        most = most.max(series.most(measure).value);
    }
    10f64.powf(least.log10().floor())..most * LOG_HEADROOM
}

fn size_at(sizes: &[Size], tick: f64) -> Option<&Size> {
    let place = tick.round();
    let is_central = (tick - place).abs() < TICK_TOLERANCE;
    sizes.get(place as usize).filter(|_| is_central)
}
