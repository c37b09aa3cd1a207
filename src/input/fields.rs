//! Values that have names: those of CSV, of JSON, and of the `Name: value` lines that `solve`
//! prints.

use super::{
    csv::MAX_COLUMNS,
    lines::Lines,
    names::{FieldChoice, FieldName, fields_of, plain},
    remark::{Remarks, Topic},
    tiles::{Known, text_board},
    tokens::{Line, MIN_CELLS},
};
use crate::{
    error::{Error, Result, excerpt},
    puzzle::{Amount, Cost, MoveStyle, Size},
};
use FieldName::{Board, Expected, Goal, Length, Optimal, Unwanted};
use serde::de::{self, Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// The marks that people write for a value that is missing. An id may be any of them but the first.
const MISSING_MARKS: [&str; 9] = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
/// Below this, a float holds every whole number exactly.
const MAX_WHOLE_NUMBER: f64 = 1e15;
/// The most names that a remark lists.
const NAMES_LISTED: usize = 12;
/// Our own results have these fields. Their other fields need no remark.
const FIELDS_OF_RESULTS: [&[&str]; 2] = [&["position", "version"], &["Board", "Size", "Status"]];

fn is_missing(value: &str) -> bool {
    let is_value = |mark: &&str| value.trim().eq_ignore_ascii_case(mark);
    MISSING_MARKS.iter().any(is_value)
}

/// A value that is a whole number, perhaps with an exponent, unless it is missing.
fn whole_value(field: FieldName, value: &str) -> Result<Option<usize>> {
    let fault = |text| format!("the {field} {text} is not a whole number");
    match value.trim().parse::<f64>() {
        Ok(number @ 0.0..MAX_WHOLE_NUMBER) if number.fract() == 0.0 => Ok(Some(number as usize)),
        _ if is_missing(value) => Ok(None),
        _ => Err(Error::input(fault(excerpt(value)))),
    }
}

/// A length or another `cost`, unless it is missing or is -1, which both mean that none is known.
pub(super) fn known_value(value: &str, cost: Cost) -> Result<Option<Amount>> {
    let is_minus_one = value.contains('-') && value.trim().parse() == Ok(-1.0);
    match cost {
        _ if is_minus_one || is_missing(value) => Ok(None),
        Cost::Inverse => value.parse().map(Some),
        _ => Ok(whole_value(Length, value)?.map(Amount::from)),
    }
}

/// `3x4`, `[3, 4]`, or a square's side, which a spreadsheet may have made `4.0`.
pub(super) fn read_size(text: &str) -> Result<Size> {
    text.parse().or_else(|error| {
        let line = Line::new(0, text);
        match (line.row().len(), &Vec::from_iter(line.row().numbers())[..]) {
            (1, &[side]) => Size::new(side, side),
            (2, &[rows, columns]) => Size::new(rows, columns),
            _ => Err(error),
        }
    })
}

/// The values of one record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(Vec<(FieldName, String)>);

impl Fields {
    pub fn add(&mut self, field: FieldName, value: impl Into<String>) {
        self.0.push((field, value.into()));
    }

    /// A value as it is written, if the record has the field at all.
    pub fn written(&self, field: FieldName) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(name, _)| *name == field)?;
        Some(value)
    }

    /// A value that is there, and is not a mark for a missing one.
    pub fn get(&self, field: FieldName) -> Option<&str> {
        self.written(field).filter(|value| match field {
            FieldName::Id => !value.trim().is_empty(),
            _ => !is_missing(value),
        })
    }

    /// The kind of cost that the record names.
    pub fn cost_kind(&self) -> Result<Option<Cost>> {
        let name = self.get(FieldName::CostKind);
        name.map(|name| name.trim().parse()).transpose()
    }

    /// The length, or the other `cost`, that the board is known to need. A result's counts only if it is
    /// called optimal, and a field `optimal` that is no yes or no is such a value itself.
    pub fn expected(&self, cost: Cost) -> Result<Option<Amount>> {
        let has = |field| self.written(field).is_some();
        let own = match cost {
            Cost::Unit if has(Length) => Length,
            // Beside a cost, the length is only that of some cheapest solution.
            _ if has(FieldName::Cost) || has(FieldName::CostKind) => FieldName::Cost,
            _ => Length,
        };
        let optimal = self.get(Optimal).map(|value| value.trim().to_lowercase());
        let candidates: &[FieldName] = match optimal.as_deref() {
            Some("false" | "no") => &[Expected],
            Some("0") if self.get(own).is_some() => &[Expected],
            Some("true" | "yes") | None => &[Expected, own],
            Some(_) => &[Expected, own, Optimal],
        };
        let mut first = None;
        for &field in candidates {
            first = first.or(known_value(self.get(field).unwrap_or(""), cost)?);
        }
        Ok(first)
    }

    /// The style that the record names for its moves, or else `usual`.
    pub fn move_style(&self, usual: MoveStyle) -> Result<MoveStyle> {
        let named = self.get(FieldName::Notation);
        named.map_or(Ok(usual), |name| name.trim().parse())
    }

    /// The size that the record states. If it has one side only, the other follows from its board.
    pub fn size(&self) -> Result<Option<Size>> {
        let side = |field| whole_value(field, self.get(field).unwrap_or(""));
        let other_side = |side: usize| {
            let board = Line::new(0, self.get(Board).unwrap_or(""));
            board.row().len().div_ceil(side.max(1))
        };
        let size = match (side(FieldName::Rows)?, side(FieldName::Columns)?) {
            (Some(rows), columns) => Size::new(rows, columns.unwrap_or_else(|| other_side(rows))),
            (None, Some(columns)) => Size::new(other_side(columns), columns),
            (None, None) => return self.get(FieldName::Size).map(read_size).transpose(),
        };
        size.map(Some)
    }
}

