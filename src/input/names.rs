//! The names that people give to fields, and the labels that they write above boards.

use crate::{
    choice,
    error::{Error, Result},
    puzzle,
};
use FieldName::*;
use std::{collections::HashMap, fmt, str::FromStr};

/// Only so much of a name is looked at. No known name is near as long.
const MAX_NAME_CHARACTERS: usize = 64;
/// The cells of the smallest board.
pub(super) const MIN_CELLS: usize = 4;

/// The names of the fields. Where two names suggest one field, the one in an earlier row counts.
const NAMES: [(FieldName, &str); 18] = [
    (Id, "id name label no number instanceid puzzleid boardid"),
    (Board, "board puzzle tiles state start scramble grid"),
    (Board, "initial"),
    (Goal, "goal target"),
    (Length, "length len optimallength solutionlength"),
    (Length, "distance depth"),
    (Cost, "cost optimalcost"),
    (CostKind, "costkind"),
    (Expected, "expected expectedlength"),
    (Moves, "moves solution"),
    (Size, "size shape dims dimensions"),
    (Rows, "rows nrows numrows height"),
    (Columns, "columns cols ncols numcols width"),
    (Optimal, "optimal"),
    (Solutions, "solutions"),
    (Notation, "notation"),
    (Metric, "metric"),
    (Status, "status"),
];
/// One of these with one of the nouns is a name too, as in `final_state`.
const STEMS: [(FieldName, &str); 2] = [
    (Board, "start starting initial scrambled"),
    (Goal, "goal target final end ending solved"),
];
const NOUNS: &str = "state board grid puzzle tiles position positions config configuration";
/// The words that a label may have besides, as in `The goal state is`.
const FILLERS: &str = "the is of for each tile";

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The fields that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FieldName {
    Id,
    Board,
    Goal,
    Size,
    Rows,
    Columns,
    Length,
    Cost,
    #[strum(serialize = "cost_kind")]
    CostKind,
    Expected,
    Optimal,
    /// A solution.
    Moves,
    /// Moves that make the board of the goal.
    Scramble,
    Solutions,
    Notation,
    Metric,
    Status,
    /// A field that the caller has asked to be ignored.
    #[strum(serialize = "_")]
    Unwanted,
}

/// A name in lower case, with only its letters and digits.
pub(super) fn plain(name: &str) -> String {
    let letters = name.chars().take(MAX_NAME_CHARACTERS);
    let letters = letters.filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

impl FieldName {
    /// The field that a name suggests, after its rank from 1 among that field's names.
    fn ranked(name: &str) -> Option<(usize, FieldName)> {
        let name = plain(name);
        let has_stem = |stems: &str| {
            let mut nouns = stems.split(' ').filter_map(|stem| name.strip_prefix(stem));
            nouns.any(|noun| is_among(noun, NOUNS))
        };
        let listed = NAMES.map(|(field, names)| is_among(&name, names).then_some(field));
        let compound = STEMS.map(|(field, stems)| has_stem(stems).then_some(field));
        let mut rows = (1..).zip(listed.into_iter().chain(compound));
        rows.find_map(|(rank, field)| Some((rank, field?)))
    }

    /// The field that a name in an input suggests.
    pub fn of(name: &str) -> Option<FieldName> {
        FieldName::ranked(name).map(|(_, field)| field)
    }
}

/// Words that say what the board after them is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Start,
    Goal,
    /// `End`, `Final` or `Solved`. It labels a goal only after a start, and is otherwise an id.
    End,
}

impl Label {
    pub fn of(text: &str) -> Option<Label> {
        let text = (text.len() <= MAX_NAME_CHARACTERS).then(|| text.to_lowercase())?;
        let words = text.split(|letter: char| !letter.is_alphabetic());
        let name: String = words.filter(|word| !is_among(word, FILLERS)).collect();
        let [_, (_, goal_stems)] = STEMS;
        match FieldName::of(&name) {
            // `board7` is an id, which no goal need follow.
            Some(Board) if is_among(&name, NOUNS) && text.contains(char::is_numeric) => None,
            Some(Board) => Some(Label::Start),
            Some(Goal) => Some(Label::Goal),
            _ => is_among(&name, goal_stems).then_some(Label::End),
        }
    }

    /// Whether the label's `text` is the board's id too.
    pub fn is_id(self, text: &str) -> bool {
        self == Label::End || text.contains(char::is_numeric)
    }
}

