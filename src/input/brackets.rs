//! Lists in brackets, as Python, NumPy and JSON write them.

use super::{
    labels::split_at_mark,
    lines::{Lines, MAX_LINE_BYTES},
    margins::Margins,
    numbers::Numbers,
    record::Quantity,
    size_hint::SizeHint,
    tokens::{self, content, lone_cell},
};
use crate::{
    error::{Error, Result},
    puzzle::Board,
};
use std::ops::Range;

/// A list of results, each with a board in rows, nests four deep.
const MAX_NESTING: usize = 32;
/// What a list is printed inside, as in `array([...], dtype=int64)`.
const WRAPPERS: [&str; 5] = ["array", "np.array", "numpy.array", "tensor", "matrix"];
/// The items that are looked at to tell a list of records from one faulty board.
const ITEMS_SAMPLED: usize = 8;
/// An item no longer than this may be a row of four, though it reads as a 2x2.
const LONGEST_SHORT_ROW: usize = 16;

/// Follows the depth of brackets through some text, outside strings.
#[derive(Default)]
struct Nesting {
    depth: usize,
    deepest: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Nesting {
    fn feed(&mut self, letter: char) {
        if std::mem::take(&mut self.after_backslash) {
            return;
        }
        match letter {
            '\\' => self.after_backslash = self.in_string,
            '"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            '[' | '(' | '{' => self.depth += 1,
            ']' | ')' | '}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.deepest = self.deepest.max(self.depth);
    }

    fn feed_all(&mut self, text: &str) {
        text.chars().for_each(|letter| self.feed(letter));
    }

    /// Whether it is in the outermost list, and in none of its items.
    fn is_between_items(&self) -> bool {
        self.depth == 1 && !self.in_string
    }
}

/// Takes the next lines as one text, if they open an object, a list of lists, or a list that runs
/// on. A label may come first, as in `board = [[...`.
pub(super) fn take(lines: &mut Lines) -> Option<(Option<String>, Result<String>)> {
    let line = lines.text(0)?;
    let (label, first) = split_at_mark(line).unwrap_or(("", line));
    let first = first.trim_start();
    let before = &first[..first.find(['[', '(', '{'])?];
    if !(before.is_empty() || before.ends_with("array") || before == "tensor") {
        return None;
    }
    let mut nesting = Nesting::default();
    nesting.feed_all(first);
    // One flat list of numbers is a line like any other: a board, or a row of one.
    let is_flat = nesting.deepest == 1 && nesting.depth == 0;
    if before.is_empty() && is_flat && !first.starts_with('{') && !first.contains('"') {
        return None;
    }
    // So is a labelled list with more after it, such as a length.
    let has_label = !label.is_empty();
    let is_alone = || lone_cell(first).ends_with([']', ')', '}']);
    if has_label && nesting.depth == 0 && !is_alone() {
        return None;
    }
    let label = has_label.then(|| lone_cell(label).to_string());
    let start = line.len() - first.len();
    let mut first = lines.next()?.text;
    first.drain(..start);
    if has_label && !first.starts_with('{') {
        first.truncate(content(&first).len());
    }
    Some((label, take_rest(first, nesting, lines)))
}

fn take_rest(mut text: String, mut nesting: Nesting, lines: &mut Lines) -> Result<String> {
    let is_object = text.trim_start().starts_with('{');
    while nesting.depth > 0 && nesting.deepest <= MAX_NESTING {
        // An object at the margin starts the next record, so a torn line costs only itself.
        let goes_on = lines
            .text(0)
            .is_some_and(|next| !(is_object && next.starts_with('{')));
        let Some(line) = goes_on.then(|| lines.next()).flatten() else {
            return Err(Error::input("a bracket is never closed"));
        };
        let more = line.text.len();
        if text.len() + more > MAX_LINE_BYTES || text.try_reserve(more + 1).is_err() {
            let fault = "a list is too long: the limit is 64 MiB; write one record a line";
            return Err(Error::input(fault));
        }
        nesting.feed_all(&line.text);
        text.extend([" ", &line.text]);
    }
    if nesting.deepest > MAX_NESTING {
        let fault = format!("brackets are nested too deep: the limit is {MAX_NESTING}");
        return Err(Error::input(fault));
    }
    // The text may be long, so it is cut in place.
    let list = unwrapped(&text).trim_end().trim_end_matches([',', ';']);
    let start = list.as_ptr().addr() - text.as_ptr().addr();
    text.truncate(start + list.len());
    text.drain(..start);
    Ok(text)
}

/// The list inside `array(...)` or the like, or else all the text.
pub(super) fn unwrapped(text: &str) -> &str {
    let inside = || {
        let name = text.trim_start().split('(').next()?;
        WRAPPERS.contains(&name).then_some(())?;
        text.get(text.find('[')?..=text.rfind(']')?)
    };
    inside().unwrap_or(text)
}

/// What some brackets hold.
pub(super) enum Bracketed {
    Object(String),
    Board(Result<Board>),
    /// Objects or boards.
    List(Items),
}

pub(super) fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(':')
}

fn as_board(text: &str, hint: SizeHint) -> Result<Board> {
    tokens::check_length(text)?;
    let numbers = Numbers::read(&with_slashes(text), hint.given)?;
    Margins::BOARD.read(&numbers, hint).board
}

/// What a text that was [taken](take) holds.
pub(super) fn contents(text: Result<String>, hint: SizeHint, quantity: Quantity) -> Bracketed {
    let text = match text {
        Ok(text) if is_object(&text) => return Bracketed::Object(text),
        Ok(text) => text,
        Err(error) => return Bracketed::Board(Err(error)),
    };
    let whole = as_board(&text, hint);
    if whole.is_ok() {
        return Bracketed::Board(whole);
    }
    let first = item_after(&text, 1);
    let spans = std::iter::successors(first, |last| item_after(&text, last.end));
    let sample: Vec<&str> = spans.take(ITEMS_SAMPLED).map(|span| &text[span]).collect();
    let is_record = |item: &&str| {
        item.contains(':') || (item.len() > LONGEST_SHORT_ROW && as_board(item, hint).is_ok())
    };
    let are_rows = quantity == Quantity::One && sample.len() > 1;
    if are_rows || !sample.iter().any(is_record) {
        return Bracketed::Board(whole);
    }
    Bracketed::List(Items {
        text,
        read: 1,
        latest: 0,
        stray: None,
    })
}

/// The items of a list that are lists, objects or strings. They are read one at a time.
pub(super) struct Items {
    text: String,
    /// The bytes that have been read.
    read: usize,
    /// Where the latest item starts.
    latest: usize,
    /// What has been passed over.
    stray: Option<Range<usize>>,
}

impl Items {
    pub fn next(&mut self, hint: SizeHint) -> Option<Bracketed> {
        let span = item_after(&self.text, self.read);
        let between = self.read..span.as_ref().map_or(self.text.len(), |span| span.start);
        self.stray = Some(between).filter(|between| !tokens::is_empty(&self.text[between.clone()]));
        let span = span?;
        self.latest = span.start;
        self.read = span.end;
        let item = &self.text[span];
        Some(if item.starts_with('{') {
            Bracketed::Object(item.into())
        } else {
            Bracketed::Board(as_board(item, hint))
        })
    }

    pub fn has_more(&self) -> bool {
        item_after(&self.text, self.read).is_some()
    }

    /// Whether the latest item is one flat list.
    pub fn was_flat(&self) -> bool {
        let item = self.text.get(self.latest + 1..self.read).unwrap_or("");
        !item.contains(['[', '(', '{', '/', ':'])
    }

    /// Any text between the last two items, or after them all.
    pub fn stray(&self) -> Option<&str> {
        Some(self.text[self.stray.clone()?].trim_matches(tokens::is_separator))
    }
}

/// The next item of a list, from a byte that lies between its items.
fn item_after(list: &str, from: usize) -> Option<Range<usize>> {
    let mut nesting = Nesting {
        depth: 1,
        ..Nesting::default()
    };
    let mut start = None;
    for (offset, letter) in list.get(from..)?.char_indices() {
        let at = from + offset;
        nesting.feed(letter);
        match start {
            _ if nesting.depth == 0 => break,
            Some(start) if nesting.is_between_items() => {
                return Some(start..at + letter.len_utf8());
            }
            None if !nesting.is_between_items() => start = Some(at),
            _ => {}
        }
    }
    None
}

/// A list of rows as one line with `/` between them.
pub(super) fn with_slashes(list: &str) -> String {
    tokens::without_number_types(list)
        .replace([']', ')', '}'], " / ")
        .replace("null", "0")
        .replace("None", "0")
        .replace([',', '"', '\''], " ")
}
