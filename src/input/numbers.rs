//! One line of plain text: its numbers, its rows, and any name before them.

use super::{
    cells::{self, DELIMITERS},
    size_hint::breaks_of,
    tokens::{self, CELLS_IN_HEX, FEWEST_CELLS, characters, compact, fitting, tile, whole_number},
};
use crate::{
    error::{Error, Result, excerpt},
    puzzle::Size,
};

/// The cells of the largest board, an id and a length.
const MAX_NUMBERS: usize = Size::MAX_SIDE * Size::MAX_SIDE + 2;
/// An id, a board in one token, and a length.
const MOST_TOKENS_WITH_COMPACT: usize = 3;
/// A name that has grown longer than this is some other text.
const MAX_NAME_BYTES: usize = 1000;
/// A cell this long is a board in one token, and not one tile.
const COMPACT_CELL_BYTES: usize = 9;

/// Whether a line shows which of its numbers are the board.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Extent {
    /// It does not: the first may be an id, and the last a length.
    #[default]
    Open,
    /// The values are the board's alone, and this is the length after them.
    Closed { length: Option<usize> },
}

impl Extent {
    const BOARD_ALONE: Extent = Extent::Closed { length: None };
}

/// The numbers of a line.
#[derive(Clone, Default)]
pub(super) struct Numbers {
    /// Text before the numbers.
    pub name: Option<String>,
    pub values: Vec<usize>,
    /// The first value as it was written, in case it is an id.
    pub first: String,
    /// How many values come before each break between rows.
    pub breaks: Vec<usize>,
    /// From a tag such as `(3x3)`.
    pub size: Option<Size>,
    pub extent: Extent,
}

impl Numbers {
    /// `size` is that of every board, if it is known.
    pub fn read(line: &str, size: Option<Size>) -> Result<Numbers> {
        let text = tokens::content(line);
        match Numbers::from_characters(text, size).or_else(|| Numbers::from_cells(text, size)) {
            Some(numbers) => Ok(numbers),
            None => Numbers::from_tokens(text, size),
        }
    }

    /// Whether it is bare numbers, which may be a board or a row of one.
    pub fn is_flat(&self) -> bool {
        self.breaks.is_empty() && self.extent == Extent::Open && self.size.is_none()
    }

    /// Reads a line that is nothing but a character for each tile.
    fn from_characters(text: &str, size: Option<Size>) -> Option<Numbers> {
        let unquoted = text.trim().trim_matches(['"', '\'']);
        // The blank may be a space at either end, so try the text with its padding too.
        let values = [text.trim(), unquoted, text]
            .into_iter()
            .filter_map(|text| compact(text, size))
            .max_by_key(|values| fitting(values))?;
        Some(Numbers {
            values,
            extent: Extent::BOARD_ALONE,
            ..Numbers::default()
        })
    }

    /// Reads a line whose commas, tabs or the like separate something larger than tiles: rows
    /// (`1 2 3; 4 0 5`), or an id, a board and a length.
    fn from_cells(text: &str, size: Option<Size>) -> Option<Numbers> {
        let delimiter = DELIMITERS
            .into_iter()
            .find(|&delimiter| text.contains(delimiter))?;
        let mut cells = cells::split(text, delimiter, Size::MAX_SIDE + 1)?;
        cells.retain(|cell| !tokens::is_empty(cell) || cell.trim() == "-");
        let is_one_tile =
            |cell: &String| tile(cell.trim()).is_some() && cell.len() < COMPACT_CELL_BYTES;
        let is_whole_line = |cell: &String| cell.len() == text.len();
        if cells.iter().all(is_one_tile) || cells.iter().any(is_whole_line) {
            return None;
        }
        // A cell that is not bare numbers counts as none.
        let read = |cell: &String| match Numbers::read(cell, size) {
            Ok(numbers) if numbers.name.is_none() => numbers,
            _ => Numbers::default(),
        };
        let parts: Vec<Numbers> = cells.iter().map(read).collect();
        if parts.len() < 2 {
            return None;
        }
        if parts
            .iter()
            .all(|part| part.values.len() > 1 && part.breaks.is_empty())
        {
            return Some(Numbers {
                breaks: breaks_of(parts.iter().map(|row| row.values.len())),
                values: parts.into_iter().flat_map(|row| row.values).collect(),
                extent: Extent::BOARD_ALONE,
                ..Numbers::default()
            });
        }
        let board = parts
            .iter()
            .rposition(|part| part.values.len() >= FEWEST_CELLS)?;
        let name = match &cells[..board] {
            [] => None,
            [id] => Some(id.trim().to_string()),
            _ => return None,
        };
        let length = match &cells[board + 1..] {
            [] => None,
            [length] => Some(whole_number(length.trim())?),
            _ => return None,
        };
        Some(Numbers {
            name,
            extent: Extent::Closed { length },
            ..parts[board].clone()
        })
    }

