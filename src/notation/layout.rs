//! How the lines of a file hold their boards. A line alone can be read in several ways, so one layout is chosen for
//! the file from its first lines.

use super::line::{Hint, Numbers, fit, sizes_of};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Size},
};
use std::str::FromStr;

/// What a line holds besides its board. Parses from `board`, `id,board`, `board,length` or `id,board,length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) id: bool,
    pub(super) length: bool,
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Columns> {
        let names: Vec<String> = text
            .split(',')
            .map(|name| name.trim().to_lowercase())
            .collect();
        let found = Columns::ALL
            .into_iter()
            .find(|columns| columns.to_string() == names.join(","));
        found.ok_or_else(|| {
            Error::input("the columns must be board, id,board, board,length or id,board,length")
        })
    }
}

impl std::fmt::Display for Columns {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{}board{}",
            if self.id { "id," } else { "" },
            if self.length { ",length" } else { "" }
        )
    }
}

/// A line's id, board and expected length.
pub(super) type Reading = (Option<String>, Result<Board>, Option<usize>);

impl Columns {
    pub(super) const BOARD: Columns = Columns {
        id: false,
        length: false,
    };
    const ALL: [Columns; 4] = [
        Columns::BOARD,
        Columns {
            id: true,
            length: false,
        },
        Columns {
            id: false,
            length: true,
        },
        Columns {
            id: true,
            length: true,
        },
    ];

    /// Where the board is among a line's values. A name in words stands for the id.
    fn range(self, line: &Numbers) -> std::ops::Range<usize> {
        let start = usize::from(self.id && line.name.is_none()).min(line.values.len());
        start
            ..line
                .values
                .len()
                .saturating_sub(self.length.into())
                .max(start)
    }

    pub(super) fn read(self, line: &Numbers, hint: Hint) -> Reading {
        let hint = Hint {
            given: hint.given.or(line.size),
            ..hint
        };
        if let Some(length) = line.framed {
            return (
                line.name.clone(),
                hint.board(&line.values, &line.breaks),
                length,
            );
        }
        let range = self.range(line);
        let breaks: Vec<usize> = line
            .breaks
            .iter()
            .filter(|at| range.contains(at))
            .map(|at| at - range.start)
            .collect();
        let id = line
            .name
            .clone()
            .or_else(|| (range.start > 0).then(|| line.first.clone()));
        (
            id,
            hint.board(&line.values[range.clone()], &breaks),
            line.values.get(range.end).copied(),
        )
    }

    /// As [`read`](Self::read), allowing that a line may have a length where others have none, or the other way round.
    pub(super) fn read_leniently(self, line: &Numbers, hint: Hint) -> Reading {
        let (usual, other) = (
            self.read(line, hint),
            Columns {
                length: !self.length,
                ..self
            },
        );
        let has_blank = |columns: Columns| line.values[columns.range(line)].contains(&0);
        let is_whole = hint.size_of(self.range(line).len()).is_some() && line.breaks.is_empty();
        if usual.1.is_ok() || is_whole || !has_blank(other) {
            usual
        } else {
            Some(other.read(line, hint))
                .filter(|other| other.1.is_ok())
                .unwrap_or(usual)
        }
    }

