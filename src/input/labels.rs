//! Words such as `Start:` and `Goal:` before a board.

use super::{names::FieldName, tokens::lone_cell};

/// A longer line that has no colon is no label.
const MAX_LONE_LABEL_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Start,
    Goal,
}

pub(super) struct Label<'a> {
    pub role: Role,
    /// What follows it on its line.
    pub rest: &'a str,
}

impl Label<'_> {
    /// The label that a line starts with, or is.
    pub fn of(line: &str) -> Option<Label<'_>> {
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let (name, rest) = match split_at_mark(line) {
            Some(parts) => parts,
            None if line.len() <= MAX_LONE_LABEL_BYTES => (lone_cell(line), ""),
            None => return None,
        };
        let is_in_name = |letter: char| letter.is_alphabetic() || " \t_-*\"'".contains(letter);
        if !name.chars().all(is_in_name) {
            return None;
        }
        let role = match FieldName::of(name)? {
            FieldName::Board => Role::Start,
            FieldName::Goal => Role::Goal,
            _ => return None,
        };
        let rest = if lone_cell(rest).is_empty() { "" } else { rest };
        Some(Label { role, rest })
    }
}

/// The text before a line's first `:` or `=`, and that after it, unless a bracket comes first.
pub(super) fn split_at_mark(line: &str) -> Option<(&str, &str)> {
    let at = line.find([':', '=', '[', '{', '('])?;
    let rest = line[at..].strip_prefix([':', '='])?;
    Some((&line[..at], rest))
}
