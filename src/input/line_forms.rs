//! Tries on a line each of the forms that its numbers may have.

use super::{
    cells::{self, DELIMITERS},
    characters::dashed_tiles,
    numbers::{Extent, MARGINS, MAX_NUMBERS, MOST_TOKENS_WITH_COMPACT, Numbers},
    shapes::{size_in_name, with_row_marks},
    size_hint::{SizeHint, breaks_of},
    tokens::{
        self, FEWEST_CELLS, compact, fitting, is_letter_for_blank, is_sound, tile, whole_number,
    },
};
use crate::{error::Result, puzzle::Size};

/// A cell this long is a board in one token, and not one tile.
const COMPACT_CELL_BYTES: usize = 9;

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
        let is_named_row = |cell: &str| {
            let numbers = Numbers::read(cell, size);
            numbers.is_ok_and(|row| {
                row.values.len() == parts[board].values.len() && row.name.is_some() && row.is_flat()
            })
        };
        let name = match &cells[..board] {
            [] => None,
            [first] if is_named_row(first) => return None,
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
