//! Lists in brackets, as Python, NumPy, C and JSON write them.

use super::{
    groups::repeats,
    lines::{Lines, MAX_LINE_BYTES},
    tokens::{CLOSERS, Line, MIN_CELLS, OPENERS, Row, border_of, content, is_wrapper},
};
use crate::error::{Error, Result};
use std::{ops::Range, sync::Arc};

/// The items that are looked at to tell a list of records from one board.
const ITEMS_SAMPLED: usize = 4;

/// Follows the depth of brackets through some text, outside strings.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Nesting {
    fn feed(&mut self, byte: u8) {
        match byte {
            _ if std::mem::take(&mut self.after_backslash) => {}
            b'\\' => self.after_backslash = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'[' | b'(' | b'{' => self.depth += 1,
            b']' | b')' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// Where the outermost bracket is, if a line is a list. A name may come first, as in `a = [`.
pub(super) fn list_start(line: &str) -> Option<usize> {
    let from = |start: usize| {
        let bracket = start + line[start..].find(OPENERS)?;
        match line[start..bracket].trim_start() {
            "" => Some(bracket),
            name if is_wrapper(name) => Some(bracket + line[bracket..].find('[')?),
            _ => None,
        }
    };
    memchr::memchr3(b'[', b'(', b'{', line.as_bytes())?;
    from(0).or_else(|| from(content(line).find([':', '='])? + 1))
}

pub(super) fn is_object(text: &str) -> bool {
    text.starts_with('{') && text.contains(':')
}

/// Makes one line of the next, which is `first`, and those that its list runs on into.
pub(super) fn join_lines(lines: &mut Lines, first: &Arc<Line>, start: usize) -> Result<Arc<Line>> {
    let mut nesting = Nesting::default();
    let mut text = String::new();
    let mut line = first.clone();
    loop {
        // Outside strings, `#` starts a comment.
        let has_strings = line.text.contains('"');
        let code = has_strings.then_some(&*line.text);
        let code = code.unwrap_or_else(|| content(&line.text));
        let from = if text.is_empty() { start } else { 0 };
        code.bytes().skip(from).for_each(|byte| nesting.feed(byte));
        if nesting.depth == 0 && text.is_empty() {
            return Ok(line);
        }
        lines.skip(1);
        if text.len() + code.len() > MAX_LINE_BYTES || text.try_reserve(code.len() + 1).is_err() {
            return Err(Error::input("a list is too long: write one record a line"));
        }
        text.extend([code, " "]);
        if nesting.depth == 0 {
            line = Arc::new(Line::new(first.number, text));
            lines.put_back(line.clone());
            return Ok(line);
        }
        // An object at the margin starts the next record, so a torn line of JSON costs only itself.
        let is_torn = |next: &Line| first.text.starts_with("{\"") && next.text.starts_with('{');
        let next = lines.peek(0).filter(|next| !is_torn(next));
        line = next.ok_or_else(|| Error::input("a bracket is never closed"))?;
    }
}

/// The records of a line, which are cut out one at a time, and the byte after the last one taken.
#[derive(Clone)]
pub(super) struct Items(pub Arc<Line>, usize);

impl Items {
    /// The items of the list that opens at `start`, if they are records and not a board's rows.
    pub fn of_list(line: &Arc<Line>, start: usize) -> Option<Items> {
        let items = Items(line.clone(), start + 1);
        let sample = items.clone().take(ITEMS_SAMPLED).map(|it| &line.text[it]);
        let sample: Vec<&str> = sample.filter(|item| is_record(item)).collect();
        let are_boards = |first: Row, second: Row| match first.len() {
            1 => first.has_tiles(),
            _ if first.split_rows().len() > 1 => true,
            cells => cells >= MIN_CELLS && repeats(first, second),
        };
        let lines: Vec<Line> = sample.iter().map(|&item| Line::new(0, item)).collect();
        let are_records = sample.iter().any(|item| is_object(item))
            || matches!(&lines[..], [first, second, ..] if are_boards(first.row(), second.row()));
        are_records.then_some(items)
    }

    /// The boards of a line that has several, with nothing but a stronger border between them.
    pub fn of_line(line: &Line, cells: usize) -> Option<Items> {
        let parts = (line.row().len() > cells).then(|| line.row().split_rows())?;
        if parts.len() < 2 || parts[0].len() != cells || !repeats(parts[0], parts[1]) {
            return None;
        }
        let list = parts.iter().map(|part| format!("[{}]", part.text()));
        let line = Line::new(line.number, list.collect::<String>());
        Some(Items(line.into(), 0))
    }
}

/// Whether an item is in brackets or quotes. Any other is no record.
pub(super) fn is_record(item: &str) -> bool {
    item.starts_with(['"', '\'']) || item.ends_with(CLOSERS)
}

impl Iterator for Items {
    /// An item's bytes in the line.
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let Items(line, position) = self;
        let text = &line.text;
        let is_between = |letter: char| letter.is_whitespace() || ",;".contains(letter);
        let rest = text[*position..].trim_start_matches(is_between);
        // Whatever follows the list is an item too, so that it is not lost.
        let rest = match rest.starts_with(CLOSERS) {
            true => content(rest).trim_start_matches(|letter| border_of(letter).is_some()),
            false => rest,
        };
        let start = rest.as_ptr().addr() - text.as_ptr().addr();
        let mut nesting = Nesting::default();
        let mut length = 0;
        for byte in rest.bytes() {
            let is_outside = nesting.depth == 0 && !nesting.in_string;
            let has_closed = || b")]}".contains(&rest.as_bytes()[length - 1]);
            if length > 0 && is_outside && (has_closed() || b",)]}".contains(&byte)) {
                break;
            }
            nesting.feed(byte);
            length += 1;
        }
        *position = start + length;
        (length > 0).then(|| start..start + rest[..length].trim_end().len())
    }
}
