//! Keeps users' text from acting on a terminal.

use std::borrow::Cow;

/// Whether a character would act on a terminal instead of showing.
fn is_active(letter: char) -> bool {
    let reorders_text = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(letter, '\u{2028}' | '\u{2029}');
    letter.is_control() || reorders_text || breaks_line
}

fn escaped(
    text: &str,
    needs_escape: impl Fn(char) -> bool,
    escape: impl Fn(char) -> String,
) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(&needs_escape) {
        return text.into();
    }
    let piece = |letter| {
        if needs_escape(letter) {
            escape(letter)
        } else {
            letter.into()
        }
    };
    text.chars().map(piece).collect()
}

fn backslashed(letter: char) -> String {
    letter.escape_default().to_string()
}

/// Text that is safe to show on a terminal, on one line. Show an id or a path from a user so.
///
/// ```
/// assert_eq!(slidetile::results::printable("two\nlines\u{1b}[2J"), r"two\nlines\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, is_active, backslashed)
}

/// As [`printable`], but keeping line breaks.
pub(super) fn printable_lines(text: &str) -> Cow<'_, str> {
    escaped(
        text,
        |letter| letter != '\n' && is_active(letter),
        backslashed,
    )
}

/// JSON in which the active characters that it allows in strings are escapes too.
pub(super) fn printable_json(json: &str) -> Cow<'_, str> {
    escaped(json, is_active, |letter| {
        format!("\\u{:04x}", u32::from(letter))
    })
}
