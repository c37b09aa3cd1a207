//! What a line of bare values holds, as the caller says.

use crate::{
    choice,
    error::{Error, Result},
};
use std::{fmt, str::FromStr};
use strum::VariantArray;

const MAX_COLUMNS_NAMED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Column {
    Id,
    Size,
    Board,
    Goal,
    Moves,
    Length,
    #[strum(serialize = "_")]
    Ignored,
    #[strum(serialize = "...")]
    Rest,
}

/// What a line holds, in order. It parses from, and prints as, names with commas between them.
///
/// | Name | Column |
/// |---|---|
/// | `board`, `goal` | a board each. With just these two, boards may also come in pairs |
/// | `moves` | without `board`, the board is what they make of the goal; with it, a solution |
/// | `id`, `size`, `length` | one value each |
/// | `_` | one value that is ignored |
/// | `...` | last of all: the rest, which is ignored |
///
/// ```
/// use slidetile::{Instance, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.columns = Some("id,board,length,...".parse()?);
/// let instance = Instance::parse("7  1 2 3 4 0 5 7 8 6  2  1500 0.01", options)?;
/// assert_eq!((&*instance.id, instance.expected), ("7", Some(2)));
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Columns {
    /// An array, so that the type can be `Copy`.
    padded: [Column; MAX_COLUMNS_NAMED],
    count: usize,
}

impl Columns {
    pub(super) fn list(&self) -> &[Column] {
        &self.padded[..self.count]
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.list().contains(&column)
    }

    pub(super) fn is_pair(&self) -> bool {
        self.list() == [Column::Board, Column::Goal]
    }

    fn with(mut self, column: Column) -> Result<Columns> {
        let fault = if self.has(Column::Rest) {
            "... must come last".into()
        } else if column != Column::Ignored && self.has(column) {
            format!("the column {column} is there twice")
        } else if self.count == MAX_COLUMNS_NAMED {
            format!("at most {MAX_COLUMNS_NAMED} columns may be named")
        } else {
            self.padded[self.count] = column;
            self.count += 1;
            return Ok(self);
        };
        Err(Error::input(fault))
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Columns> {
        let mut columns = Columns {
            padded: [Column::Ignored; _],
            count: 0,
        };
        for name in text.split(',') {
            columns = columns.with(choice::parse("column", Column::VARIANTS, name.trim())?)?;
        }
        if !columns.has(Column::Board) && !columns.has(Column::Moves) {
            return Err(Error::input("the columns must have board or moves"));
        }
        Ok(columns)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<&str> = self.list().iter().map(<&str>::from).collect();
        f.write_str(&names.join(","))
    }
}

impl fmt::Debug for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Columns({self})")
    }
}
