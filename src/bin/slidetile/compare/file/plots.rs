//! The plots of a comparison on a file's boards. Whole lengths are in pixels.

use super::run::{FileComparison, MethodResult};
use crate::{
    canvas::{self, Canvas, Drawn, LABEL_FONT, LOG_HEADROOM, MARGIN, NAMED_AXIS_HEIGHT, PALETTE},
    compare::{
        plot::{self, Group},
        series::{Measure, Series},
    },
    exit::Result,
    quantities::short,
};
use plotters::{coord::ranged1d::ValueFormatter, prelude::*};
use slidetile::results::printable;
use std::ops::Range;

const HEIGHT: u32 = 470;
const VALUE_AXIS_WIDTH: u32 = 90;
const STROKE: u32 = 2;
const MARK_RADIUS: u32 = 3;
const CROSS_RADIUS: u32 = 6;
/// A longer line has no marks, and a line of nodes has no more points than this.
const MAX_MARKS: usize = 100;
const MAX_POINTS: usize = 1000;
/// Where a point's text begins, from the point.
const LABEL_OFFSET: (i32, i32) = (6, -18);
/// An axis of lengths has this share of their range on each side of them.
const MARGIN_SHARE: f64 = 0.08;
const LEGEND_LINE: i32 = 20;
const LEGEND_OPACITY: f64 = 0.85;
/// An axis of shares ends at this many times its largest.
const HEADROOM: f64 = 1.15;
const WHOLE_PERCENT: f64 = 100.0;

struct Line {
    name: String,
    points: Vec<Point>,
    /// A text for each point, or none at all.
    labels: Vec<String>,
    /// The points of runs that were stopped at a limit.
    stopped: Vec<Point>,
}

type Point = (f64, f64);

/// The results of each heuristic or partition.
fn by_estimate(comparison: &FileComparison) -> Vec<&[MethodResult]> {
    let name = |entry: &MethodResult| entry.method.estimate.name().to_owned();
    let is_alike = |one: &MethodResult, other: &MethodResult| name(one) == name(other);
    comparison.entries.chunk_by(is_alike).collect()
}

pub fn time_plot(comparison: &FileComparison) -> Result<String> {
    let results = by_estimate(comparison);
    let mut groups = Vec::new();
    for entries in &results {
        groups.push(Group {
            label: entries[0].method.estimate.name().into(),
            series: entries.iter().map(|entry| &entry.series).collect(),
            ranking: comparison.ranking(),
        });
    }
    let names = Vec::from_iter(results[0].iter().map(|entry| entry.method.search_name()));
    plot::draw(&groups, &names, "method", Measure::Time)
}

/// The share of the boards that have each estimate.
pub fn estimates_plot(comparison: &FileComparison) -> Result<String> {
    let results = by_estimate(comparison).into_iter();
    let lines = Vec::from_iter(results.map(|entries| shares_by_estimate(&entries[0])));
    let points = lines.iter().flat_map(|line| &line.points);
    let highest = points.map(|point| point.1).fold(0.0, f64::max);
    canvas::svg("Distribution of the estimates", HEIGHT, |canvas| {
        let axes = Axes {
            x_name: "Estimate of the start (moves)",
            y_name: "Boards (%)",
            legend: SeriesLabelPosition::UpperLeft,
        };
        let estimates = length_range(&lines);
        axes.draw(canvas, estimates, 0.0..highest * HEADROOM, &lines)
    })
}

/// The nodes of the boards, the easiest first.
pub fn nodes_plot(comparison: &FileComparison) -> Result<String> {
    let lines: Vec<Line> = comparison
        .ranking()
        .0
        .into_iter()
        .map(nodes_by_share)
        .collect();
    canvas::svg("Nodes generated for each board", HEIGHT, |canvas| {
        let axes = Axes {
            x_name: "Boards, the easiest for each method first (%); × marks a stopped run",
            y_name: "Nodes generated (log scale)",
            legend: SeriesLabelPosition::UpperLeft,
        };
        axes.draw(
            canvas,
            0.0..WHOLE_PERCENT,
            node_range(&lines).log_scale(),
            &lines,
        )
    })
}

/// A point for each method, at its mean length and its mean nodes. A line joins the weights of one
/// search.
pub fn lengths_plot(comparison: &FileComparison) -> Result<String> {
    let is_same_search = |one: &MethodResult, other: &MethodResult| {
        one.method.unweighted_name() == other.method.unweighted_name()
    };
    let lines: Vec<Line> = comparison
        .entries
        .chunk_by(is_same_search)
        .map(nodes_by_length)
        .collect();
    canvas::svg("Length against nodes", HEIGHT, |canvas| {
        let axes = Axes {
            x_name: "Mean length (moves); × marks a method with stopped runs",
            y_name: "Mean nodes generated (log scale)",
            legend: SeriesLabelPosition::UpperRight,
        };
        axes.draw(
            canvas,
            length_range(&lines),
            node_range(&lines).log_scale(),
            &lines,
        )
    })
}

