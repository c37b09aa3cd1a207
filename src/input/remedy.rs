//! Finds the options with which an input reads, when it does not without them.
//!
//! They are only ever offered. The reader does not act on a guess.

use super::{
    csv_header::names_in,
    lines::Lines,
    names::{Certainty, FieldChoice, FieldName},
    numbers::Numbers,
    opening::numbers_columns,
    options::ReadOptions,
    records::Records,
    tokens::FEWEST_CELLS,
};
use crate::error::{Detail, Error};

/// The likeliest first.
const USUAL_COLUMNS: [&str; 10] = [
    "board,goal",
    "size,board,goal",
    "id,board,goal",
    "board,goal,length",
    "id,board,goal,length",
    "board,length,...",
    "id,board,length,...",
    "id,board,...",
    "moves",
    "id,moves",
];
const MOST_NAMES_TRIED: usize = 32;

/// Options to add to those given.
#[derive(Clone, Default)]
pub(super) struct Remedy {
    skip: usize,
    columns: Option<&'static str>,
    field: Option<FieldChoice>,
}

impl Remedy {
    /// The first that makes sense of the lines which `records` has seen so far.
    pub fn find(records: &Records) -> Option<Remedy> {
        let seen = records.scanner.lines.first_lines();
        let mut candidates = for_fields(records, seen);
        if records.scanner.naming.names.is_empty() && records.options().columns.is_none() {
            candidates.splice(..0, for_heading(records, seen));
            // A first line of moves looks like a title, or like the name of a field.
            let only_moves = Remedy {
                columns: Some("moves"),
                ..Remedy::default()
            };
            candidates.insert(0, only_moves);
            candidates.extend(USUAL_COLUMNS.map(|columns| Remedy {
                skip: records.opening_lines,
                columns: Some(columns),
                field: None,
            }));
        }
        let text = seen.join("\n");
        candidates
            .into_iter()
            .find(|remedy| reads(&text, remedy.added_to(records.options())))
    }

    /// An error that offers this remedy for `fault`.
    pub fn offered_for(&self, fault: &Error) -> Error {
        Error::from(Detail::OptionsNeeded {
            fault: fault.to_string(),
            skip: self.skip,
            columns: self.columns.map(String::from),
            field: self.field.as_ref().map(FieldChoice::to_string),
        })
    }

    fn added_to(&self, given: &ReadOptions) -> ReadOptions {
        let mut options = given.clone();
        options.skip = self.skip.max(given.skip);
        options.fields.extend(self.field.clone());
        if let Some(columns) = self.columns {
            options.columns = columns.parse().ok();
        }
        options
    }
}

/// An unknown name may hold the board, and one that merely suggests a field may mean something
/// else.
fn for_fields(records: &Records, seen: &[String]) -> Vec<Remedy> {
    let mut names = records.scanner.naming.names.clone();
    if names.is_empty() {
        // A header with no known name has been taken for a title, or for the first record.
        let line = seen.get(records.opening_lines.saturating_sub(1));
        names = line.and_then(|line| names_in(line)).unwrap_or_default();
    }
    let mut remedies = Vec::new();
    for name in names.iter().take(MOST_NAMES_TRIED) {
        let lacks_board = !records.scanner.naming.has(FieldName::Board);
        let fields: &[FieldName] = match FieldName::suggested_by(name) {
            Some((FieldName::Board, _)) => &[FieldName::Board, FieldName::Moves],
            Some((FieldName::Moves, _)) if lacks_board => &[FieldName::Moves],
            Some((_, Certainty::Likely)) => &[FieldName::Unwanted],
            None if lacks_board => &[FieldName::Board, FieldName::Moves],
            _ => &[],
        };
        for &field in fields {
            let name = name.trim().into();
            remedies.push(Remedy {
                field: Some(FieldChoice { field, name }),
                ..Remedy::default()
            });
        }
    }
    remedies
}

/// A first line that is too short for a board may be a heading.
fn for_heading(records: &Records, seen: &[String]) -> Option<Remedy> {
    let first = seen.get(records.opening_lines)?;
    let is_short = match Numbers::read(first, None) {
        Ok(numbers) => numbers.is_flat() && (2..FEWEST_CELLS).contains(&numbers.values.len()),
        Err(_) => !first.contains(|letter: char| letter.is_ascii_digit()),
    };
    (is_short || numbers_columns(first)).then(|| Remedy {
        skip: records.opening_lines + 1,
        ..Remedy::default()
    })
}

/// Whether the records of a text are sound. The last may have been cut off, if it is not the first.
fn reads(text: &str, options: ReadOptions) -> bool {
    let mut records = Records::new(Lines::new(text.as_bytes()), options);
    let mut verdicts = Vec::new();
    while let Ok(Some(record)) = records.next() {
        let has_no_moves = record.fields.written(FieldName::Scramble) == Some("");
        verdicts.push(match records.instance(record).boards {
            // Any word is an id with no moves after it.
            _ if has_no_moves => false,
            // Almost any numbers hold a 2x2 somewhere.
            Ok((board, _)) => board.size().cells() > FEWEST_CELLS,
            // These are moves, and the user will hear what else they need.
            Err(error) => matches!(
                error.detail(),
                Detail::SizeNeeded | Detail::IllegalMove { .. }
            ),
        });
    }
    match verdicts[..] {
        [] => false,
        [only] => only,
        [ref before @ .., _] => before.iter().all(|&is_sound| is_sound),
    }
}
