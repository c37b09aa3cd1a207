//! Settles which of an input's names holds which field, and says what becomes of the others.

use super::{
    fields::Fields,
    names::{Certainty, FieldChoice, FieldName, plain},
    remark::{Remark, Remarks},
    size_hint::SizeHint,
    standalone::read_board,
    tokens::{FEWEST_CELLS, whole_number},
};
use crate::error::{Error, Result, excerpt};

/// Our own results have these. Their other fields are no news to anyone.
const MARKS_OF_RESULTS: [&[&str]; 2] = [&["position", "version"], &["Board", "Size", "Status"]];
/// The name that pandas gives a column which had none.
const UNNAMED: &str = "unnamed0";

/// The field that each of some names holds, if any. Only the cells of a board share one.
pub(super) fn fields_of(names: &[String], choices: &[FieldChoice]) -> Vec<Option<FieldName>> {
    let claim = |name: &String| match choices.iter().find(|choice| choice.is_for(name)) {
        Some(choice) => Some((choice.field, Certainty::Chosen)),
        None => FieldName::suggested_by(name),
    };
    let claims: Vec<_> = names.iter().map(claim).collect();
    let mut surest_first: Vec<usize> = (0..names.len()).collect();
    surest_first.sort_by_key(|&index| claims[index].map(|(_, certainty)| certainty));

    let mut fields = vec![None; names.len()];
    let mut holders: Vec<(FieldName, &String)> = Vec::new();
    for index in surest_first {
        let Some((field, _)) = claims[index] else {
            continue;
        };
        let name = &names[index];
        match holders.iter().find(|(held, _)| *held == field) {
            None => holders.push((field, name)),
            Some((FieldName::Unwanted, _)) => {}
            Some((FieldName::Board, holder)) if *holder == name => {}
            Some(_) => continue,
        }
        fields[index] = Some(field);
    }
    if !fields.contains(&Some(FieldName::Board)) {
        let chosen_moves = Some((FieldName::Moves, Certainty::Chosen));
        match claims.iter().position(|&claim| claim == chosen_moves) {
            Some(index) => fields[index] = Some(FieldName::Scramble),
            None => mark_cells(names, &mut fields),
        }
    }
    fields
}

/// Gives the board to the names that number its cells, if there are any.
fn mark_cells(names: &[String], fields: &mut [Option<FieldName>]) {
    let free = (0..names.len()).filter(|&index| fields[index].is_none());
    let (numeric, others): (Vec<usize>, Vec<usize>) =
        free.partition(|&index| whole_number(names[index].trim()).is_some());
    let cells = if numeric.len() >= FEWEST_CELLS && numbers_the_cells(names, &numeric) {
        numeric
    } else {
        let is_cell = |&index: &usize| names_a_cell(names[index].trim());
        others.into_iter().filter(is_cell).collect()
    };
    if cells.len() >= FEWEST_CELLS {
        for index in cells {
            fields[index] = Some(FieldName::Board);
        }
    }
}

/// Whether the names at `numeric` count up, beside one that shows them to be no board themselves.
fn numbers_the_cells(names: &[String], numeric: &[usize]) -> bool {
    let numbers = || {
        let number = |&index: &usize| whole_number(names[index].trim());
        numeric.iter().filter_map(number)
    };
    let count = numeric.len();

    let has_index = names
        .first()
        .is_some_and(|first| first.trim().is_empty() || plain(first) == UNNAMED);
    let is_telling = |name: &String| ["id", "length"].contains(&&*plain(name));

    if names.iter().any(is_telling) {
        return numbers().eq(0..count) || numbers().eq(1..=count);
    }
    has_index && numbers().eq(0..count)
}

/// Such as `t0`, `t1` and so on.
fn names_a_cell(name: &str) -> bool {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    stem.len() < name.len()
        && stem.starts_with(char::is_alphabetic)
        && !stem.contains(['/', '\t', ',', ';', ':'])
}

/// The names of the latest record. Most inputs have the same in all.
#[derive(Default)]
pub(super) struct Naming {
    pub choices: Vec<FieldChoice>,
    pub names: Vec<String>,
    fields: Vec<Option<FieldName>>,
    /// Whether a record has had these names, and the remarks on them have been made.
    is_remarked: bool,
}

