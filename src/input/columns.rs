//! What a line of values without names holds.

use super::{
    fields::{Fields, is_board, read_size},
    names::{FieldName, named_goal},
    remark::{Remarks, Topic},
    tiles::{Known, distinct_below, no_size},
    tokens::{Border, Line, MIN_CELLS, Row, Token, content},
};
use crate::{
    choice,
    error::{Error, Result},
    puzzle::{MoveStyle, Size},
};
use std::{fmt, ops::Range, str::FromStr};
use strum::VariantArray;

/// Numbers with no more faults than this are a faulty board, and not a smaller board and more.
const MAX_FAULTS: usize = 2;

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

/// The columns of a line, in order. It parses from, and prints as, names with commas between them.
///
/// The names are `id`, `size`, `board`, `goal`, `moves`, `length`, `_` for a value to ignore, and a
/// last `...` for the rest. Without `board`, the board is what the `moves` make of the goal.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(Vec<Column>);

impl Columns {
    pub(super) fn has(&self, column: Column) -> bool {
        self.0.contains(&column)
    }

    pub(super) fn is_pair(&self) -> bool {
        self.0 == [Column::Board, Column::Goal]
    }

    /// The margins, if the columns are no more than those and a board.
    pub(super) fn margins(&self) -> Option<Margins> {
        let text = self.to_string();
        Margins::ALL.into_iter().find(|it| it.to_string() == text)
    }

    /// Whether a line is to be cut into these columns. A heading is not, nor is half of a pair.
    pub(super) fn suit(&self, line: &Line, style: MoveStyle) -> bool {
        let row = line.row();
        let is_lone_number = row.len() == 1 && row.numbers().count() == 1 && !row.has_tiles();
        if self.is_pair() {
            let is_twice = distinct_below(row.numbers(), row.len()) <= row.len() / 2 + MAX_FAULTS;
            let has_all = row.numbers().all(|number| number <= row.len());
            let has_goal = row.len() > 1 && row.texts().last().is_some_and(is_whole_value);
            return (is_twice && has_all && row.len() >= 2 * MIN_CELLS) || has_goal;
        }
        match self.has(Column::Board) {
            true => !line.is_words() && !is_lone_number && self.margins().is_none(),
            false => !is_lone_number || style == MoveStyle::Numbers,
        }
    }

    /// The fields of a line. A column ends after as many tokens as it needs.
    pub(super) fn fields(
        &self,
        line: &Line,
        known: Known,
        remarks: &mut Remarks,
    ) -> Result<Fields> {
        let mut fields = Fields::default();
        let mut columns = &self.0[..];
        if let (Some(name), [Column::Id, later @ ..]) = (&line.tokens().name, columns) {
            fields.add(FieldName::Id, name);
            columns = later;
        }
        let mut left = line.row();
        let mut cells = known.size.map(Size::cells);
        while let [column, later @ ..] = columns {
            let count = match column {
                Column::Rest => left.len(),
                Column::Moves => move_tokens(left, later, known.move_style),
                Column::Board | Column::Goal => match board_words(left).or(cells) {
                    Some(count) => count,
                    None => *cells.insert(cells_in(left, later, known)?),
                },
                Column::Id | Column::Ignored => value_tokens(left),
                Column::Size | Column::Length => 1,
            };
            if count > left.len() {
                let fault = format!("the line ends before its {column} does");
                return Err(Error::input(fault));
            }
            let value = left.part(0..count);
            let has_each_tile = |cells| distinct_below(value.numbers(), cells) == cells;
            // Moves in the last column may have more tokens than are read.
            let first = value.tokens.first().filter(|_| later.is_empty());
            let moves = first.map_or(value.text(), |it| content(&line.text[it.start..]));
            match column {
                Column::Id => fields.add(FieldName::Id, value.text()),
                Column::Size => fields.add(FieldName::Size, value.text()),
                Column::Board => fields.add(FieldName::Board, value.text()),
                Column::Goal => fields.add(FieldName::Goal, value.text()),
                Column::Length => fields.add(FieldName::Length, value.text()),
                Column::Moves if self.has(Column::Board) => fields.add(FieldName::Moves, moves),
                Column::Moves => fields.add(FieldName::Scramble, moves),
                _ if cells.is_some_and(has_each_tile) || value.texts().any(is_board) => {
                    let topic = Topic::IgnoredBoard(String::new());
                    remarks.add(topic, "the ignored columns hold a board");
                }
                Column::Rest | Column::Ignored => {}
            }
            if *column == Column::Size {
                cells = Some(read_size(value.text())?.cells());
            }
            left = left.part(count..left.len());
            columns = later;
        }
        match left.len() {
            0 => Ok(fields),
            _ => Err(Error::input(format!("the line holds more than {self}"))),
        }
    }
}

/// Whether one token is a goal's name, or a board with a character a tile.
fn is_whole_value(text: &str) -> bool {
    named_goal(text).is_some() || (Line::new(0, text).row().has_tiles() && !text.contains('+'))
}

