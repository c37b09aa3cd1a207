//! SVG plots.

use super::compare::{Comparison, Trial};
use crate::{
    control::units,
    distances::Distribution,
    error::{Error, Result},
    puzzle::Size,
};
use plotters::{coord::Shift, prelude::*};

const FONT: &str = "sans-serif";
const GRID: RGBColor = RGBColor(226, 230, 236);
/// From Okabe and Ito's palette, which stays distinct under colour blindness.
const COLOURS: [RGBColor; 4] = [
    RGBColor(213, 94, 0),
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
];

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn svg(
    size: (u32, u32),
    draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn,
) -> Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, size).into_drawing_area();
    area.fill(&WHITE)
        .and_then(|()| draw(&area))
        .and_then(|()| area.present())
        .map_err(Error::system)?;
    drop(area);
    Ok(text)
}

/// `1.5k`, `20M`.
fn short(value: f64) -> String {
    let unit = ((value.max(1.0).log10() + 1e-9) as usize / 3).min(4);
    format!(
        "{}{}",
        (value / 1000f64.powi(unit as i32) * 100.0).round() / 100.0,
        ["", "k", "M", "G", "T"][unit]
    )
}

pub(super) fn duration(seconds: f64) -> String {
    let (value, unit) = if seconds < 0.9995e-3 {
        (seconds * 1e6, "µs")
    } else if seconds < 0.9995 {
        (seconds * 1e3, "ms")
    } else {
        (seconds, "s")
    };
    format!(
        "{} {unit}",
        if value < 10.0 {
            (value * 10.0).round() / 10.0
        } else {
            value.round()
        }
    )
}

/// The states at each distance as bars, and below them on a logarithmic scale, where the thin ends show.
pub fn distribution_plot(size: Size, found: &Distribution) -> Result<String> {
    let (depths, widest) = (
        -0.7..found.layers.len() as f64 - 0.3,
        found.widest().1 as f64,
    );
    let title = match found.radius().zip(found.mean()) {
        Some((radius, mean)) => {
            format!(
                "{size}: {} states, radius {radius}, mean distance {mean:.2}",
                units::grouped(found.total())
            )
        }
        None => format!(
            "{size}: the {} states within {} moves",
            units::grouped(found.total()),
            found.layers.len() - 1
        ),
    };
    let layers = || {
        found
            .layers
            .iter()
            .enumerate()
            .map(|(depth, &states)| (depth as f64, states as f64))
    };
    let whole = |value: &f64| {
        if value.fract() == 0.0 {
            format!("{value}")
        } else {
            String::new()
        }
    };
    svg((900, 620), |area| {
        let (top, bottom) = area.titled(&title, (FONT, 22))?.split_vertically(340);
        let mut bars = ChartBuilder::on(&top)
            .margin(14)
            .x_label_area_size(26)
            .y_label_area_size(76)
            .build_cartesian_2d(depths.clone(), 0.0..widest * 1.05)?;
        let mut mesh = bars.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .y_labels(7)
            .y_desc("States");
        mesh.x_label_formatter(&whole)
            .y_label_formatter(&|&states| short(states))
            .draw()?;
        bars.draw_series(layers().map(|(depth, states)| {
            Rectangle::new(
                [(depth - 0.42, 0.0), (depth + 0.42, states)],
                COLOURS[2].filled(),
            )
        }))?;

        let scale = (0.7..widest * 2.0).log_scale();
        let mut dots = ChartBuilder::on(&bottom)
            .margin(14)
            .x_label_area_size(48)
            .y_label_area_size(76)
            .build_cartesian_2d(depths, scale)?;
        let mut mesh = dots.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .y_labels(6)
            .y_desc("States (log scale)");
        mesh.x_desc("Moves from the goal")
            .x_label_formatter(&whole)
            .y_label_formatter(&|&states| short(states))
            .draw()?;
        dots.draw_series(layers().map(|point| Circle::new(point, 3, COLOURS[2].filled())))
            .map(drop)
    })
}

