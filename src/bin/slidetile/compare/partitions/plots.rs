//! The plots of a comparison of partitions. Whole lengths are in pixels.

use super::run::PartitionComparison;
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

const HEIGHT: u32 = 470;
const VALUE_AXIS_WIDTH: u32 = 90;
const STROKE: u32 = 2;
const MARK_RADIUS: u32 = 3;
const CROSS_RADIUS: u32 = 6;
/// A longer line has no marks, and a line of nodes has no more points than this.
const MAX_MARKS: usize = 100;
const MAX_POINTS: usize = 1000;
const LEGEND_LINE: i32 = 20;
const LEGEND_OPACITY: f64 = 0.85;
/// An axis of shares ends at this many times its largest.
const HEADROOM: f64 = 1.15;
const WHOLE_PERCENT: f64 = 100.0;

/// A partition's points, and those among them of runs that were stopped at a limit.
struct Line {
    points: Vec<Point>,
    stopped: Vec<Point>,
}

type Point = (f64, f64);

pub fn time_plot(comparison: &PartitionComparison) -> Result<String> {
    let mut groups = Vec::new();
    for series in comparison.ranking().0 {
        groups.push(Group {
            label: series.name.clone(),
            series: vec![series],
            ranking: comparison.ranking(),
        });
    }
    plot::draw(&groups, "partition", Measure::Time)
}

/// The share of the boards that have each estimate.
pub fn estimates_plot(comparison: &PartitionComparison) -> Result<String> {
    let lines: Vec<Line> = comparison
        .ranking()
        .0
        .into_iter()
        .map(shares_by_estimate)
        .collect();
    let points = || lines.iter().flat_map(|line| &line.points);
    let least = points().map(|point| point.0).fold(f64::MAX, f64::min);
    let most = points().map(|point| point.0).fold(0.0, f64::max);
    let highest = points().map(|point| point.1).fold(0.0, f64::max);
    canvas::svg("Distribution of the estimates", HEIGHT, |canvas| {
        let axes = Axes {
            x_name: "Estimate of the start (moves)",
            y_name: "Boards (%)",
        };
        let estimates = least - 1.0..most + 1.0;
        axes.draw(
            canvas,
            estimates,
            0.0..highest * HEADROOM,
            comparison,
            &lines,
        )
    })
}

/// The nodes of the boards, the easiest first.
pub fn nodes_plot(comparison: &PartitionComparison) -> Result<String> {
    let lines: Vec<Line> = comparison
        .ranking()
        .0
        .into_iter()
        .map(nodes_by_share)
        .collect();
    let nodes = || {
        lines
            .iter()
            .flat_map(|line| &line.points)
            .map(|point| point.1)
    };
    let least = 10f64.powf(nodes().fold(f64::MAX, f64::min).log10().floor());
    let most = nodes().fold(1.0, f64::max) * LOG_HEADROOM;
    canvas::svg("Nodes generated for each board", HEIGHT, |canvas| {
        let axes = Axes {
            x_name: "Boards, the easiest for each partition first (%); × marks a stopped run",
            y_name: "Nodes generated (log scale)",
        };
        let nodes = (least..most).log_scale();
        axes.draw(canvas, 0.0..WHOLE_PERCENT, nodes, comparison, &lines)
    })
}

fn shares_by_estimate(series: &Series) -> Line {
    let estimates = || series.trials.iter().map(|trial| trial.estimate);
    let least = estimates().fold(usize::MAX, usize::min);
    let most = estimates().fold(0, usize::max);
    let point = |estimate: usize| {
        let boards = estimates().filter(|&own| own == estimate);
        (estimate as f64, percent(boards.count(), series))
    };
    Line {
        points: (least..=most).map(point).collect(),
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
        points: shown.clone().map(point).collect(),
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
}

impl Axes {
    fn draw<Y>(
        &self,
        canvas: &Canvas,
        x_range: std::ops::Range<f64>,
        y_range: Y,
        comparison: &PartitionComparison,
        lines: &[Line],
    ) -> Drawn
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

        for (index, (entry, line)) in comparison.entries.iter().zip(lines).enumerate() {
            // Further partitions take the colours again, with thicker lines.
            let colour = PALETTE[index % PALETTE.len()];
            let stroke = colour.stroke_width(STROKE * (1 + index / PALETTE.len()) as u32);
            chart
                .draw_series([PathElement::new(line.points.clone(), stroke)])?
                .label(printable(&entry.series.name))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + LEGEND_LINE, y)], stroke));
            if line.points.len() <= MAX_MARKS {
                let mark = |&point| Circle::new(point, MARK_RADIUS, colour.filled());
                chart.draw_series(line.points.iter().map(mark))?;
            }
            let cross = |&point| Cross::new(point, CROSS_RADIUS, stroke);
            chart.draw_series(line.stopped.iter().map(cross))?;
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(WHITE.mix(LEGEND_OPACITY))
            .label_font(LABEL_FONT)
            .draw()
    }
}
