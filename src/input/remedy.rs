//! Finds the options with which an input reads, when it does not without them.
//!
//! They are only offered, and only if they leave no board, and no row of one, unused.

use super::{
    csv::names_in,
    lines::Lines,
    names::{FieldChoice, FieldName},
    records::Records,
    remark::{Remark, Topic},
    tiles::distinct_below,
    tokens::{Line, MAX_TOKENS, MIN_CELLS},
};
use crate::{
    error::{Detail, Error},
    puzzle::Size,
};
use std::sync::Arc;

/// The likeliest first.
const USUAL_COLUMNS: &str = "board,goal size,board,goal id,board,goal board,goal,length \
    id,board,goal,length board,length,... id,board,length,... id,board,... moves id,moves";
const MAX_NAMES_TRIED: usize = 32;

/// Options to add to those given.
pub(super) enum Remedy {
    /// So many lines to skip, and perhaps the columns of the others.
    Lines(usize, Option<&'static str>),
    Field(FieldChoice),
    Size(Size),
}

impl Remedy {
    /// The first remedy that makes sense of the lines which `records` has seen so far.
    pub fn find(records: &Records) -> Option<Remedy> {
        let seen = &records.lines.first_lines;
        let (above, rest) = seen.split_at_checked(records.first_line.checked_sub(1)?)?;
        let first = rest.first()?;
        // A header with no known name has been taken for a title, or for the first record.
        let header = above.iter().rfind(|line| line.has_data()).unwrap_or(first);
        let mut names = records.schema.names.clone();
        let is_bare = names.is_empty() && records.options.columns.is_none();
        if names.is_empty() && header.is_words() {
            names = names_in(&header.text)?;
        }
        let mut candidates = Vec::new();
        for name in names.iter().take(MAX_NAMES_TRIED) {
            for &field in other_meanings(name, records.schema.has(FieldName::Board)) {
                let name = name.trim().into();
                candidates.push(Remedy::Field(FieldChoice { field, name }));
            }
        }
        if is_bare {
            // Only a title may be left out, since a label, a size or a comment says something.
            let is_title = |it: &Line| it.has_data() && it.is_words() && it.label().is_none();
            let has_only_title = above.iter().all(|line| line.is_empty() || is_title(line));
            let title = if has_only_title { above.len() } else { 0 };
            if has_only_title && starts_with_stray_line(rest) {
                candidates.insert(0, Remedy::Lines(title + 1, None));
            }
            // A first line of moves looks like a title, or like the name of a field.
            candidates.insert(0, Remedy::Lines(0, Some("moves")));
            let columns = USUAL_COLUMNS.split_whitespace();
            candidates.extend(columns.map(|it| Remedy::Lines(title, Some(it))));
            let side = first.row().split_rows()[0].len().isqrt();
            candidates.extend(Size::new(side, side).map(Remedy::Size));
        }
        let text = Vec::from_iter(seen.iter().map(|line| &*line.text)).join("\n");
        candidates.into_iter().find(|it| it.reads(&text, records))
    }

    /// An error that offers this remedy for `fault`.
    pub fn offered_for(&self, fault: &Error) -> Error {
        let (skip, size, columns, field) = match self {
            Remedy::Lines(skip, columns) => (*skip, None, columns.map(String::from), None),
            Remedy::Field(choice) => (0, None, None, Some(choice.to_string())),
            Remedy::Size(size) => (0, Some(size.to_string()), None, None),
        };
        Error::from(Detail::OptionsNeeded {
            fault: fault.to_string(),
            skip,
            size,
            columns,
            field,
        })
    }

    /// Whether the records of a text are valid with this remedy. The last may have been cut off.
    fn reads(&self, text: &str, failed: &Records) -> bool {
        let mut options = failed.options.clone();
        match self {
            Remedy::Lines(skip, columns) => {
                options.skip = options.skip.max(*skip);
                options.columns = columns.and_then(|text| text.parse().ok());
            }
            Remedy::Field(choice) => options.fields.push(choice.clone()),
            Remedy::Size(size) => options.size = options.size.or(Some(*size)),
        }
        let mut records = Records::new(Lines::new(text.as_bytes()), options);
        let mut verdicts = Vec::new();
        while let Ok(Some(record)) = records.next() {
            // Any word is an id with no moves after it.
            let has_no_moves = record.fields.written(FieldName::Scramble) == Some("");
            let instance = records.context.instance(record, records.count);
            verdicts.push(match instance.boards {
                _ if has_no_moves || Line::new(0, instance.id).row().has_tiles() => false,
                // Almost any numbers hold a 2x2 somewhere.
                Ok((board, _)) => board.size().cells() > MIN_CELLS,
                // These are moves, and the user will hear what else they need.
                Err(it) => matches!(it.detail(), Detail::SizeNeeded | Detail::IllegalMove { .. }),
            });
        }
        let drops_board = |remark: &Remark| matches!(remark.topic, Topic::IgnoredBoard(_));
        let whole = verdicts.get(..verdicts.len().max(2) - 1);
        let are_valid = whole.is_some_and(|verdicts| !verdicts.contains(&false));
        are_valid && !records.remarks.made.iter().any(drops_board)
    }
}

/// The fields that a name may hold, other than the one that it suggests.
fn other_meanings(name: &str, has_board: bool) -> &'static [FieldName] {
    use FieldName::{Board, Columns, Moves, Rows, Size, Unwanted};
    match FieldName::of(name) {
        Some(Board) => &[Board, Moves],
        Some(Moves) if !has_board => &[Moves],
        // A name such as `height` may be about something else.
        Some(Size | Rows | Columns) => &[Unwanted],
        None if !has_board => &[Board, Moves],
        _ => &[],
    }
}

/// Whether the first of some lines is too short for a board, and is no row of the next one.
fn starts_with_stray_line(lines: &[Arc<Line>]) -> bool {
    let row = lines[0].row();
    let has_repeat = distinct_below(row.numbers(), MAX_TOKENS) < row.numbers().count();
    let is_apart = has_repeat && lines.get(1).is_some_and(|next| next.is_empty());
    let next = lines[1..].iter().find(|line| line.has_data());
    let is_unlike_next = next.is_some_and(|next| next.row().len().abs_diff(row.len()) > 1);
    row.len() < MIN_CELLS && !row.has_tiles() && (is_unlike_next || is_apart)
}