impl Naming {
    pub fn new(choices: Vec<FieldChoice>) -> Naming {
        Naming {
            choices,
            ..Naming::default()
        }
    }

    /// Goes by `names` from now on.
    pub fn adopt(&mut self, names: &[impl AsRef<str>]) {
        if !names.iter().map(AsRef::as_ref).eq(&self.names) {
            self.names = names.iter().map(|name| name.as_ref().into()).collect();
            self.fields = fields_of(&self.names, &self.choices);
            self.is_remarked = false;
        }
    }

    /// Fails if the caller has chosen a name that is not among the present ones.
    pub fn check_choices(&self) -> Result<()> {
        let is_absent = |choice: &&FieldChoice| !self.names.iter().any(|name| choice.is_for(name));
        let Some(choice) = self.choices.iter().find(is_absent) else {
            return Ok(());
        };
        let name = excerpt(&choice.name);
        Err(Error::input(format!(
            "the input has no field {name} in a header or in its first record"
        )))
    }

    /// The fields of a record that has a value for each name.
    pub fn apply(&mut self, values: &[impl AsRef<str>], remarks: &mut Remarks) -> Fields {
        if !std::mem::replace(&mut self.is_remarked, true) && !self.is_for_results() {
            self.remark_on_names(values, remarks);
            self.remark_on_ignored_boards(values, remarks);
        }
        let mut fields = Fields::default();
        let mut tiles = Vec::new();
        for (field, value) in self.fields.iter().zip(values) {
            match field {
                Some(FieldName::Board) => tiles.push(value.as_ref()),
                Some(FieldName::Unwanted) | None => {}
                Some(field) => fields.add(*field, value.as_ref()),
            }
        }
        if !tiles.is_empty() {
            fields.add(FieldName::Board, joined(tiles));
        }
        fields
    }

    pub fn has(&self, field: FieldName) -> bool {
        self.fields.contains(&Some(field))
    }

    fn is_for_results(&self) -> bool {
        let is_present = |mark: &&str| self.names.iter().any(|name| name == mark);
        MARKS_OF_RESULTS
            .iter()
            .any(|marks| marks.iter().all(is_present))
    }

    fn remark_on_names(&self, values: &[impl AsRef<str>], remarks: &mut Remarks) {
        let mut taken = Vec::new();
        let mut ignored = Vec::new();
        for (column, (name, field)) in (1..).zip(self.names.iter().zip(&self.fields)) {
            let name = name.trim();
            let is_obvious = |field: FieldName| {
                plain(name) == field.to_string()
                    || FieldName::of(name).is_none()
                    || self.choices.iter().any(|choice| choice.is_for(name))
            };
            match *field {
                // A spreadsheet pads its rows with empty columns.
                None if name.is_empty() && values[column - 1].as_ref().trim().is_empty() => {}
                None if name.is_empty() => ignored.push(format!("column {column}")),
                None => ignored.push(name.into()),
                Some(field) if is_obvious(field) => {}
                Some(field) => taken.push((name.into(), field.into())),
            }
        }
        if !taken.is_empty() || !ignored.is_empty() {
            remarks.add(Remark::Fields { taken, ignored });
        }
    }

    fn remark_on_ignored_boards(&self, values: &[impl AsRef<str>], remarks: &mut Remarks) {
        if self.has(FieldName::Goal) || !self.has(FieldName::Board) {
            return;
        }
        for ((name, field), value) in self.names.iter().zip(&self.fields).zip(values) {
            let is_board = || {
                let board = read_board(value.as_ref(), SizeHint::default());
                board.is_ok_and(|board| board.size().cells() > FEWEST_CELLS)
            };
            if field.is_none() && is_board() {
                let name = name.trim().into();
                remarks.add(Remark::IgnoredBoard { name });
            }
        }
    }
}

/// A board from its columns, of which one may be empty for the blank.
fn joined(mut tiles: Vec<&str>) -> String {
    let empty: Vec<usize> = (0..tiles.len())
        .filter(|&index| tiles[index].trim().is_empty())
        .collect();
    let lacks_blank = || {
        !tiles
            .iter()
            .any(|tile| whole_number(tile.trim()) == Some(0))
    };
    if let [gap] = empty[..]
        && tiles.len() >= FEWEST_CELLS
        && lacks_blank()
    {
        tiles[gap] = "0";
    }
    tiles.join(" ")
}