pub(super) fn named_goal(text: &str) -> Option<puzzle::Goal> {
    let name = text.trim().trim_matches(['"', '\'']);
    let is_word = name.starts_with(char::is_alphabetic);
    let has_name = |goal: &&puzzle::Goal| is_word && goal.to_string().eq_ignore_ascii_case(name);
    let mut named = puzzle::Goal::NAMED
        .iter()
        .chain(puzzle::Goal::NAMED_PARTIAL);
    named.find(has_name).cloned()
}

/// The field that each of some names holds, if any. Only the cells of a board share a field.
pub(super) fn fields_of(names: &[String], choices: &[FieldChoice]) -> Vec<Option<FieldName>> {
    const CHOSEN: usize = 0;
    let claim = |(index, name): (usize, &String)| {
        let choice = choices.iter().find(|choice| choice.is_for(name));
        let chosen = choice.map(|choice| (CHOSEN, choice.field));
        let (rank, field) = chosen.or_else(|| FieldName::ranked(name))?;
        Some((rank, index, field))
    };
    let mut claims = Vec::from_iter(names.iter().enumerate().filter_map(claim));
    claims.sort_by_key(|&(rank, ..)| rank);
    let mut fields = vec![None; names.len()];
    let mut holders = HashMap::new();
    for (_, index, field) in claims.iter().copied() {
        let holder = *holders.entry(field).or_insert(index);
        let is_cell = field == Board && names[holder] == names[index];
        fields[index] = (holder == index || is_cell || field == Unwanted).then_some(field);
    }
    match claims.iter().find(|it| matches!(it, (CHOSEN, _, Moves))) {
        _ if fields.contains(&Some(Board)) => {}
        Some(&(_, index, _)) => fields[index] = Some(Scramble),
        None => mark_cells(names, &mut fields),
    }
    fields
}

/// Gives the board to the names that number its cells: `t0`, `t1` and so on, or `0`, `1` and so on.
fn mark_cells(names: &[String], fields: &mut [Option<FieldName>]) {
    let free = || (0..names.len()).filter(|&index| fields[index].is_none());
    let number = |index: usize| names[index].trim().parse::<usize>().ok();
    let numbers = || free().filter_map(number);
    let count = numbers().count();
    // Bare numbers could be a board, unless a name beside them shows that they are a header.
    let is_index = |name: &String| ["", "unnamed0"].contains(&&*plain(name));
    let has_index = names.first().is_some_and(is_index);
    let has_name = names.iter().any(|name| is_among(&plain(name), "id length"));
    let are_numbered = (has_index || has_name) && numbers().eq(0..count);
    let are_numbered = count > 0 && (are_numbered || (has_name && numbers().eq(1..=count)));
    let is_cell = |&index: &usize| {
        let name = names[index].trim();
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_word = stem.starts_with(char::is_alphabetic) && !stem.contains(['/', ':', ',']);
        stem.len() < name.len() && (are_numbered && stem.is_empty() || !are_numbered && is_word)
    };
    let cells: Vec<usize> = free().filter(is_cell).collect();
    for &index in cells.iter().filter(|_| cells.len() >= MIN_CELLS) {
        fields[index] = Some(Board);
    }
}

/// Says what a field of CSV or JSON holds. It parses from, and prints as, `WHAT=NAME`.
///
/// `WHAT` is `board`, `goal`, `id`, `length`, `size` or `moves`, as in [`Columns`](crate::Columns),
/// or `_` for a field to be ignored.
///
/// ```
/// use slidetile::{Instance, ReadOptions};
///
/// let mut options = ReadOptions::default();
/// options.fields = vec!["board=question".parse()?, "_=depth".parse()?];
/// let instance = Instance::parse(r#"{"question": "1 2/0 3", "depth": 9}"#, options)?;
/// assert_eq!(instance.expected, None);
/// assert_eq!(instance.boards?.0.to_string(), "1 2/0 3");
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldChoice {
    pub(super) field: FieldName,
    pub(super) name: String,
}

impl FieldChoice {
    const FIELDS: [FieldName; 7] = [Board, Goal, Id, Length, Size, Moves, Unwanted];

    pub(super) fn is_for(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name.trim())
    }
}

impl FromStr for FieldChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<FieldChoice> {
        let Some((field, name)) = text.split_once('=') else {
            return Err(Error::input("write WHAT=NAME, such as board=question"));
        };
        Ok(FieldChoice {
            field: choice::parse("field", &FieldChoice::FIELDS, field.trim())?,
            name: name.trim().into(),
        })
    }
}

impl fmt::Display for FieldChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.field, self.name)
    }
}
