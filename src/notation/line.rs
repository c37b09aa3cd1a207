//! One line of plain text: its numbers, its rows, and any name before them.

use super::text::excerpt;
use crate::{
    error::{Error, Result},
    puzzle::{Board, Size},
};

/// The cells of the largest board, an id and a length.
const MAX_NUMBERS: usize = Size::MAX_SIDE * Size::MAX_SIDE + 2;

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;|()[]{}\"'“”‘’\u{200b}\u{1a}".contains(letter)
}

/// The line without its comment.
pub(super) fn content(line: &str) -> &str {
    if line.trim_start().starts_with("//") {
        ""
    } else {
        line.split('#').next().unwrap_or("")
    }
}

/// Whether there is nothing but separators, or the rule of a drawn grid.
pub(super) fn is_empty(text: &str) -> bool {
    text.chars()
        .all(|letter| is_separator(letter) || "-+=".contains(letter))
}

/// A whole number, perhaps as a spreadsheet or NumPy writes it (`3.0`, `3.`).
pub(super) fn whole_number(token: &str) -> Option<usize> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let is_whole = !whole.is_empty()
        && whole.bytes().all(|digit| digit.is_ascii_digit())
        && fraction.bytes().all(|digit| digit == b'0');
    is_whole.then(|| whole.parse().unwrap_or(usize::MAX))
}

fn tile(token: &str) -> Option<usize> {
    whole_number(token).or_else(|| {
        ["_", "__", ".", "..", "x", "X", "*", "-"]
            .contains(&token)
            .then_some(0)
    })
}

/// A tile for each character: a hex digit, or a space or a mark for the blank.
fn characters(text: &str) -> Option<Vec<usize>> {
    let value = |letter: char| {
        letter
            .to_digit(16)
            .map(|digit| digit as usize)
            .or_else(|| " _.xX*-".contains(letter).then_some(0))
    };
    if text.len() <= 16 && text.matches(' ').count() <= 1 {
        text.chars().map(value).collect()
    } else {
        None
    }
}

/// A whole board in one word, as in `123405786`.
fn compact(text: &str, size: Option<Size>) -> Option<Vec<usize>> {
    let values = characters(text)?;
    let is_usual = [9, 16].contains(&values.len())
        || size.is_some_and(|size| size.cells() == values.len() && fit(&values) == values.len());
    // Other lengths could well be a number or two, so they must be a sound board with its 0.
    (is_usual
        || values.len() >= 4
            && text.contains('0')
            && !text.contains(' ')
            && fit(&values) == values.len())
    .then_some(values)
}

/// How many of `values` can stand on one board: all of them if it is sound.
pub(super) fn fit(values: &[usize]) -> usize {
    let (lowest, mut seen) = (usize::from(!values.contains(&0)), vec![false; values.len()]);
    values
        .iter()
        .filter(|&&value| {
            seen.get_mut(value - lowest)
                .is_some_and(|seen| !std::mem::replace(seen, true))
        })
        .count()
}

/// The sizes that have so many cells.
pub(super) fn sizes_of(cells: usize) -> impl Iterator<Item = Size> {
    (2..=Size::MAX_SIDE)
        .filter(move |rows| cells.is_multiple_of(*rows))
        .filter_map(move |rows| Size::new(rows, cells / rows).ok())
}

/// What is known of the size before a board is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    /// Every board must have this size.
    pub given: Option<Size>,
    /// The size of a board that has as many cells and does not show its rows.
    pub likely: Option<Size>,
}

impl Hint {
    /// The size of `cells` numbers in a row, where that is settled.
    pub fn size_of(self, cells: usize) -> Option<Size> {
        let square = || Size::new(cells.isqrt(), cells.isqrt()).ok();
        let fits = |size: &Size| size.cells() == cells;
        if self.given.is_some() {
            self.given.filter(fits)
        } else {
            self.likely.filter(fits).or_else(|| square().filter(fits))
        }
    }

