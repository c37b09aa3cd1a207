//! A mark for every run, with a bar and a value at each series's mean.
//!
//! Along the axis, each group of series has a place one unit wide, centred on its index. Whole
//! lengths are in pixels.

use super::series::{Measure, Ranking, Series, Trial};
use crate::{
    canvas::{self, Canvas, Drawn, LABEL_FONT, LOG_HEADROOM, MARGIN, NAMED_AXIS_HEIGHT, PALETTE},
    exit::Result,
};
use plotters::{
    coord::{combinators::LogCoord, types::RangedCoordf64},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use slidetile::results::printable;
use std::ops::Range;

const HEIGHT: u32 = 470;
const VALUE_AXIS_WIDTH: u32 = 90;
const VALUE_LABELS: usize = 8;
const MARK_RADIUS: u32 = 4;
const MARK_OPACITY: f64 = 0.75;
const STROKE: u32 = 2;
/// A longer series is shown by so many of its runs, evenly spaced, and all its stopped ones.
const MAX_MARKS: usize = 200;

const VALUE_FONT: (&str, u32) = ("sans-serif", 16);
/// The box that keeps marks from behind a value: its distance from the bar, its height, and its
/// width for each letter.
const VALUE_GAP: i32 = 3;
const VALUE_HEIGHT: i32 = 16;
const VALUE_LETTER_WIDTH: i32 = 8;
const VALUE_OPACITY: f64 = 0.85;

const LEGEND_HEIGHT: u32 = 34;
const LEGEND_LEFT: i32 = 110;
const LEGEND_PITCH: i32 = 150;
/// The room for all the names of series.
const LEGEND_WIDTH: i32 = 620;
const LEGEND_MARK_Y: i32 = 18;
const LEGEND_MARK_RADIUS: u32 = 5;
const LEGEND_TEXT_Y: i32 = 12;
const LEGEND_TEXT_GAP: i32 = 12;

/// The part of its place that a group's columns fill, and of its column that a mean's bar does.
const FILL: f64 = 0.84;
/// The part of its column over which a series's marks are spread.
const SPREAD: f64 = 0.6;
/// A tick this near to the centre of a place is at it.
const TICK_TOLERANCE: f64 = 1e-6;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, LogCoord<f64>>>;

/// The series that share a place on the axis.
pub struct Group<'a> {
    pub label: String,
    pub series: Vec<&'a Series>,
    /// All the series that these compete with, themselves included.
    pub ranking: Ranking<'a>,
}

/// The part of the axis that one series has.
struct SeriesColumn {
    centre: f64,
    width: f64,
    colour: RGBColor,
    is_winner: bool,
}

/// The `subject` is what tells the groups apart, such as `board size`. The `names` are of each group's
/// series in turn.
pub fn draw(groups: &[Group], names: &[String], subject: &str, measure: Measure) -> Result<String> {
    let title = format!("{} by {subject}", measure.name());
    canvas::svg(&title, HEIGHT, |canvas| {
        let (legend, body) = canvas.split_vertically(LEGEND_HEIGHT);
        let names = Some(names).filter(|_| !is_labelled_by_name(groups));
        draw_legend(&legend, names.unwrap_or_default())?;
        draw_chart(&body, groups, measure)
    })
}

/// Whether each series has a place of its own, so that its colour needs no legend.
fn is_labelled_by_name(groups: &[Group]) -> bool {
    matches!(groups[0].series[..], [only] if only.name == groups[0].label)
}

fn draw_legend(canvas: &Canvas, names: &[String]) -> Drawn {
    let label = |text: &str, x: i32| {
        let corner = (x + LEGEND_TEXT_GAP, LEGEND_TEXT_Y);
        canvas.draw(&Text::new(text, corner, LABEL_FONT))
    };
    let mut x = LEGEND_LEFT;
    let pitch = LEGEND_PITCH.min(LEGEND_WIDTH / names.len().max(1) as i32);
    for (name, colour) in names.iter().zip(PALETTE.iter().cycle()) {
        canvas.draw(&Circle::new(
            (x, LEGEND_MARK_Y),
            LEGEND_MARK_RADIUS,
            colour.filled(),
        ))?;
        label(name, x)?;
        x += pitch;
    }
    let stroke = BLACK.stroke_width(STROKE);
    canvas.draw(&Cross::new((x, LEGEND_MARK_Y), MARK_RADIUS, stroke))?;
    label("stopped at a limit", x)
}