/// Values that bring their own names.
#[derive(Default)]
pub(super) struct Entries {
    pub names: Vec<String>,
    pub values: Vec<String>,
}

/// The entries of a JSON object. A value other than a string stays the text that it is, so that a
/// number keeps its digits, and a long list takes no more memory than its text.
pub(super) fn from_json(text: &str) -> Result<Entries> {
    let text = text.trim_end().trim_end_matches([',', ';']);
    let mut parser = serde_json::Deserializer::from_str(text);
    let entries = parser.deserialize_map(Entries::default());
    let entries = entries.and_then(|entries| parser.end().map(|()| entries));
    entries.or_else(|error| {
        // Python writes a missing number as `NaN`, which JSON does not have.
        let after_name = |gap| Some(format!("\":{gap}NaN")).filter(|nan| text.contains(nan));
        let nan = after_name(" ").or_else(|| after_name(""));
        let nan = nan.ok_or_else(|| Error::input(format!("this is not JSON: {error}")))?;
        from_json(&text.replace(&nan, "\":null"))
    })
}

impl<'a> Visitor<'a> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        let parse = |text| serde_json::from_str(text).map_err(de::Error::custom);
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            if self.names.len() == MAX_COLUMNS {
                let fault = format!("an object may have at most {MAX_COLUMNS} fields");
                return Err(de::Error::custom(fault));
            }
            self.names.push(name);
            self.values.push(match value.get() {
                "null" => "".into(),
                text if text.starts_with('"') => parse(text)?,
                text => text.into(),
            });
        }
        Ok(self)
    }
}

/// Takes a board and the `Name: value` lines below it, if they hold more than a goal.
pub(super) fn take_block(lines: &mut Lines) -> Option<Entries> {
    let mut entries = Entries::default();
    let mut has_more = false;
    while let Some(line) = lines.peek(entries.names.len())
        && let Some((name, value)) = line.text.split_once(':')
        && entries.names.len() < MAX_COLUMNS
    {
        let field = FieldName::of(name);
        let is_board = field == Some(Board);
        let is_unknown_board = field.is_none() && !has_more && line.row().has_tiles();
        if is_board != entries.names.is_empty() || is_unknown_board {
            break;
        }
        let value = match field {
            // This board is on the lines below.
            Some(Board | Goal) if value.trim().is_empty() => break,
            Some(Board | Goal | FieldName::Size) | None => value,
            // What follows a comma explains the value.
            Some(_) => value.split(", ").next().unwrap_or(""),
        };
        has_more |= field.is_some_and(|field| !is_board && field != Goal);
        entries.names.push(name.trim().into());
        entries.values.push(value.trim().into());
    }
    has_more.then(|| lines.skip(entries.names.len()))?;
    Some(entries)
}

