//! Partitions of a board's tiles into patterns, and their text form.

use super::Pattern;
use crate::{
    error::{Error, IoContext, Result},
    notation,
    puzzle::{Size, Symmetry},
    rank::{MAX_CELLS, MAX_TILES},
};
use std::{collections::BTreeMap, fs::File, io::Read, path::Path, str::FromStr};

const SHIPPED: [(&str, &str); 7] = [
    ("7-8", include_str!("../../pdb/7-8.txt")),
    ("6-6-3", include_str!("../../pdb/6-6-3.txt")),
    ("5-5-5", include_str!("../../pdb/5-5-5.txt")),
    ("6-6-6-6", include_str!("../../pdb/6-6-6-6.txt")),
    ("5x5-small", include_str!("../../pdb/5x5-small.txt")),
    ("5x5-large", include_str!("../../pdb/5x5-large.txt")),
    ("8-8-8", include_str!("../../pdb/8-8-8.txt")),
];
const MAX_GRIDS: usize = 256;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// One or more ways to split a board's tiles into patterns. Several make a *catalogue*, from which the search
/// chooses the tightest for each board.
///
/// The text form is a grid with a letter for each pattern and `0` at the blank's home; empty lines separate grids.
/// A grid is turned or reflected to fit the goal.
///
/// ```
/// let halves: slidetile::Partition = "0 a a\n a a b\n b b b".parse()?;
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    name: String,
    grids: Vec<Grid>,
    both_directions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Grid {
    size: Size,
    home: usize,
    patterns: Vec<u32>,
}

/// A pattern of a grid that has been fitted to a board.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    /// The home cells of its tiles on the board.
    pub cells: u32,
    pub pattern: Pattern,
    /// Leads from the board to the pattern's table.
    pub symmetry: Symmetry,
}

impl Partition {
    /// A partition that comes with the crate: `7-8`, `6-6-3` or `5-5-5` for the 4x4, and `6-6-6-6`, `5x5-small`,
    /// `5x5-large` or `8-8-8` for the 5x5.
    pub fn named(name: &str) -> Result<Partition> {
        match SHIPPED
            .iter()
            .find(|shipped| shipped.0.eq_ignore_ascii_case(name))
        {
            Some((name, text)) => Ok(Partition {
                name: (*name).into(),
                ..text.parse()?
            }),
            None => {
                let names = SHIPPED.map(|shipped| shipped.0).join(", ");
                Err(Error::input(format!(
                    "no partition is named {name:?}: give a file, or one of {names}"
                )))
            }
        }
    }

    /// Reads a partition file.
    pub fn read(path: &Path) -> Result<Partition> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| {
            notation::decoded(file)
                .take(MAX_FILE_BYTES + 1)
                .read_to_end(&mut bytes)
        });
        if read.doing("read", path)? as u64 > MAX_FILE_BYTES {
            return Err(
                Error::input("a partition file may hold at most 1 MiB").within(path.display())
            );
        }
        let partition = String::from_utf8_lossy(&bytes)
            .parse()
            .map_err(|error: Error| error.within(path.display()))?;
        Ok(Partition {
            name: path.display().to_string(),
            ..partition
        })
    }

    /// What results call the partition.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The partition used when none is asked for. Other than on the 4x4 and the 5x5, it cuts a path that snakes
    /// along the board into equal lengths.
    pub(crate) fn default_for(size: Size, home: usize) -> Result<Partition> {
        let most = match (size.rows(), size.cells()) {
            (4, 16) => return Partition::named("7-8"),
            (5, 25) => return Partition::named("6-6-6-6"),
            (_, ..=9 | 13..=16) => 8,
            (_, 17..=22) => 7,
            (_, ..=MAX_CELLS) => 6,
            _ => {
                return Err(Error::input(format!(
                    "tables are for boards of up to {MAX_CELLS} cells, not {size}"
                )));
            }
        };
        let (wide, width) = (
            size.columns() > size.rows(),
            size.rows().min(size.columns()),
        );
        let snake = (0..size.cells()).map(|step| {
            let (along, across) = (step / width, step % width);
            let across = if along % 2 == 0 {
                across
            } else {
                width - 1 - across
            };
            if wide {
                across * size.columns() + along
            } else {
                along * width + across
            }
        });
        let mut cells: Vec<usize> = snake.filter(|&cell| cell != home).collect();
        // The smallest pattern shares its end of the board with the blank.
        if 2 * home >= size.cells() {
            cells.reverse();
        }
        let (tiles, count) = (cells.len(), cells.len().div_ceil(most));
        let pattern = |index: usize| {
            cells[index * tiles / count..(index + 1) * tiles / count]
                .iter()
                .map(|cell| 1 << cell)
                .sum()
        };
        let patterns: Vec<u32> = (0..count).map(pattern).collect();
        let name = patterns
            .iter()
            .map(|cells| cells.count_ones().to_string())
            .collect::<Vec<_>>()
            .join("-");
        Ok(Partition {
            name,
            grids: vec![Grid {
                size,
                home,
                patterns,
            }],
            both_directions: false,
        })
    }

    /// The size of the first grid.
    pub fn size(&self) -> Size {
        self.grids[0].size
    }

    pub(crate) fn most_parts(&self) -> usize {
        self.grids
            .iter()
            .map(|grid| grid.patterns.len())
            .max()
            .unwrap_or(0)
    }

    /// Whether the search may run from the goal to the start, with the grids that fit the start's blank.
    pub(crate) fn both_directions(&self) -> bool {
        self.both_directions
    }

    /// The distinct ways in which the grids fit a board; without `mirror`, only the first way of each grid.
    fn fittings(&self, size: Size, home: usize, mirror: bool) -> Vec<Vec<Placed>> {
        let mut fitted: Vec<Vec<u32>> = Vec::new();
        for grid in &self.grids {
            let fits = |turn: &Symmetry| {
                turn.size(grid.size) == size && turn.cell(grid.size, grid.home) == home
            };
            for turn in Symmetry::all()
                .filter(fits)
                .take(if mirror { 8 } else { 1 })
            {
                let mut patterns: Vec<u32> = grid
                    .patterns
                    .iter()
                    .map(|&cells| turn.cells(grid.size, cells))
                    .collect();
                patterns.sort_unstable();
                if !fitted.contains(&patterns) {
                    fitted.push(patterns);
                }
            }
        }
        let place = |cells| {
            let (pattern, symmetry) = Pattern::canonical(size, cells, home);
            Placed {
                cells,
                pattern,
                symmetry,
            }
        };
        fitted
            .into_iter()
            .map(|patterns| patterns.into_iter().map(place).collect())
            .collect()
    }

    /// The patterns of each view of a board. It is an error if no grid fits.
    pub(crate) fn fit(&self, size: Size, home: usize, mirror: bool) -> Result<Vec<Vec<Placed>>> {
        let (fitted, (row, column)) = (self.fittings(size, home, mirror), size.locate(home));
        if !fitted.is_empty() {
            return Ok(fitted);
        }
        let cause = if self
            .grids
            .iter()
            .any(|grid| [size, size.transposed()].contains(&grid.size))
        {
            format!(
                "no grid can be turned to put its 0 on the blank's home, row {}, column {}",
                row + 1,
                column + 1
            )
        } else {
            format!("it is for a {} board, not {size}", self.size())
        };
        Err(Error::input(format!(
            "partition {} does not fit: {cause}",
            self.name
        )))
    }
}

