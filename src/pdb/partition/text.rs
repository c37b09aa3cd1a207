//! The text form of a partition.

use super::grid::Grid;
use crate::error::{Error, Location, Result};

/// Far more than a search can choose among.
const MAX_GRIDS: usize = 256;

/// Where a search may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Directions {
    /// From the goal too, but only where that needs no further table.
    Forward,
    Both,
}

/// Reads grids with empty lines between them, and a line `directions: both` if there is one.
pub(super) fn parse(text: &str) -> Result<(Vec<Grid>, Directions)> {
    let mut grids = Vec::new();
    let mut directions = Directions::Forward;
    let mut rows: Vec<Vec<char>> = Vec::new();
    let mut first_line = 0;
    let text = text.replace("\r\n", "\n");
    // An empty line at the end closes the last grid.
    for (number, line) in (1..).zip(text.split(['\n', '\r']).chain([""])) {
        let marks = marks_of(line);
        if marks.eq_ignore_ascii_case("directions:both") {
            directions = Directions::Both;
        } else if !marks.is_empty() {
            if rows.is_empty() {
                first_line = number;
            }
            rows.extend(marks.split_terminator('/').map(|row| row.chars().collect()));
        } else if !line.contains('#') && !rows.is_empty() {
            let grid = Grid::from_marks(&std::mem::take(&mut rows));
            grids.push(grid.map_err(|error| error.at(Location::Grid(first_line)))?);
        }
    }
    match grids.len() {
        0 => Err(Error::input(
            "there is no grid: write a letter for each pattern, and 0 at the blank's home",
        )),
        1..=MAX_GRIDS => Ok((grids, directions)),
        count => Err(Error::input(format!(
            "there are {count} grids; the most is {MAX_GRIDS}"
        ))),
    }
}

/// A line without its comment, its spaces and what a spreadsheet puts between cells.
fn marks_of(line: &str) -> String {
    let content = line.split('#').next().unwrap_or("");
    let is_mark = |letter: &char| !letter.is_whitespace() && !",;\"".contains(*letter);
    content.chars().filter(is_mark).collect()
}
