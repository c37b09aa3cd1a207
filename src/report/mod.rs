//! Plots, the comparison report, and the page that plays a solution.

mod compare;
mod page;
mod player;
mod plot;

pub use compare::{Comparison, Experiment};
pub use player::player_page;
pub use plot::distribution_plot;

const STYLE: &str = include_str!("style.css");

/// Text that stays text in HTML.
fn escape(text: &str) -> String {
    let text = crate::notation::printable(text);
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Replaces each `{{name}}` of a template. What is put in is never searched for further names.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut page = pieces.next().unwrap_or("").to_string();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        page.extend(
            values
                .iter()
                .find(|value| value.0 == name)
                .map(|value| value.1)
                .into_iter()
                .chain([rest]),
        );
    }
    page
}