    /// Reads numbers with any separators between them, and any name or tag before them.
    fn from_tokens(line: &str, size: Option<Size>) -> Result<Numbers> {
        let mut numbers = Numbers::default();
        let (label, mut text) = line.split_once(':').unwrap_or(("", line));
        let mut name = label.trim().trim_matches('"').to_string();
        if let Some((before, tag, after)) = split_at_size_tag(text) {
            name.push_str(before.trim());
            numbers.size = Some(tag);
            text = after;
        }
        let tokens = text
            .split(tokens::is_separator)
            .filter(|token| !token.is_empty());
        let leading: Vec<&str> = tokens.clone().take(CELLS_IN_HEX + 1).collect();
        if let Some(values) = spaced_hex_digits(&leading) {
            return Ok(Numbers {
                values,
                first: leading[0].into(),
                ..numbers
            });
        }

        let mut tokens = tokens.peekable();
        while let Some(token) = tokens.next() {
            if numbers.values.len() > MAX_NUMBERS {
                let side = Size::MAX_SIDE;
                return Err(Error::input(format!(
                    "there are more numbers than a board of {side}x{side} has, which is the limit"
                )));
            }
            let may_be_board = leading.len() <= MOST_TOKENS_WITH_COMPACT
                && numbers.values.len() <= 1
                && numbers.extent == Extent::Open;
            if may_be_board && let Some(values) = nearly_sound_compact(token, size) {
                let length = tokens.next_if(|token| whole_number(token).is_some());
                // A number before the board is its id.
                name = [name, std::mem::take(&mut numbers.first)].join(" ");
                numbers.values = values;
                numbers.extent = Extent::Closed {
                    length: length.and_then(whole_number),
                };
            } else if let Some(value) = tile(token) {
                numbers.add_tile(value, token);
            } else if let Some(rows) = split_at_slashes(token, leading.len()) {
                numbers.add_rows(rows);
            } else if numbers.values.is_empty() && name.len() <= MAX_NAME_BYTES {
                name = [&name, token].join(" ");
            } else {
                return Err(not_a_tile(token));
            }
        }
        if numbers.values.is_empty() {
            return Err(not_a_board(line.trim()));
        }
        numbers
            .breaks
            .retain(|&at| at > 0 && at < numbers.values.len());
        numbers.breaks.dedup();
        numbers.name = Some(name.trim())
            .filter(|name| !name.is_empty())
            .map(String::from);
        Ok(numbers)
    }

    fn add_tile(&mut self, value: usize, token: &str) {
        if self.values.is_empty() {
            self.first = token.into();
        }
        self.values.push(value);
    }

    /// Adds values with a break between each two lists of them.
    fn add_rows(&mut self, rows: Vec<Vec<usize>>) {
        for (index, values) in rows.into_iter().enumerate() {
            if index > 0 {
                self.breaks.push(self.values.len());
            }
            self.values.extend(values);
        }
    }
}

pub(super) fn not_a_tile(text: &str) -> Error {
    Error::input(format!("{} is not a tile's number", excerpt(text)))
}

pub(super) fn not_a_board(text: &str) -> Error {
    Error::input(format!("{} is not a board", excerpt(text)))
}

/// The text before a tag such as `(3x3)`, its size, and the text after it.
fn split_at_size_tag(text: &str) -> Option<(&str, Size, &str)> {
    let (before, rest) = text.split_once('(')?;
    let (tag, after) = rest.split_once(')')?;
    if !tag.contains(['x', 'X']) {
        return None;
    }
    Some((before, tag.parse().ok()?, after))
}

/// The tiles of a 4x4 that is written `1 2 ... 9 a b c d e f 0`.
fn spaced_hex_digits(tokens: &[&str]) -> Option<Vec<usize>> {
    let is_such = tokens.len() == CELLS_IN_HEX && tokens.iter().all(|token| token.len() == 1);
    if is_such {
        characters(&tokens.concat())
    } else {
        None
    }
}

/// A board in one token among others. It must be too long for an id or a length, and have at most
/// one fault.
fn nearly_sound_compact(token: &str, size: Option<Size>) -> Option<Vec<usize>> {
    let values = compact(token, size)?;
    let faults = values.len() - fitting(&values);
    (values.len() > FEWEST_CELLS && faults <= 1).then_some(values)
}

/// The values between the slashes of one of a line's `token_count` tokens. That is at most one
/// value each (`3/4`), unless the token is alone and has a character a tile (`123/405/786`).
fn split_at_slashes(token: &str, token_count: usize) -> Option<Vec<Vec<usize>>> {
    let has_whole_rows = token_count == 1 && token.contains('/');
    let values = |piece: &str| match piece {
        _ if has_whole_rows => characters(piece),
        "" => Some(Vec::new()),
        _ => Some(vec![tile(piece)?]),
    };
    token.split('/').take(MAX_NUMBERS).map(values).collect()
}
