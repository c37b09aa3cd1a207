//! The ways in which a line states its board's shape.

use super::tokens::is_separator;
use crate::puzzle::Size;
use std::borrow::Cow;

const ROW_MARKS: [char; 2] = [';', '|'];
const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// The text before a tag such as `(3x2)`, its size, and the text after it. HOG2 writes these, and
/// puts the width first.
pub(super) fn split_at_tag(text: &str) -> Option<(&str, Size, &str)> {
    let (before, rest) = text.split_once('(')?;
    let (tag, after) = rest.split_once(')')?;
    Some((before, written_size(tag)?.transposed(), after))
}

/// The size that a word of a board's name gives, such as `2x8`.
pub(super) fn size_in_name(name: &str) -> Option<Size> {
    let mut words = name.split(|letter| is_separator(letter) || ":=_-".contains(letter));
    words.find_map(written_size)
}

/// A size with both its sides.
pub(super) fn written_size(word: &str) -> Option<Size> {
    let has_both_sides = word.contains(['x', 'X', '×']);
    has_both_sides.then(|| word.parse().ok()).flatten()
}

fn has_several_values(text: &str) -> bool {
    let mut values = text.split(is_separator).filter(|value| !value.is_empty());
    values.nth(1).is_some()
}

/// The text with `/` wherever one group of several values ends and the next begins. Brackets make
/// groups, and so do semicolons or bars.
pub(super) fn with_row_marks(text: &str) -> Cow<'_, str> {
    let parts_rows = |&mark: &char| text.contains(mark) && text.split(mark).all(has_several_values);
    if let Some(mark) = ROW_MARKS.into_iter().find(parts_rows) {
        return text.replace(mark, " / ").into();
    }
    if !text.contains(CLOSERS) {
        return text.into();
    }
    let mut marked = String::new();
    let mut ends_row = false;
    for piece in text.split_inclusive(CLOSERS) {
        let mut padding = piece.chars().take_while(|&letter| is_separator(letter));
        if ends_row && padding.any(|letter| OPENERS.contains(&letter)) {
            marked += " / ";
        }
        marked += piece;
        let list = piece.rsplit(OPENERS).next().unwrap_or(piece);
        ends_row = has_several_values(list);
    }
    marked.into()
}