/// How many of a row's first tokens are a board in words, such as `123/405/786`, or a goal's name.
fn board_words(row: Row) -> Option<usize> {
    let is_whole = is_whole_value(row.texts().next()?);
    let later = row.tokens[1..].iter();
    let words = 1 + later.take_while(|it| it.border == Border::Slash).count();
    (words > 1 || is_whole).then_some(words)
}

/// How many of a row's first tokens are one value. A word takes the rest of its cell with it.
fn value_tokens(row: Row) -> usize {
    let is_in_cell = |token: &&Token| token.border == Border::Space;
    let cell = 1 + row.tokens.iter().skip(1).take_while(is_in_cell).count();
    let is_text = cell < row.len() && row.tokens[0].is_word && !row.part(0..cell).has_tiles();
    if is_text { cell } else { 1 }
}

/// How many of a row's first tokens are moves, before the `later` columns.
fn move_tokens(row: Row, later: &[Column], style: MoveStyle) -> usize {
    let singles = later.iter().filter(|&&column| column != Column::Rest);
    match style.notation().filter(|_| !later.is_empty()) {
        Some(style) => row.texts().take_while(|it| style.read(it).is_ok()).count(),
        None => row.len().saturating_sub(singles.count()),
    }
}

/// How many of a row's first tokens are a board of unknown size, before the `later` columns.
fn cells_in(row: Row, later: &[Column], known: Known) -> Result<usize> {
    let is_plain = |column: &Column| matches!(column, Column::Goal | Column::Length | Column::Size);
    if later.iter().all(is_plain) && row.tokens.iter().all(|token| !token.is_word) {
        let goals = usize::from(later.contains(&Column::Goal));
        return Ok(row.len().saturating_sub(later.len() - goals) / (1 + goals));
    }
    // The board is the longest start of the row that has the tiles of a board, or nearly.
    let tiles = Vec::from_iter(row.tokens.iter().map(|it| it.number.unwrap_or(0)));
    let tiles_in = |cells: usize| distinct_below(tiles[..cells].iter().copied(), cells);
    let width = (1..row.len()).find(|&at| row.tokens[at].border == Border::Slash);
    let shapes = (2..=Size::MAX_SIDE).map(|rows| rows * width.unwrap_or(rows));
    let counts = shapes.chain(known.likely_size.map(Size::cells));
    let faults = |cells: usize| MAX_FAULTS.min(cells / MIN_CELLS);
    let is_board = |&cells: &usize| cells <= row.len() && tiles_in(cells) + faults(cells) >= cells;
    let cells = counts.filter(is_board).max().unwrap_or(0);
    // The tiles may go on to fill a board that is not square.
    let mut highest = 0;
    let counts = (1..=row.len()).filter(|&count| {
        highest = tiles[count - 1].max(highest);
        highest == count - 1 && highest > cells
    });
    match counts.last().filter(|&count| tiles_in(count) == count) {
        Some(count) => Err(no_size(count)),
        None if cells == 0 => Err(Error::input("no board starts where the columns have one")),
        None => Ok(cells),
    }
}

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Columns> {
        let mut columns = Columns(Vec::new());
        for name in text.split(',') {
            let column = choice::parse("column", Column::VARIANTS, name.trim())?;
            if columns.0.last() == Some(&Column::Rest) {
                return Err(Error::input("... must come last"));
            }
            if column != Column::Ignored && columns.has(column) {
                return Err(Error::input(format!("the column {column} is there twice")));
            }
            columns.0.push(column);
        }
        if !columns.has(Column::Board) && !columns.has(Column::Moves) {
            return Err(Error::input("the columns must have board or moves"));
        }
        Ok(columns)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<&str> = self.0.iter().map(<&str>::from).collect();
        f.write_str(&names.join(","))
    }
}

/// Whether a line has an id before its board, and a length after it. It prints as [`Columns`] do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Margins {
    pub length: bool,
    pub id: bool,
}

impl Margins {
    pub const BOARD: Margins = Margins::new(false, false);
    const ID: Margins = Margins::new(true, false);
    const LENGTH: Margins = Margins::new(false, true);
    pub const BOTH: Margins = Margins::new(true, true);
    /// The plainest first.
    pub const ALL: [Margins; 4] = [Self::BOARD, Self::ID, Self::LENGTH, Self::BOTH];

    pub const fn new(id: bool, length: bool) -> Margins {
        Margins { length, id }
    }

    /// The tokens of a line that are its board. Words before it are an id under any margins.
    pub fn board_range(self, line: &Line) -> Range<usize> {
        let tokens = line.tokens();
        let starts_with_word = tokens.list.first().is_some_and(|it| it.is_word);
        let has_id = self.id && (tokens.name.is_none() || starts_with_word);
        let count = tokens.list.len();
        let start = tokens.leading_words.max(has_id.into()).min(count);
        start..count.saturating_sub(self.length.into()).max(start)
    }
}

impl fmt::Display for Margins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let id = if self.id { "id," } else { "" };
        let length = if self.length { ",length" } else { "" };
        write!(f, "{id}board{length}")
    }
}
