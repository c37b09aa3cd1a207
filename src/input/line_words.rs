//! The general form of a line: perhaps a name and a tag, and then a word for each number.

use super::{
    numbers::{Extent, MAX_NUMBERS, MOST_TOKENS_WITH_COMPACT, Numbers, not_a_board, not_a_tile},
    shapes::split_at_tag,
    size_hint::SizeHint,
    tokens::{
        self, CELLS_IN_HEX, FEWEST_CELLS, characters, compact, fitting, is_letter_for_blank, tile,
        whole_number,
    },
};
use crate::{error::Result, puzzle::Size};

/// A name that has grown longer than this is some other text.
const MAX_NAME_BYTES: usize = 1000;

impl Numbers {
    /// Reads numbers with any separators between them, and any name or tag before them.
    pub fn from_tokens(line: &str, size: Option<Size>) -> Result<Numbers> {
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
