//! The id and the length that may stand on either side of a board, in a line of bare numbers.

use super::{
    columns::{Column, Columns},
    numbers::{Extent, Numbers},
    record::Record,
    size_hint::SizeHint,
};
use std::{fmt, ops::Range};

/// Which of them a line has. It prints as [`Columns`] do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Margins {
    pub id: bool,
    pub length: bool,
}

impl Margins {
    pub const BOARD: Margins = Margins {
        id: false,
        length: false,
    };
    /// The plainest first.
    pub const ALL: [Margins; 4] = [
        Margins::BOARD,
        Margins {
            id: true,
            length: false,
        },
        Margins {
            id: false,
            length: true,
        },
        Margins {
            id: true,
            length: true,
        },
    ];

    /// The margins that some columns have, if they are nothing more.
    pub fn of(columns: Columns) -> Option<Margins> {
        let margins = Margins {
            id: columns.list().first() == Some(&Column::Id),
            length: columns.list().last() == Some(&Column::Length),
        };
        let count = 1 + usize::from(margins.id) + usize::from(margins.length);
        (columns.has(Column::Board) && columns.list().len() == count).then_some(margins)
    }

    /// Where the board is among a line's values. A name in words stands for the id.
    pub fn range(self, line: &Numbers) -> Range<usize> {
        let count = line.values.len();
        let start = usize::from(self.id && line.name.is_none()).min(count);
        let end = count.saturating_sub(self.length.into());
        start..end.max(start)
    }

    pub fn read(self, line: &Numbers, hint: SizeHint) -> Record {
        let board =
            |values: &[usize], breaks: &[usize]| hint.stating(line.size)?.board(values, breaks);
        if let Extent::Closed { length } = line.extent {
            return Record {
                id: line.name.clone(),
                expected: length,
                ..Record::of(board(&line.values, &line.breaks))
            };
        }
        let range = self.range(line);
        let inside = line.breaks.iter().filter(|at| range.contains(at));
        let breaks: Vec<usize> = inside.map(|at| at - range.start).collect();
        let number_as_id = || (range.start > 0).then(|| line.first.clone());
        Record {
            id: line.name.clone().or_else(number_as_id),
            expected: line.values.get(range.end).copied(),
            ..Record::of(board(&line.values[range], &breaks))
        }
    }

    /// Whether the line has a sound board within these margins.
    pub fn suit(self, line: &Numbers, hint: SizeHint) -> bool {
        self.read(line, hint).board.is_ok()
    }

    /// As [`read`](Self::read), allowing that a line may have a length where others have none, or
    /// the other way round.
    pub fn read_leniently(self, line: &Numbers, hint: SizeHint) -> Record {
        let usual = self.read(line, hint);
        let has_whole_board =
            hint.size_of(self.range(line).len()).is_some() && line.breaks.is_empty();
        if usual.board.is_ok() || has_whole_board {
            return usual;
        }
        let other = Margins {
            length: !self.length,
            ..self
        };
        let has_blank = line.values[other.range(line)].contains(&0);
        if has_blank && other.suit(line, hint) {
            other.read(line, hint)
        } else {
            usual
        }
    }

    /// For a line that shows its rows, which leave little doubt. `likely` is tried first.
    pub fn of_rows(line: &Numbers, hint: SizeHint, likely: Option<Margins>) -> Margins {
        let mut options = likely.into_iter().chain(Margins::ALL);
        let sound = options.find(|margins| margins.suit(line, hint));
        // For a faulty board, those that give the clearest error.
        let shapely = || likely.filter(|margins| margins.leave_a_rectangle(line));
        let of_other_size = || {
            let mut all = Margins::ALL.into_iter();
            all.find(|margins| margins.suit(line, SizeHint::default()))
        };
        sound
            .or_else(of_other_size)
            .or_else(shapely)
            .unwrap_or(Margins::BOARD)
    }

    fn leave_a_rectangle(self, line: &Numbers) -> bool {
        let range = self.range(line);
        let rows = line.breaks.len() + 1;
        let width = range.len() / rows;
        let mut breaks = (1..).zip(&line.breaks);
        range.len().is_multiple_of(rows) && breaks.all(|(row, &at)| at == range.start + row * width)
    }
}

impl fmt::Display for Margins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let id = if self.id { "id," } else { "" };
        let length = if self.length { ",length" } else { "" };
        write!(f, "{id}board{length}")
    }
}