    /// For a line that shows its rows, which leave little doubt. `likely` is tried first.
    pub(super) fn of_rows(line: &Numbers, hint: Hint, likely: Option<Columns>) -> Columns {
        let options = || likely.into_iter().chain(Columns::ALL);
        let is_rectangle = |columns: &Columns| {
            let (range, rows) = (columns.range(line), line.breaks.len() + 1);
            range.len().is_multiple_of(rows)
                && line
                    .breaks
                    .iter()
                    .zip(1..)
                    .all(|(&at, row)| at == range.start + row * range.len() / rows)
        };
        let sound = options().find(|columns| columns.read(line, hint).1.is_ok());
        sound
            .or_else(|| {
                likely
                    .into_iter()
                    .chain([Columns::BOARD])
                    .find(is_rectangle)
            })
            .unwrap_or(Columns::BOARD)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// A board a line.
    Lines(Columns),
    /// A row a line.
    Grids,
}

/// How well a layout explains some lines: the numbers that it accounts for, then the boards of a settled size, then
/// those with a blank written as such.
type Merit = (usize, usize, usize);

fn merit(columns: Columns, lines: &[Numbers], hint: Hint) -> Merit {
    lines.iter().fold((0, 0, 0), |merit, line| {
        let board = &line.values[columns.range(line)];
        let (fitting, settled) = (fit(board), hint.size_of(board.len()).is_some());
        if !settled && (hint.given.is_some() || sizes_of(board.len()).next().is_none()) {
            return merit;
        }
        let others = if 4 * fitting >= 3 * board.len() {
            line.values.len() - board.len()
        } else {
            0
        };
        (
            merit.0 + fitting + others,
            merit.1 + usize::from(settled),
            merit.2 + usize::from(board.contains(&0)),
        )
    })
}

/// The numbers accounted for if the lines are rows of grids of the best height.
fn grid_merit(lines: &[Numbers]) -> usize {
    let values = |rows: &[Numbers]| {
        rows.iter()
            .flat_map(|row| row.values.iter().copied())
            .collect::<Vec<_>>()
    };
    let with_height = |height: usize| {
        lines
            .chunks(height)
            .filter(|rows| rows.len() > 1)
            .map(|rows| fit(&values(rows)))
            .sum()
    };
    let is_narrow = lines
        .iter()
        .all(|line| line.values.len() <= Size::MAX_SIDE && line.name.is_none());
    (2..=lines.len().min(Size::MAX_SIDE))
        .filter(|_| is_narrow)
        .map(with_height)
        .max()
        .unwrap_or(0)
}

impl Layout {
    /// The layout that the first `lines` of bare numbers call for. Unless they are `all` that will be looked at, it
    /// returns `None` while there is doubt. A `single` board is taken whole where it can be.
    pub fn choose(
        lines: &[Numbers],
        hint: Hint,
        all: bool,
        single: bool,
    ) -> Result<Option<Layout>> {
        let (first, width) = (&lines[0], lines[0].values.len());
        if hint.given.is_some_and(|size| size.columns() == width) {
            return Ok(Some(Layout::Grids));
        }
        let is_whole = single
            && all
            && lines.len() == 1
            && (fit(&first.values) == width || hint.size_of(width).is_some());
        if is_whole
            || hint.given.is_some_and(|size| size.cells() == width) && fit(&first.values) == width
        {
            return Ok(Some(Layout::Lines(Columns::BOARD)));
        }
        // Where every line is named in words, a number before the board would be a second id.
        let named = lines.iter().all(|line| line.name.is_some());
        let options = Columns::ALL
            .into_iter()
            .filter(|columns| !named || columns.id);
        let mut ranked: Vec<(Merit, Columns)> = options
            .map(|columns| (merit(columns, lines, hint), columns))
            .collect();
        ranked.sort_by_key(|option| std::cmp::Reverse(option.0));
        let ((best, columns), (second, other)) = (ranked[0], ranked[1]);
        let numbers: usize = lines.iter().map(|line| line.values.len()).sum();
        let grids = if hint.given.is_some() {
            0
        } else {
            grid_merit(lines)
        };
        if !all {
            let is_clear = best.0 == numbers
                && grids < numbers
                && (lines.len() > 1 || hint.given.is_some())
                && second.0 < best.0;
            return Ok(is_clear.then_some(Layout::Lines(columns)));
        }
        if grids > 0 && (grids >= best.0 || width < 4) {
            return Ok(Some(Layout::Grids));
        } else if best == second
            && columns.read(first, hint).1.is_ok()
            && other.read(first, hint).1.is_ok()
        {
            return Err(Error::input(format!(
                "this is ambiguous: it can be read as {columns} or as {other}; settle it with --size and --columns id,board,length \
                 (leaving out what is not there)"
            )));
        }
        // With no sound reading, the plainest gives the clearest error.
        let is_plausible = 4 * best.0 >= 3 * numbers || lines.len() > 1 && best.0 > 0;
        Ok(Some(Layout::Lines(if is_plausible {
            columns
        } else {
            Columns::BOARD
        })))
    }
}
