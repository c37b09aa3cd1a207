//! One way to split a board's tiles into patterns, and its text form.

use crate::{
    error::{Error, Location, Result},
    puzzle::{Size, Symmetry},
    rank::{MAX_CELLS, MAX_TILES},
};
use std::collections::BTreeMap;

/// Marks the blank's home.
const BLANK_MARK: char = '0';
/// A larger pattern would take too long to build for a default.
const MAX_SNAKE_TILES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub size: Size,
    pub home: usize,
    /// The home cells of each pattern's tiles.
    pub patterns: Vec<u32>,
}

impl Grid {
    /// Takes a letter for each pattern's cells, and `0` for the blank's.
    pub fn from_marks(rows: &[Vec<char>]) -> Result<Grid> {
        let refuse = |fault: String| Err(Error::input(fault));
        let width = rows[0].len();
        if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
            let found = row.len();
            return refuse(format!(
                "row {number} has {found} cells, but row 1 has {width}"
            ));
        }
        let size = Size::new(rows.len(), width)?;
        if size.cells() > MAX_CELLS {
            return refuse(format!(
                "it is {size}; tables are for boards of up to {MAX_CELLS} cells"
            ));
        }
        let mut by_mark = BTreeMap::<char, u32>::new();
        for (cell, &mark) in rows.iter().flatten().enumerate() {
            if mark != BLANK_MARK && !mark.is_ascii_alphabetic() {
                return refuse(format!("{mark:?} is neither a pattern's letter nor 0"));
            }
            *by_mark.entry(mark.to_ascii_lowercase()).or_default() |= 1 << cell;
        }
        let blanks = by_mark.remove(&BLANK_MARK).unwrap_or(0);
        if blanks.count_ones() != 1 {
            let found = blanks.count_ones();
            return refuse(format!(
                "it needs one 0 for the blank's home, and has {found}"
            ));
        }
        for (letter, cells) in &by_mark {
            let tiles = cells.count_ones() as usize;
            if tiles > MAX_TILES {
                return refuse(format!(
                    "pattern {letter} has {tiles} tiles; the most is {MAX_TILES}"
                ));
            }
        }
        Ok(Grid {
            size,
            home: blanks.trailing_zeros() as usize,
            patterns: by_mark.into_values().collect(),
        })
    }

    /// Cuts a path that snakes along a board of up to 16 cells into patterns of equal length.
    pub fn snake(size: Size, home: usize) -> Grid {
        let mut path: Vec<usize> = snake_path(size).filter(|&cell| cell != home).collect();
        // The smallest pattern comes first, and shares its end of the board with the blank.
        if 2 * home >= size.cells() {
            path.reverse();
        }
        let count = path.len().div_ceil(MAX_SNAKE_TILES);
        let cut = |index: usize| index * path.len() / count;
        let pattern = |index| {
            path[cut(index)..cut(index + 1)]
                .iter()
                .map(|cell| 1 << cell)
                .sum()
        };
        Grid {
            size,
            home,
            patterns: (0..count).map(pattern).collect(),
        }
    }

    /// The patterns, ascending, for each way to turn the grid so that it fits a board.
    pub fn turned_to_fit(&self, size: Size, home: usize) -> impl Iterator<Item = Vec<u32>> {
        let fits = move |turn: &Symmetry| {
            turn.size(self.size) == size && turn.cell(self.size, self.home) == home
        };
        Symmetry::all().filter(fits).map(|turn| {
            let turned = self
                .patterns
                .iter()
                .map(|&cells| turn.cells(self.size, cells));
            let mut patterns: Vec<u32> = turned.collect();
            patterns.sort_unstable();
            patterns
        })
    }
}

/// Every cell, going to and fro across the shorter side.
fn snake_path(size: Size) -> impl Iterator<Item = usize> {
    let is_wide = size.columns() > size.rows();
    let breadth = size.rows().min(size.columns());
    (0..size.cells()).map(move |step| {
        let along = step / breadth;
        let across = match along % 2 {
            0 => step % breadth,
            _ => breadth - 1 - step % breadth,
        };
        let (row, column) = if is_wide {
            (across, along)
        } else {
            (along, across)
        };
        row * size.columns() + column
    })
}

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
