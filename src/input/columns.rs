//! What a line of bare numbers holds besides its board.

use super::{
    numbers::{Extent, Numbers},
    record::Record,
    size_hint::SizeHint,
};
use crate::error::{Error, Result};
use std::{fmt, ops::Range, str::FromStr};

/// What a line holds besides its board. It parses from, and prints as, `board`, `id,board`,
/// `board,length` or `id,board,length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) id: bool,
    pub(super) length: bool,
}

impl Columns {
    pub(super) const BOARD: Columns = Columns {
        id: false,
        length: false,
    };
    /// The plainest first.
    pub(super) const ALL: [Columns; 4] = [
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
    pub(super) fn range(self, line: &Numbers) -> Range<usize> {
        let count = line.values.len();
        let start = usize::from(self.id && line.name.is_none()).min(count);
        let end = count.saturating_sub(self.length.into());
        start..end.max(start)
    }

    pub(super) fn read(self, line: &Numbers, hint: SizeHint) -> Record {
        let hint = SizeHint {
            given: hint.given.or(line.size),
            ..hint
        };
        if let Extent::Closed { length } = line.extent {
            return Record {
                id: line.name.clone(),
                expected: length,
                ..Record::of(hint.board(&line.values, &line.breaks))
            };
        }
        let range = self.range(line);
        let inside = line.breaks.iter().filter(|at| range.contains(at));
        let breaks: Vec<usize> = inside.map(|at| at - range.start).collect();
        let number_as_id = || (range.start > 0).then(|| line.first.clone());
        Record {
            id: line.name.clone().or_else(number_as_id),
            expected: line.values.get(range.end).copied(),
            ..Record::of(hint.board(&line.values[range], &breaks))
        }
    }

    /// Whether the line has a sound board in these columns.
    pub(super) fn suit(self, line: &Numbers, hint: SizeHint) -> bool {
        self.read(line, hint).board.is_ok()
    }

    /// As [`read`](Self::read), allowing that a line may have a length where others have none, or
    /// the other way round.
    pub(super) fn read_leniently(self, line: &Numbers, hint: SizeHint) -> Record {
        let usual = self.read(line, hint);
        let has_whole_board =
            hint.size_of(self.range(line).len()).is_some() && line.breaks.is_empty();
        if usual.board.is_ok() || has_whole_board {
            return usual;
        }
        let other = Columns {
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
    pub(super) fn of_rows(line: &Numbers, hint: SizeHint, likely: Option<Columns>) -> Columns {
        let mut options = likely.into_iter().chain(Columns::ALL);
        let sound = options.find(|columns| columns.suit(line, hint));
        // For a faulty board, those that give the clearest error.
        let shapely = || likely.filter(|columns| columns.leave_a_rectangle(line));
        sound.or_else(shapely).unwrap_or(Columns::BOARD)
    }

    fn leave_a_rectangle(self, line: &Numbers) -> bool {
        let range = self.range(line);
        let rows = line.breaks.len() + 1;
        let width = range.len() / rows;
        let mut breaks = (1..).zip(&line.breaks);
        range.len().is_multiple_of(rows) && breaks.all(|(row, &at)| at == range.start + row * width)
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Columns> {
        let names: Vec<&str> = text.split(',').map(str::trim).collect();
        let wanted = names.join(",").to_lowercase();
        let found = Columns::ALL
            .into_iter()
            .find(|columns| columns.to_string() == wanted);
        found.ok_or_else(|| {
            Error::input("the columns must be board, id,board, board,length or id,board,length")
        })
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let id = if self.id { "id," } else { "" };
        let length = if self.length { ",length" } else { "" };
        write!(f, "{id}board{length}")
    }
}
