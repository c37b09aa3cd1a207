//! One line of plain text: its numbers, its rows, and any name before them.

use super::{
    cells::{self, DELIMITERS},
    characters::dashed_tiles,
    shapes::{size_in_name, split_at_tag, with_row_marks},
    size_hint::{SizeHint, breaks_of},
    tokens::{
        self, CELLS_IN_HEX, FEWEST_CELLS, characters, compact, fitting, is_sound, tile,
        whole_number,
    },
};
use crate::{
    error::{Error, Result, excerpt},
    puzzle::Size,
};

/// An id and a length.
const MARGINS: usize = 2;
const MAX_NUMBERS: usize = Size::MAX_SIDE * Size::MAX_SIDE + MARGINS;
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
    /// From a tag such as `(3x3)`, or from the name.
    pub size: Option<Size>,
    pub extent: Extent,
}

impl Numbers {
    /// `size` is that of every board, if it is known.
    pub fn read(line: &str, size: Option<Size>) -> Result<Numbers> {
        if let Some(numbers) = Numbers::from_plain_rows(line) {
            return Ok(numbers);
        }
        let mut numbers = match Numbers::after_quoted_name(line, size) {
            Some(numbers) => numbers,
            None => Numbers::from_text(tokens::content(line), size)?,
        };
        let named = numbers.name.as_deref().and_then(size_in_name);
        // A name such as `12x34` need not be a size.
        let suits =
            |size: &Size| (size.cells()..=size.cells() + MARGINS).contains(&numbers.values.len());
        numbers.size = numbers.size.or(named.filter(suits));
        Ok(numbers)
    }

    /// Reads a board as this crate prints it, or any numbers with single spaces between them.
    /// Most long inputs are nothing else, and this is several times as quick as the general way.
    fn from_plain_rows(line: &str) -> Option<Numbers> {
        let mut numbers = Numbers::default();
        let mut value = None;
        for byte in line.bytes().chain([b' ']) {
            if byte.is_ascii_digit() {
                let longer = 10 * value.unwrap_or(0) + usize::from(byte - b'0');
                value = Some((longer < MAX_NUMBERS).then_some(longer)?);
                continue;
            }
            numbers.values.push(value.take()?);
            match byte {
                b' ' | b'/' if numbers.values.len() > MAX_NUMBERS => return None,
                b' ' => {}
                b'/' => numbers.breaks.push(numbers.values.len()),
                _ => return None,
            }
        }
        numbers.first = line.split([' ', '/']).next()?.into();
        // With fewer words, one of them may be a board with a character a tile.
        let words = numbers.values.len() - numbers.breaks.len();
        (words > MOST_TOKENS_WITH_COMPACT).then_some(numbers)
    }

    fn from_text(text: &str, size: Option<Size>) -> Result<Numbers> {
        tokens::check_length(text)?;
        let text = &*tokens::without_number_types(text);
        // One dash may be the blank of a board in one word.
        let compact = Numbers::from_characters(text, size);
        let is_dashed = compact.is_none() || text.matches('-').count() > 1;
        if is_dashed && let Some(values) = dashed_tiles(text) {
            let first = values[0].to_string();
            return Ok(Numbers {
                values,
                first,
                ..Numbers::default()
            });
        }
        if let Some(numbers) = compact.or_else(|| Numbers::from_cells(text, size)) {
            return Ok(numbers);
        }
        let mut numbers = Numbers::from_tokens(&with_row_marks(text), size)?;
        numbers.fill_empty_cell(text, size);
        Ok(numbers)
    }

    /// Reads a line that starts with a name in quotes, which may hold anything.
    fn after_quoted_name(line: &str, size: Option<Size>) -> Option<Numbers> {
        let (name, rest) = cells::leading_quoted(line)?;
        let is_tiles = |numbers: Numbers| numbers.name.is_none();
        if tokens::is_empty(&name) || Numbers::from_text(&name, size).is_ok_and(is_tiles) {
            return None;
        }
        let rest = tokens::content(rest).trim_start_matches([' ', '\t', ',', ';', '|', ':']);
        let numbers = Numbers::from_text(rest, size).ok()?;
        let is_board = numbers.name.is_none() && numbers.values.len() >= FEWEST_CELLS;
        is_board.then_some(Numbers {
            name: Some(name),
            ..numbers
        })
    }

