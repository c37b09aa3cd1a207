//! Reads back the lines of a result file.

use super::{
    row::{COST, COST_KIND, METRIC, Row, RowStatus},
    sheet::{Format, Sheet},
};
use crate::{puzzle::Amount, store::checksum};
use csv_core::ReadRecordResult;
use serde::de::{Deserializer as _, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

/// The cells of one line at a time. It is kept, since a reader of CSV takes far longer to set up
/// than to read a line.
pub(crate) struct StoredRow {
    sheet: Sheet,
    csv: csv_core::Reader,
    /// The cells one after another, and where each ends.
    text: String,
    ends: Vec<usize>,
}

/// The conclusion of a stored row about its board.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Conclusion {
    /// A checksum of the board and the goal.
    question: u64,
    status: Option<RowStatus>,
    length: Option<usize>,
}

impl Conclusion {
    /// Whether the board needs no further search.
    pub fn is_settled(self) -> bool {
        !matches!(self.status, Some(RowStatus::Limit | RowStatus::Invalid))
    }

    pub fn contradicts(self, other: Conclusion) -> bool {
        self.is_settled() && other.is_settled() && self != other
    }
}

impl StoredRow {
    pub(super) fn new(sheet: Sheet) -> StoredRow {
        StoredRow {
            csv: csv_core::ReaderBuilder::new()
                .delimiter(sheet.delimiter())
                .build(),
            sheet,
            text: String::new(),
            ends: Vec::new(),
        }
    }

    /// Reads the cells of a line, if it is one that the sheet could have written.
    pub(super) fn read(&mut self, line: &[u8]) -> Option<&StoredRow> {
        match self.sheet.format() {
            Format::Json => self.read_json(line)?,
            Format::Text | Format::Csv => self.read_csv(line)?,
        }
        (self.ends.len() == self.sheet.columns().len()).then_some(self)
    }

    fn read_csv(&mut self, line: &[u8]) -> Option<()> {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        // The reader wants room to spare in both.
        bytes.resize(line.len() + 1, 0);
        self.ends.resize(self.sheet.columns().len() + 1, 0);
        self.csv.reset();
        let (ending, read, written, cells) = self.csv.read_record(line, &mut bytes, &mut self.ends);
        bytes.truncate(written);
        self.ends.truncate(cells);
        self.text = String::from_utf8(bytes).ok()?;
        let is_one_row = ending == ReadRecordResult::Record && line[read..].trim_ascii().is_empty();
        let is_text = self.ends.iter().all(|&end| self.text.is_char_boundary(end));
        (is_one_row && is_text).then_some(())
    }

    fn read_json(&mut self, line: &[u8]) -> Option<()> {
        let mut parser = serde_json::Deserializer::from_str(str::from_utf8(line).ok()?);
        let values = parser
            .deserialize_map(ByColumn(self.sheet.columns()))
            .ok()?;
        parser.end().ok()?;
        self.text.clear();
        self.ends.clear();
        for value in values {
            match value?.get() {
                "null" => {}
                escaped if escaped.starts_with('"') && escaped.contains('\\') => {
                    self.text += &serde_json::from_str::<String>(escaped).ok()?;
                }
                plain => self.text += plain.trim_matches('"'),
            }
            self.ends.push(self.text.len());
        }
        Some(())
    }

    /// A column's cell, which is empty if the sheet has no such column.
    pub fn get(&self, name: &str) -> &str {
        let columns = self.sheet.columns();
        match columns.iter().position(|&column| column == name) {
            None => "",
            Some(0) => &self.text[..self.ends[0]],
            Some(column) => &self.text[self.ends[column - 1]..self.ends[column]],
        }
    }

    pub fn status(&self) -> Option<RowStatus> {
        self.get("status").parse().ok()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name).parse().ok()
    }

    pub fn amount(&self, name: &str) -> Option<Amount> {
        self.get(name).parse().ok()
    }

    /// As [`Row::measure`].
    fn measure(&self) -> Option<Amount> {
        self.amount(COST).or_else(|| self.amount("length"))
    }

    pub(super) fn conclusion(&self) -> Conclusion {
        let question = [self.get("board"), self.get("goal")].join("\n");
        Conclusion {
            question: checksum(question.as_bytes()),
            status: self.status(),
            length: self.number("length"),
        }
    }

    /// The first field in which it is for another problem than `blank`.
    pub fn other_problem(&self, blank: &Row) -> Option<&'static str> {
        let has = |name, text: Option<&str>| self.get(name) == self.sheet.text(text.unwrap_or(""));
        // A board with no id is known by its position, and may be given an id later.
        let position = blank.position.to_string();
        let has_no_id = [self.get("id"), &blank.id].contains(&&*position);
        let agreements = [
            ("version", self.get("version").parse() == Ok(blank.version)),
            (METRIC, has(METRIC, blank.metric.as_deref())),
            (COST_KIND, has(COST_KIND, blank.cost_kind.as_deref())),
            ("board", has("board", blank.board.as_deref())),
            ("goal", has("goal", blank.goal_in(&self.sheet))),
            ("id", has_no_id || has("id", Some(&blank.id))),
            ("notation", has("notation", Some(&blank.notation))),
            ("weight", self.get("weight").parse() == Ok(blank.weight)),
        ];
        let (field, _) = agreements.into_iter().find(|(_, agrees)| !agrees)?;
        Some(field)
    }
}

/// Picks out of a JSON object the value of each of some columns.
struct ByColumn<'a>(&'a [&'static str]);

impl<'line> Visitor<'line> for ByColumn<'_> {
    type Value = Vec<Option<&'line RawValue>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'line>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut values = vec![None; self.0.len()];
        let mut usual = 0;
        while let Some((name, value)) = map.next_entry::<&str, &RawValue>()? {
            // The fields are in the columns' order, unless another program has rewritten them.
            let mut columns = (usual..self.0.len()).chain(0..usual);
            let Some(column) = columns.find(|&column| self.0[column] == name) else {
                continue;
            };
            if values[column].replace(value).is_some() {
                return Err(M::Error::duplicate_field(self.0[column]));
            }
            usual = column + 1;
        }
        Ok(values)
    }
}

/// The bound and the solution of a row that does not settle its board.
#[derive(Clone, Copy)]
pub(crate) struct PartialAnswer {
    lower_bound: Option<Amount>,
    /// The length or the cost of the best solution that was found before a limit.
    measure: Option<Amount>,
}

impl PartialAnswer {
    /// The partial answer of a row, unless the row settles its board.
    pub fn of(row: &Row) -> Option<PartialAnswer> {
        let is_unsettled = matches!(row.status, RowStatus::Limit | RowStatus::Invalid);
        is_unsettled.then_some(PartialAnswer {
            lower_bound: row.lower_bound,
            measure: row.measure(),
        })
    }

    /// Whether it proves less than a `stored` row, or has a worse solution.
    pub(super) fn falls_short_of(self, stored: &StoredRow) -> bool {
        let is_better = |measure| self.measure.is_none_or(|own| measure < own);
        let stored_bound = stored.amount("lower_bound").unwrap_or_default();
        let proves_less = self.lower_bound.unwrap_or_default() < stored_bound;
        proves_less || stored.measure().is_some_and(is_better)
    }
}