    /// The board of some numbers that end rows at `breaks`, if they show rows at all.
    pub fn board(self, values: &[usize], breaks: &[usize]) -> Result<Board> {
        let size = match (breaks.first(), self.size_of(values.len()).or(self.given)) {
            (Some(&width), _) => {
                let ends = breaks.iter().copied().chain([values.len()]);
                let widths: Vec<usize> = ends
                    .scan(0, |start, end| Some(end - std::mem::replace(start, end)))
                    .collect();
                let usual = if widths.len() > 2 && widths[1] == widths[2] {
                    widths[1]
                } else {
                    width
                };
                if let Some(row) = widths.iter().position(|&width| width != usual) {
                    return Err(Error::input(format!(
                        "row {} has {} tiles, and should have {usual}",
                        row + 1,
                        widths[row]
                    )));
                }
                Size::new(widths.len(), width)?
            }
            (None, Some(size)) => size,
            (None, None) => return Err(unsettled(values.len())),
        };
        if let Some(given) = self.given.filter(|&given| given != size) {
            return Err(Error::input(format!(
                "the board is {size}, but the size given is {given}"
            )));
        }
        // Without a zero, the highest number is the blank.
        let blank = if values.contains(&0) { 0 } else { size.cells() };
        Board::new(
            size,
            &values
                .iter()
                .map(|&value| if value == blank { 0 } else { value })
                .collect::<Vec<_>>(),
        )
    }
}

fn unsettled(cells: usize) -> Error {
    let sizes: Vec<String> = sizes_of(cells).map(|size| size.to_string()).collect();
    Error::input(match cells {
        0 => "there is no board".into(),
        1 => "one number is no board (if a leading 0 or space was lost, put it back, or write _ for the blank)".into(),
        _ if sizes.is_empty() => format!("{cells} numbers fill no board whose sides are from 2 to {}", Size::MAX_SIDE),
        _ => format!(
            "{cells} numbers are ambiguous: they could be {}; give --size, or put / between rows",
            sizes.join(", ")
        ),
    })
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
    /// Set if the line shows where its board ends: any length is then here, and the values are the board's alone.
    pub framed: Option<Option<usize>>,
}

impl Numbers {
    pub fn read(line: &str, size: Option<Size>) -> Result<Numbers> {
        let text = content(line);
        let unquoted = text.trim().trim_matches(['"', '\'']);
        // The blank may be a space at either end, so try the text with its padding too.
        let whole = [text.trim(), unquoted, text]
            .into_iter()
            .filter_map(|text| compact(text, size))
            .max_by_key(|values| fit(values));
        if let Some(values) = whole {
            return Ok(Numbers {
                values,
                framed: Some(None),
                ..Numbers::default()
            });
        }
        if let Some(numbers) = Numbers::from_fields(text, size) {
            return Ok(numbers);
        }
        let mut numbers = Numbers::default();
        let (name, mut text) = text.split_once(':').unwrap_or(("", text));
        let mut name = name.trim().trim_matches('"').to_string();
        if let Some((before, (tag, after))) = text
            .split_once('(')
            .and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
            && let (true, Ok(size)) = (tag.contains(['x', 'X']), tag.parse())
        {
            (numbers.size, text) = (Some(size), after);
            name.push_str(before.trim());
        }
        let mut words = text
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .peekable();
        let few: Vec<&str> = words.clone().take(17).collect();
        if let Some(values) = (few.len() == 16 && few.concat().len() == 16)
            .then(|| characters(&few.concat()))
            .flatten()
        {
            return Ok(Numbers {
                values,
                first: few[0].into(),
                ..numbers
            });
        }
        while let Some(word) = words.next() {
            if numbers.values.len() > MAX_NUMBERS {
                return Err(Error::input(format!(
                    "there are more numbers than a board of {0}x{0} has, which is the limit",
                    Size::MAX_SIDE
                )));
            }
            let packed = if few.len() <= 3 && word.len() > 3 && numbers.values.len() <= 1 {
                compact(word, size)
            } else {
                None
            };
            if let Some(values) = packed.filter(|values| {
                numbers.framed.is_none() && values.len() > 4 && fit(values) + 2 > values.len()
            }) {
                let length = words
                    .next_if(|word| whole_number(word).is_some())
                    .and_then(whole_number);
                name = [name, std::mem::take(&mut numbers.first)].join(" ");
                (numbers.values, numbers.framed) = (values, Some(length));
            } else if !numbers.add(word, few.len() == 1) {
                if !numbers.values.is_empty() || name.len() > 1000 {
                    return Err(Error::input(format!(
                        "{} is not a tile's number",
                        excerpt(word)
                    )));
                }
                name = [&name, word].join(" ");
            }
        }
        numbers
            .breaks
            .retain(|&at| at > 0 && at < numbers.values.len());
        numbers.breaks.dedup();
        if numbers.values.is_empty() {
            return Err(Error::input(format!(
                "{} is not a board",
                excerpt(content(line).trim())
            )));
        }
        Ok(Numbers {
            name: Some(name.trim().to_string()).filter(|name| !name.is_empty()),
            ..numbers
        })
    }