    /// Takes a line's one empty cell as the blank, if it has all the other tiles of a board.
    fn fill_empty_cell(&mut self, text: &str, size: Option<Size>) {
        let cells = self.values.len() + 1;
        let hint = SizeHint {
            given: size,
            likely: None,
        };
        let lacks_only_blank = || {
            let is_bare = self.is_flat() && self.name.is_none();
            is_bare && !self.values.contains(&0) && is_sound(&self.values)
        };
        if cells <= FEWEST_CELLS || hint.size_of(cells).is_none() || !lacks_only_blank() {
            return;
        }
        let has_each_cell = |&mark: &char| text.matches(mark).count() + 1 == cells;
        let delimiter = DELIMITERS.into_iter().find(has_each_cell);
        let gap = delimiter.and_then(|mark| text.split(mark).position(tokens::is_empty));
        // At either end, it may be only the padding of a wide grid's row.
        let is_inside = |gap: &usize| (1..self.values.len()).contains(gap);
        if let Some(gap) = gap.filter(|gap| size.is_some() || is_inside(gap)) {
            self.values.insert(gap, 0);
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
        let has_blank = |part: &Numbers| part.values.contains(&0);
        let starts_with_name =
            || is_letter_for_blank(&parts[0].first) && parts[1..].iter().any(has_blank);
        if parts.len() < 2 || starts_with_name() {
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
        let labelled = line.split_once(':').or_else(|| line.split_once(" = "));
        let mut text = labelled.map_or(line, |(_, text)| text);
        // All that comes before the numbers is the name.
        let before = |part: &str| part.as_ptr().addr() - line.as_ptr().addr();
        let mut name_end = None;
        if let Some((name, tag, after)) = split_at_tag(text) {
            name_end = Some(before(name) + name.len());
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
                name: name_in(&line[..name_end.unwrap_or(before(leading[0]))]),
                ..numbers
            });
        }

        let mut numbers_start = 0;
        let mut letter_for_blank = None;
        let mut tokens = tokens.peekable();
        while let Some(token) = tokens.next() {
            if numbers.values.len() > MAX_NUMBERS {
                return Err(tokens::too_many_numbers());
            }
            let is_first = numbers.values.is_empty();
            if is_first {
                numbers_start = before(token);
            }
            let may_be_board = leading.len() <= MOST_TOKENS_WITH_COMPACT
                && numbers.values.len() <= 1
                && numbers.extent == Extent::Open;
            if may_be_board && let Some(values) = nearly_sound_compact(token, size) {
                let length = tokens.next_if(|token| whole_number(token).is_some());
                // A number before the board is its id.
                numbers_start = before(token);
                numbers.values = values;
                numbers.extent = Extent::Closed {
                    length: length.and_then(whole_number),
                };
            } else if let Some(value) = tile(token) {
                numbers.add_tile(value, token);
            } else if !is_first && is_letter_for_blank(token) {
                letter_for_blank = Some(token);
                numbers.add_tile(0, token);
            } else if let Some(rows) = split_at_slashes(token, leading.len()) {
                numbers.add_rows(rows);
            } else if !is_first || before(token) > MAX_NAME_BYTES {
                return Err(not_a_tile(token));
            }
        }
        if numbers.values.is_empty() {
            return Err(not_a_board(line.trim()));
        }
        let blanks = || numbers.values.iter().filter(|&&value| value == 0).count();
        if let Some(letter) = letter_for_blank.filter(|_| blanks() > 1) {
            return Err(not_a_tile(letter));
        }
        numbers
            .breaks
            .retain(|&at| at > 0 && at < numbers.values.len());
        numbers.breaks.dedup();
        numbers.name = name_in(&line[..name_end.unwrap_or(numbers_start)]);
        if labelled.is_none() {
            numbers.take_name_as_blank(size);
        }
        Ok(numbers)
    }

    /// A first `B` is the blank and not a name, unless the rest is a board without it.
    fn take_name_as_blank(&mut self, size: Option<Size>) {
        let hint = SizeHint {
            given: size,
            likely: None,
        };
        // Four tiles are likelier to be the rest of a row.
        let is_board = |values: &[usize]| {
            values.len() > FEWEST_CELLS && hint.board(values, &self.breaks).is_ok()
        };
        let is_blank = self.name.as_deref().is_some_and(is_letter_for_blank)
            && !self.values.contains(&0)
            && !is_board(&self.values)
            && !is_board(&self.values[..self.values.len() - 1]);
        if is_blank {
            self.first = self.name.take().unwrap_or_default();
            self.values.insert(0, 0);
            self.breaks.iter_mut().for_each(|at| *at += 1);
        }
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

fn is_letter_for_blank(token: &str) -> bool {
    token.eq_ignore_ascii_case("b")
}

/// The name in the text before some numbers, without what parts it from them.
fn name_in(text: &str) -> Option<String> {
    let is_padding = |letter: char| letter.is_whitespace() || ",;|:=\"'[({".contains(letter);
    let name = if text.starts_with(tokens::is_separator) {
        text.trim_matches(|letter| is_padding(letter) || tokens::is_separator(letter))
    } else {
        text.trim_end_matches(is_padding)
    };
    (!name.is_empty()).then(|| name.into())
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
        _ if token.contains('/') && is_letter_for_blank(piece) => Some(vec![0]),
        _ => Some(vec![tile(piece)?]),
    };
    token.split('/').take(MAX_NUMBERS).map(values).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::truth::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn the_quick_way_reads_what_the_general_way_does(line in "([0-9]{1,3}[ /]){3,17}[0-9]") {
            if let Some(quick) = Numbers::from_plain_rows(&line) {
                let general = Numbers::from_text(&line, None).unwrap();
                prop_assert!(general.extent == Extent::Open && general.name.is_none());
                prop_assert_eq!(quick.values, general.values);
                prop_assert_eq!(quick.breaks, general.breaks);
            }
        }
    }
}