fn draw_chart(canvas: &Canvas, groups: &[Group], measure: Measure) -> Drawn {
    let places = -0.5..groups.len() as f64 - 0.5;
    let mut chart = ChartBuilder::on(canvas)
        .margin(MARGIN)
        .x_label_area_size(NAMED_AXIS_HEIGHT)
        .y_label_area_size(VALUE_AXIS_WIDTH)
        .build_cartesian_2d(places, value_range(groups, measure).log_scale())?;
    let group_label = |&tick: &f64| label_at(groups, tick).unwrap_or_default();
    let value_label = |&value: &f64| measure.write_briefly(value);
    let mut mesh = chart.configure_mesh();
    canvas::faint_grid(&mut mesh);
    mesh.x_labels(groups.len() + 1)
        .x_desc("A bar marks each mean, and ★ the best")
        .x_label_formatter(&group_label)
        .y_labels(VALUE_LABELS)
        .y_desc(format!("{} (log scale)", measure.name()))
        .y_label_formatter(&value_label)
        .draw()?;

    for (place, group) in groups.iter().enumerate() {
        let left = place as f64 - FILL / 2.0;
        let width = FILL / group.series.len() as f64;
        for (index, series) in group.series.iter().enumerate() {
            let number = if is_labelled_by_name(groups) {
                place
            } else {
                index
            };
            let column = SeriesColumn {
                centre: left + width * (index as f64 + 0.5),
                width,
                colour: PALETTE[number % PALETTE.len()],
                is_winner: group.ranking.is_marked(series, measure),
            };
            draw_marks(&mut chart, series, measure, &column)?;
            draw_mean(&mut chart, series, measure, &column)?;
        }
    }
    Ok(())
}

fn draw_marks(
    chart: &mut Chart,
    series: &Series,
    measure: Measure,
    column: &SeriesColumn,
) -> Drawn {
    let runs = series.trials.len();
    for (index, trial) in series.trials.iter().enumerate() {
        let off_centre = (index as f64 + 0.5) / runs as f64 - 0.5;
        let point = (
            column.centre + column.width * SPREAD * off_centre,
            measure.of(trial).value,
        );
        if trial.is_stopped() {
            chart.draw_series([Cross::new(
                point,
                MARK_RADIUS,
                column.colour.stroke_width(STROKE),
            )])?;
        } else if index % runs.div_ceil(MAX_MARKS) == 0 {
            let fill = column.colour.mix(MARK_OPACITY).filled();
            chart.draw_series([Circle::new(point, MARK_RADIUS, fill)])?;
        }
    }
    Ok(())
}

fn draw_mean(chart: &mut Chart, series: &Series, measure: Measure, column: &SeriesColumn) -> Drawn {
    let mean = series.mean(measure);
    let reach = column.width * FILL / 2.0;
    let ends = [-reach, reach].map(|side| (column.centre + side, mean.value));
    chart.draw_series([PathElement::new(ends, BLACK.stroke_width(STROKE))])?;

    let mark = if column.is_winner {
        "★"
    } else {
        mean.sign().trim_end()
    };
    let text = format!("{mark}{}", measure.write_briefly(mean.value));
    let half_width = text.chars().count() as i32 * VALUE_LETTER_WIDTH / 2;
    let offset = value_offset(chart, series, measure);
    let corners = [
        (-half_width, offset - VALUE_HEIGHT / 2),
        (half_width, offset + VALUE_HEIGHT / 2),
    ];
    let style = TextStyle::from(VALUE_FONT).pos(Pos::new(HPos::Center, VPos::Center));
    let label = EmptyElement::at((column.centre, mean.value))
        + Rectangle::new(corners, WHITE.mix(VALUE_OPACITY).filled())
        + Text::new(text, (0, offset), style);
    chart.plotting_area().draw(&label)
}

/// The distance from a mean's bar down to the centre of its value. The value goes to the side on
/// which it covers fewer stopped runs. If those are equal, it goes where it covers fewer runs of any kind.
fn value_offset(chart: &Chart, series: &Series, measure: Measure) -> i32 {
    let y_of = |value: f64| chart.backend_coord(&(0.0, value)).1;
    let bar = y_of(series.mean(measure).value);
    let covered = |offset: i32| {
        let reach = VALUE_HEIGHT / 2 + MARK_RADIUS as i32;
        let is_covered =
            |trial: &&Trial| (y_of(measure.of(trial).value) - bar - offset).abs() < reach;
        let runs = series.trials.iter().filter(is_covered);
        let stopped = runs.clone().filter(|trial| trial.is_stopped());
        (stopped.count(), runs.count())
    };
    let below = VALUE_GAP + VALUE_HEIGHT / 2;
    let has_room_below =
        bar + below + VALUE_HEIGHT / 2 < chart.plotting_area().get_pixel_range().1.end;
    if has_room_below && covered(below) < covered(-below) {
        below
    } else {
        -below
    }
}

/// The axis starts at a power of ten.
fn value_range(groups: &[Group], measure: Measure) -> Range<f64> {
    let trials = groups
        .iter()
        .flat_map(|group| &group.series)
        .flat_map(|series| &series.trials);
    let values = trials.map(|trial| measure.of(trial).value);
    let least = values.clone().fold(f64::MAX, f64::min);
    let most = values.fold(0.0, f64::max);
    10f64.powf(least.log10().floor())..most * LOG_HEADROOM
}

fn label_at(groups: &[Group], tick: f64) -> Option<String> {
    let place = tick.round();
    let is_central = (tick - place).abs() < TICK_TOLERANCE;
    let group = groups.get(place as usize).filter(|_| is_central)?;
    Some(printable(&group.label).into())
}