/// What a plot of a comparison shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Time,
    Nodes,
}

impl Measure {
    pub fn of(self, trial: &Trial) -> f64 {
        if self == Measure::Time {
            trial.outcome.time.as_secs_f64().max(1e-6)
        } else {
            trial.outcome.expanded.max(1) as f64
        }
    }
}

/// A mark for every run, grouped by size and heuristic, with a bar at each median.
pub(super) fn comparison_plot(comparison: &Comparison, measure: Measure) -> Result<String> {
    let (sizes, heuristics) = (
        &comparison.experiment.sizes,
        &comparison.experiment.heuristics,
    );
    let values = || {
        comparison
            .series
            .iter()
            .flat_map(|series| &series.trials)
            .map(|trial| measure.of(trial))
    };
    let (least, most) = (
        values().fold(f64::MAX, f64::min),
        values().fold(0.0, f64::max),
    );
    let (title, label): (_, fn(f64) -> String) = if measure == Measure::Time {
        ("Run time", duration)
    } else {
        ("Nodes expanded", short)
    };
    svg((900, 470), |area| {
        let area = area.titled(&format!("{title} by heuristic and board size"), (FONT, 22))?;
        let (legend, area) = area.split_vertically(34);
        let entries = heuristics
            .iter()
            .map(|&heuristic| (heuristic.name(), Some(COLOURS[heuristic as usize % 4])));
        for (index, (name, colour)) in (0..).zip(entries.chain([("stopped at a limit", None)])) {
            let at = (110 + 150 * index, 18);
            match colour {
                Some(colour) => legend.draw(&Circle::new(at, 5, colour.filled()))?,
                None => legend.draw(&Cross::new(at, 4, BLACK.stroke_width(2)))?,
            }
            legend.draw(&Text::new(name, (at.0 + 12, 12), (FONT, 16)))?;
        }
        let (groups, scale) = (
            -0.5..sizes.len() as f64 - 0.5,
            (10f64.powf(least.log10().floor())..most * 2.0).log_scale(),
        );
        let mut chart = ChartBuilder::on(&area)
            .margin(14)
            .x_label_area_size(48)
            .y_label_area_size(90)
            .build_cartesian_2d(groups, scale)?;
        let size_at = |at: &f64| {
            sizes
                .get(at.round() as usize)
                .filter(|_| (at - at.round()).abs() < 1e-6)
                .map_or(String::new(), Size::to_string)
        };
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .x_labels(sizes.len() + 1)
            .y_labels(8);
        mesh.x_desc("Board size (a bar marks each median)")
            .y_desc(format!("{title} (log scale)"));
        mesh.x_label_formatter(&size_at)
            .y_label_formatter(&|&value| label(value))
            .draw()?;
        let width = 0.84 / heuristics.len() as f64;
        for (index, series) in comparison.series.iter().enumerate() {
            let centre = (index / heuristics.len()) as f64 - 0.42
                + width * ((index % heuristics.len()) as f64 + 0.5);
            let (colour, median) = (
                COLOURS[series.heuristic as usize % 4],
                series.median(measure).0,
            );
            for (start, trial) in series.trials.iter().enumerate() {
                let point = (
                    centre
                        + width * 0.6 * ((start as f64 + 0.5) / series.trials.len() as f64 - 0.5),
                    measure.of(trial),
                );
                match trial.is_solved() {
                    true => {
                        chart.draw_series([Circle::new(point, 4, colour.mix(0.75).filled())])?
                    }
                    false => chart.draw_series([Cross::new(point, 4, colour.stroke_width(2))])?,
                };
            }
            chart.draw_series([PathElement::new(
                [
                    (centre - width * 0.42, median),
                    (centre + width * 0.42, median),
                ],
                BLACK.stroke_width(2),
            )])?;
        }
        Ok(())
    })
}