impl Grid {
    fn new(rows: &[Vec<char>]) -> Result<Grid> {
        if let Some(row) = rows.iter().position(|row| row.len() != rows[0].len()) {
            let (found, first) = (rows[row].len(), rows[0].len());
            return Err(Error::input(format!(
                "row {} has {found} cells, but row 1 has {first}",
                row + 1
            )));
        }
        let size = Size::new(rows.len(), rows[0].len())?;
        if size.cells() > MAX_CELLS {
            return Err(Error::input(format!(
                "it is {size}; tables are for boards of up to {MAX_CELLS} cells"
            )));
        }
        let mut groups = BTreeMap::<char, u32>::new();
        for (cell, &mark) in rows.iter().flatten().enumerate() {
            if mark != '0' && !mark.is_ascii_alphabetic() {
                return Err(Error::input(format!(
                    "{mark:?} is neither a pattern's letter nor 0"
                )));
            }
            *groups.entry(mark.to_ascii_lowercase()).or_default() |= 1 << cell;
        }
        let blanks = groups.remove(&'0').unwrap_or(0);
        if blanks.count_ones() != 1 {
            return Err(Error::input(format!(
                "it needs one 0 for the blank's home, and has {}",
                blanks.count_ones()
            )));
        }
        if let Some((letter, cells)) = groups
            .iter()
            .find(|(_, cells)| cells.count_ones() as usize > MAX_TILES)
        {
            let tiles = cells.count_ones();
            return Err(Error::input(format!(
                "pattern {letter} has {tiles} tiles; the most is {MAX_TILES}"
            )));
        }
        Ok(Grid {
            size,
            home: blanks.trailing_zeros() as usize,
            patterns: groups.into_values().collect(),
        })
    }
}

impl FromStr for Partition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Partition> {
        let mut partition = Partition {
            name: "custom".into(),
            grids: Vec::new(),
            both_directions: false,
        };
        let (mut rows, mut first_line) = (Vec::new(), 0);
        let text = text.replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).chain([""]).enumerate() {
            let content = line.split('#').next().unwrap_or("");
            let is_mark = |mark: &char| !mark.is_whitespace() && !",;\"".contains(*mark);
            let marks: String = content.chars().filter(is_mark).collect();
            if marks.eq_ignore_ascii_case("directions:both") {
                partition.both_directions = true;
            } else if !marks.is_empty() {
                first_line = if rows.is_empty() {
                    index + 1
                } else {
                    first_line
                };
                rows.extend(marks.split_terminator('/').map(|row| row.chars().collect()));
            } else if content == line && !rows.is_empty() {
                let grid = Grid::new(&std::mem::take(&mut rows));
                partition.grids.push(
                    grid.map_err(|error| error.within(format!("the grid on line {first_line}")))?,
                );
            }
        }
        match partition.grids.len() {
            0 => Err(Error::input(
                "there is no grid: write a letter for each pattern, and 0 at the blank's home",
            )),
            1..=MAX_GRIDS => Ok(partition),
            count => Err(Error::input(format!(
                "there are {count} grids; the most is {MAX_GRIDS}"
            ))),
        }
    }
}