/// The range of the points along the level axis, with a margin of a move or more.
fn length_range(lines: &[Line]) -> Range<f64> {
    let lengths = lines
        .iter()
        .flat_map(|line| &line.points)
        .map(|point| point.0);
    let least = lengths.clone().fold(f64::MAX, f64::min);
    let most = lengths.fold(0.0, f64::max);
    let margin = ((most - least) * MARGIN_SHARE).max(1.0);
    least - margin..most + margin
}

/// The range of the points along the upright axis. It starts at a power of ten.
fn node_range(lines: &[Line]) -> Range<f64> {
    let nodes = lines
        .iter()
        .flat_map(|line| &line.points)
        .map(|point| point.1);
    let least = nodes.clone().fold(f64::MAX, f64::min);
    10f64.powf(least.log10().floor())..nodes.fold(1.0, f64::max) * LOG_HEADROOM
}

fn nodes_by_length(entries: &[MethodResult]) -> Line {
    let point = |entry: &MethodResult| {
        (
            entry.series.mean_length().value,
            entry.series.mean(Measure::Generated).value,
        )
    };
    let label = |entry: &MethodResult| format!("w={}", entry.method.weight);
    let has_weights = entries.iter().any(|entry| entry.method.is_weighted());
    let stopped = entries.iter().filter(|entry| entry.series.stopped() > 0);
    Line {
        name: entries[0].method.unweighted_name(),
        points: entries.iter().map(point).collect(),
        labels: entries.iter().filter(|_| has_weights).map(label).collect(),
        stopped: stopped.map(point).collect(),
    }
}

fn shares_by_estimate(MethodResult { method, series, .. }: &MethodResult) -> Line {
    let estimates = || series.trials.iter().map(|trial| trial.estimate);
    let least = estimates().fold(usize::MAX, usize::min);
    let most = estimates().fold(0, usize::max);
    let point = |estimate: usize| {
        let boards = estimates().filter(|&own| own == estimate);
        (estimate as f64, percent(boards.count(), series))
    };
    Line {
        name: method.estimate.name().into(),
        points: (least..=most).map(point).collect(),
        labels: Vec::new(),
        stopped: Vec::new(),
    }
}

fn nodes_by_share(series: &Series) -> Line {
    let nodes = series.sorted(Measure::Generated);
    let point = |index: usize| (percent(index + 1, series), nodes[index].value);
    // From the end, so that the hardest board is always shown.
    let shown = (0..nodes.len()).rev();
    let shown = shown.step_by(nodes.len().div_ceil(MAX_POINTS));
    Line {
        name: series.name.clone(),
        points: shown.clone().map(point).collect(),
        labels: Vec::new(),
        stopped: shown
            .filter(|&index| nodes[index].is_lower_bound)
            .map(point)
            .collect(),
    }
}

fn percent(boards: usize, series: &Series) -> f64 {
    WHOLE_PERCENT * boards as f64 / series.trials.len() as f64
}

struct Axes {
    x_name: &'static str,
    y_name: &'static str,
    legend: SeriesLabelPosition,
}

impl Axes {
    fn draw<Y>(self, canvas: &Canvas, x_range: Range<f64>, y_range: Y, lines: &[Line]) -> Drawn
    where
        Y: plotters::coord::ranged1d::AsRangedCoord<Value = f64>,
        Y::CoordDescType: ValueFormatter<f64>,
    {
        let mut chart = ChartBuilder::on(canvas)
            .margin(MARGIN)
            .x_label_area_size(NAMED_AXIS_HEIGHT)
            .y_label_area_size(VALUE_AXIS_WIDTH)
            .build_cartesian_2d(x_range, y_range)?;
        let label = |&value: &f64| short(value);
        let mut mesh = chart.configure_mesh();
        canvas::faint_grid(&mut mesh);
        mesh.x_desc(self.x_name)
            .x_label_formatter(&label)
            .y_desc(self.y_name)
            .y_label_formatter(&label)
            .draw()?;

        for (index, line) in lines.iter().enumerate() {
            // Further lines take the colours again, with thicker lines.
            let colour = PALETTE[index % PALETTE.len()];
            let stroke = colour.stroke_width(STROKE * (1 + index / PALETTE.len()) as u32);
            chart
                .draw_series([PathElement::new(line.points.clone(), stroke)])?
                .label(printable(&line.name))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + LEGEND_LINE, y)], stroke));
            if line.points.len() <= MAX_MARKS {
                let mark = |&point| Circle::new(point, MARK_RADIUS, colour.filled());
                chart.draw_series(line.points.iter().map(mark))?;
            }
            let label = |(&point, text): (&Point, &String)| {
                EmptyElement::at(point) + Text::new(text.clone(), LABEL_OFFSET, LABEL_FONT)
            };
            chart.draw_series(line.points.iter().zip(&line.labels).map(label))?;
            let cross = |&point| Cross::new(point, CROSS_RADIUS, stroke);
            chart.draw_series(line.stopped.iter().map(cross))?;
        }
        chart
            .configure_series_labels()
            .position(self.legend)
            .background_style(WHITE.mix(LEGEND_OPACITY))
            .label_font(LABEL_FONT)
            .draw()
    }
}