/// The names of the latest record, and the field that each holds. Most inputs never change them.
#[derive(Default)]
pub(super) struct Schema {
    pub choices: Vec<FieldChoice>,
    pub names: Vec<String>,
    pub fields: Vec<Option<FieldName>>,
    /// The kind of cost that the input has stated.
    pub cost: Cost,
}

impl Schema {
    /// The fields of a record. New names get remarks on how they are taken.
    pub fn fields(&mut self, names: &[String], row: Vec<String>, remarks: &mut Remarks) -> Fields {
        if names != self.names {
            self.names = names.into();
            self.fields = fields_of(names, &self.choices);
            self.remark_on_names(&row, remarks);
        }
        let mut fields = Fields::default();
        let board_columns = self.fields.iter().filter(|&&it| it == Some(Board));
        let has_cells = board_columns.count() >= MIN_CELLS;
        let mut tiles = Vec::new();
        for (field, value) in self.fields.iter().zip(row) {
            match field {
                // An empty cell is the blank.
                Some(Board) if has_cells && value.trim().is_empty() => tiles.push("_".into()),
                Some(Board) => tiles.push(value),
                Some(Unwanted) | None => {}
                Some(field) => fields.add(*field, value),
            }
        }
        if !tiles.is_empty() {
            fields.add(Board, tiles.join(" "));
        }
        fields
    }

    /// Fails if the caller has chosen a name that is not among the present ones.
    pub fn check_choices(&self) -> Result<()> {
        let is_absent = |choice: &&FieldChoice| !self.names.iter().any(|name| choice.is_for(name));
        let Some(choice) = self.choices.iter().find(is_absent) else {
            return Ok(());
        };
        let name = excerpt(&choice.name);
        let fault = format!("the input has no field {name} in a header or in its first record");
        Err(Error::input(fault))
    }

    pub fn has(&self, field: FieldName) -> bool {
        self.fields.contains(&Some(field))
    }

    fn remark_on_names(&self, values: &[String], remarks: &mut Remarks) {
        let is_present = |wanted: &&str| self.names.iter().any(|name| name == wanted);
        if FIELDS_OF_RESULTS.iter().any(|it| it.iter().all(is_present)) {
            return;
        }
        let mut taken = Vec::new();
        let mut ignored = Vec::new();
        let lacks_goal = self.has(Board) && !self.has(Goal);
        for (index, value) in values.iter().enumerate() {
            let name = self.names[index].trim();
            let quoted = excerpt(name);
            let is_chosen = self.choices.iter().any(|choice| choice.is_for(name));
            match self.fields[index] {
                // A spreadsheet pads its rows with empty columns.
                None if name.is_empty() && value.trim().is_empty() => {}
                None if name.is_empty() => ignored.push(format!("column {}", index + 1)),
                None => ignored.push(quoted.clone()),
                Some(FieldName::Cost)
                    if self.cost == Cost::Unit && !self.has(FieldName::CostKind) =>
                {
                    match self.has(Length) {
                        true => ignored.push(quoted.clone()),
                        false => taken.push(format!("{quoted} as the optimal length")),
                    }
                }
                Some(field) if plain(name) == plain(&field.to_string()) => {}
                Some(_) if is_chosen || FieldName::of(name).is_none() => {}
                Some(Length | Expected) => taken.push(format!("{quoted} as the optimal length")),
                Some(field) => taken.push(format!("{quoted} as the {field}")),
            }
            if self.fields[index].is_none() && lacks_goal && is_board(value) {
                let text = format!("the ignored field {quoted} holds a board");
                remarks.add(Topic::IgnoredBoard(name.into()), text);
            }
        }
        let clause = |(verb, mut names): (&str, Vec<String>)| {
            if names.len() > NAMES_LISTED {
                names.splice(NAMES_LISTED.., ["...".into()]);
            }
            (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
        };
        let clauses = [("taking", taken), ("ignoring", ignored)].map(clause);
        let text = Vec::from_iter(clauses.into_iter().flatten()).join("; ");
        if !text.is_empty() {
            remarks.add(Topic::Fields, text);
        }
    }
}

/// Whether a text is a valid board, and too large to be one by chance.
pub(super) fn is_board(text: &str) -> bool {
    let parsed = text_board(text, Known::default());
    parsed.is_ok_and(|parsed| parsed.board.size().cells() > MIN_CELLS)
}
