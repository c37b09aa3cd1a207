//! Lists in brackets, as Python, NumPy and JSON write them.

use super::{
    columns::Columns,
    lines::{Lines, MAX_LINE_BYTES},
    numbers::Numbers,
    record::Quantity,
    size_hint::SizeHint,
};
use crate::{
    error::{Error, Result},
    puzzle::Board,
};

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
/// on.
pub(super) fn take(lines: &mut Lines) -> Option<Result<String>> {
    let first = lines.text(0)?.trim_start();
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
    let first = lines.next()?.text;
    Some(take_rest(first, nesting, lines))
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
    let list = inside_wrapper(&text).unwrap_or(&text);
    Ok(list.trim().trim_end_matches(',').into())
}

fn inside_wrapper(text: &str) -> Option<&str> {
    let name = text.trim_start().split('(').next()?;
    if !WRAPPERS.contains(&name) {
        return None;
    }
    text.get(text.find('[')?..=text.rfind(']')?)
}

/// What one record in brackets is.
pub(super) enum Bracketed<'a> {
    Object(&'a str),
    Board(Result<Board>),
}

pub(super) fn is_object(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(':')
}

/// The records of a text that was [taken](take): an object, a board in rows, or a list of such.
pub(super) fn records(text: &str, hint: SizeHint, quantity: Quantity) -> Vec<Bracketed<'_>> {
    if is_object(text) {
        return vec![Bracketed::Object(text)];
    }
    let as_board = |text: &str| {
        let numbers = Numbers::read(&with_slashes(text), hint.given)?;
        Columns::BOARD.read(&numbers, hint).board
    };
    let whole = as_board(text);
    if whole.is_ok() {
        return vec![Bracketed::Board(whole)];
    }
    let items = items(text);
    let is_record = |item: &&str| {
        item.contains(':') || (item.len() > LONGEST_SHORT_ROW && as_board(item).is_ok())
    };
    let are_rows = quantity == Quantity::One && items.len() > 1;
    if are_rows || !items.iter().take(ITEMS_SAMPLED).any(is_record) {
        return vec![Bracketed::Board(whole)];
    }
    let record = |item| match item {
        _ if str::starts_with(item, '{') => Bracketed::Object(item),
        _ => Bracketed::Board(as_board(item)),
    };
    items.into_iter().map(record).collect()
}

/// The items of a list that are lists, objects or strings. Anything after the list is left out.
fn items(list: &str) -> Vec<&str> {
    let mut nesting = Nesting::default();
    let mut items = Vec::new();
    let mut start = None;
    for (at, letter) in list.char_indices() {
        let was_between = nesting.is_between_items();
        nesting.feed(letter);
        if nesting.depth == 0 {
            break;
        }
        if nesting.is_between_items() {
            items.extend(
                start
                    .take()
                    .map(|start| &list[start..at + letter.len_utf8()]),
            );
        } else if was_between {
            start = Some(at);
        }
    }
    items
}

/// A list of rows as one line with `/` between them.
pub(super) fn with_slashes(list: &str) -> String {
    list.replace([']', ')', '}'], " / ")
        .replace("null", "0")
        .replace("None", "0")
        .replace([',', '"', '\''], " ")
}
