//! Lists in brackets, as Python, NumPy and JSON write them.

use super::text::{Lines, MAX_LINE_BYTES};
use crate::error::{Error, Result};

/// A list of results, each with a board in rows, nests four deep.
const MAX_NESTING: usize = 32;

/// Follows the depth of brackets through some text, outside strings.
#[derive(Default)]
struct Nesting {
    depth: usize,
    deepest: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    fn feed(&mut self, letter: char) {
        match letter {
            _ if std::mem::take(&mut self.escaped) => {}
            '\\' => self.escaped = self.in_string,
            '"' => self.in_string = !self.in_string,
            '[' | '(' | '{' if !self.in_string => self.depth += 1,
            ']' | ')' | '}' if !self.in_string => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.deepest = self.deepest.max(self.depth);
    }
}

/// The text without a wrapper such as `np.array(..., dtype=int64)`.
fn unwrapped(text: &str) -> &str {
    let name = text
        .trim_start()
        .split('(')
        .next()
        .filter(|name| ["array", "np.array", "numpy.array", "tensor", "matrix"].contains(name));
    name.and_then(|_| text.get(text.find('[')?..=text.rfind(']')?))
        .unwrap_or(text)
        .trim()
}

/// Takes the next lines as one text, if they open an object, a list of lists, or a list that runs on.
pub(super) fn take(lines: &mut Lines) -> Option<Result<String>> {
    let first = lines.peek(0)?.text.trim_start();
    let opening = first
        .find(['[', '(', '{'])
        .filter(|&at| at == 0 || first[..at].ends_with("array") || first[..at] == *"tensor")?;
    let mut nesting = Nesting::default();
    first.chars().for_each(|letter| nesting.feed(letter));
    if opening == 0
        && nesting.deepest == 1
        && nesting.depth == 0
        && !first.starts_with('{')
        && !first.contains('"')
    {
        return None;
    }
    let is_object = first.starts_with('{');
    let mut text = lines.next()?.text;
    while nesting.depth > 0 && nesting.deepest <= MAX_NESTING {
        // An object at the margin starts the next record, so a torn line costs only itself.
        let goes_on = lines
            .peek(0)
            .is_some_and(|line| !(is_object && line.text.starts_with('{')));
        let Some(line) = goes_on.then(|| lines.next()).flatten() else {
            return Some(Err(Error::input("a bracket is never closed")));
        };
        if text.len() + line.text.len() > MAX_LINE_BYTES
            || text.try_reserve(line.text.len() + 1).is_err()
        {
            return Some(Err(Error::input(
                "a list is too long: the limit is 64 MiB; write one record a line",
            )));
        }
        line.text.chars().for_each(|letter| nesting.feed(letter));
        text.extend([" ", &line.text]);
    }
    if nesting.deepest > MAX_NESTING {
        return Some(Err(Error::input(format!(
            "brackets are nested too deep: the limit is {MAX_NESTING}"
        ))));
    }
    Some(Ok(unwrapped(&text).trim_end_matches(',').into()))
}

/// The items of a list, as text. Anything after the list is left out.
pub(super) fn items(list: &str) -> Vec<&str> {
    let (mut nesting, mut items, mut start) = (Nesting::default(), Vec::new(), None);
    for (at, letter) in list.char_indices() {
        let was_outside = nesting.depth == 1 && !nesting.in_string;
        nesting.feed(letter);
        let is_outside = nesting.depth == 1 && !nesting.in_string;
        if nesting.depth == 0 {
            break;
        } else if was_outside && !is_outside {
            start = Some(at);
        } else if is_outside && let Some(start) = start.take() {
            items.push(&list[start..at + letter.len_utf8()]);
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
