//! The apostrophe that keeps a spreadsheet from running a cell of CSV as a formula.

use std::borrow::Cow;

/// Whether a spreadsheet would run the text as a formula, or it looks like such a text guarded.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

/// A cell, with an apostrophe before it if a spreadsheet would otherwise run it.
pub fn guarded(cell: Cow<str>) -> Cow<str> {
    if needs_guard(&cell) {
        format!("'{cell}").into()
    } else {
        cell
    }
}

/// The inverse of [`guarded`].
pub fn unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => rest,
        _ => cell,
    }
}
