//! The drawing code that all plots share. Lengths are in pixels.

use crate::exit::{Failure, Result};
use plotters::{chart::MeshStyle, coord::Shift, prelude::*};

pub const TITLE_FONT: (&str, u32) = ("sans-serif", 22);
pub const LABEL_FONT: (&str, u32) = ("sans-serif", 16);
pub const MARGIN: u32 = 14;
/// The room for an axis's labels, and its name under them.
pub const NAMED_AXIS_HEIGHT: u32 = 48;
/// A logarithmic axis ends at this many times its largest value.
pub const LOG_HEADROOM: f64 = 2.0;
const WIDTH: u32 = 900;

// From Okabe and Ito's palette, which stays distinct under colour blindness.
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub const ORANGE: RGBColor = RGBColor(230, 159, 0);
pub const SEA_BLUE: RGBColor = RGBColor(0, 114, 178);
pub const BLUISH_GREEN: RGBColor = RGBColor(0, 158, 115);
const REDDISH_PURPLE: RGBColor = RGBColor(204, 121, 167);
/// The colours of a plot's series, in turn.
pub const PALETTE: [RGBColor; 6] = [
    SEA_BLUE,
    VERMILION,
    BLUISH_GREEN,
    ORANGE,
    REDDISH_PURPLE,
    BLACK,
];
const RULE_GREY: RGBColor = RGBColor(226, 230, 236);

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The SVG of what `draw` puts under the title.
pub fn svg(title: &str, height: u32, draw: impl FnOnce(&Canvas) -> Drawn) -> Result<String> {
    let mut text = String::new();
    let paint = |canvas: Canvas| {
        canvas.fill(&WHITE)?;
        draw(&canvas.titled(title, TITLE_FONT)?)?;
        canvas.present()
    };
    let canvas = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
    paint(canvas).map_err(Failure::drawing)?;
    Ok(text)
}

/// Leaves a chart with only faint level rules.
pub fn faint_grid<X: Ranged, Y: Ranged>(mesh: &mut MeshStyle<X, Y, SVGBackend>) {
    mesh.disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(RULE_GREY)
        .label_style(LABEL_FONT);
}