    /// Adds a number, or several with `/` between rows. If the word is `alone`, its rows may be a digit a tile.
    fn add(&mut self, word: &str, alone: bool) -> bool {
        let by_digits = alone && word.contains('/');
        let piece = |piece: &str| {
            if by_digits {
                characters(piece)
            } else if piece.is_empty() {
                Some(Vec::new())
            } else {
                tile(piece).map(|tile| vec![tile])
            }
        };
        if let Some(value) = tile(word) {
            if self.values.is_empty() {
                self.first = word.into();
            }
            self.values.push(value);
            return true;
        }
        let Some(pieces) = word
            .split('/')
            .take(MAX_NUMBERS)
            .map(piece)
            .collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        for (index, values) in pieces.into_iter().enumerate() {
            self.breaks.extend((index > 0).then_some(self.values.len()));
            self.values.extend(values);
        }
        true
    }

    /// Reads a line whose commas, tabs or the like separate something larger than tiles: rows (`1 2 3; 4 0 5`), or an
    /// id, a board and a length.
    fn from_fields(text: &str, size: Option<Size>) -> Option<Numbers> {
        let delimiter = ['\t', ';', '|', ',']
            .into_iter()
            .find(|&delimiter| text.contains(delimiter))?;
        let mut fields = super::fields::split(text, delimiter, Size::MAX_SIDE + 1)?;
        fields.retain(|field| !is_empty(field) || field.trim() == "-");
        if fields
            .iter()
            .all(|field| tile(field.trim()).is_some() && field.len() < 9)
            || fields.iter().any(|field| field.len() == text.len())
        {
            return None;
        }
        let read: Vec<Option<Numbers>> = fields
            .iter()
            .map(|field| {
                Numbers::read(field, size)
                    .ok()
                    .filter(|read| read.name.is_none())
            })
            .collect();
        let widths: Vec<usize> = read
            .iter()
            .map(|read| read.as_ref().map_or(0, |read| read.values.len()))
            .collect();
        if widths.len() > 1
            && widths.iter().all(|&width| width > 1)
            && read.iter().flatten().all(|row| row.breaks.is_empty())
        {
            let breaks = widths
                .iter()
                .scan(0, |end, width| {
                    Some(*end + width).inspect(|&next| *end = next)
                })
                .take(widths.len() - 1)
                .collect();
            let values = read
                .into_iter()
                .flatten()
                .flat_map(|row| row.values)
                .collect();
            return Some(Numbers {
                values,
                breaks,
                framed: Some(None),
                ..Numbers::default()
            });
        }
        let at = widths
            .iter()
            .rposition(|&width| width >= 4)
            .filter(|&at| at <= 1 && widths.len() <= at + 2 && widths.len() > 1)?;
        let length = fields
            .get(at + 1)
            .map_or(Some(None), |field| whole_number(field.trim()).map(Some))?;
        let name = (at == 1).then(|| fields[0].trim().to_string());
        Some(Numbers {
            name,
            framed: Some(length),
            ..read[at].clone()?
        })
    }

    /// Whether it is bare numbers, which may be a board or a row of one.
    pub fn is_flat(&self) -> bool {
        self.breaks.is_empty() && self.framed.is_none() && self.size.is_none()
    }
}
