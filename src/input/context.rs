//! What the caller and the input's comments say of every board: its size, its metric, its cost and its goal.

use super::{
    columns::Columns,
    fields::Fields,
    instance::{Instance, Record, WrittenGoal},
    names::{FieldChoice, FieldName},
    tiles::{Known, Parsed, text_board},
    tokens::written_size,
};
use crate::{
    error::{Detail, Error, Result},
    puzzle::{Amount, Cost, Goal, GoalSet, Metric, MoveStyle, Size, Tile},
};
use std::collections::BTreeSet;

/// The caller's knowledge of an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of every board. It is an error if the input states another.
    pub size: Option<Size>,
    /// The goal of every board: a name, or a board in any form. It is an error if the input names
    /// another.
    pub goal: Option<String>,
    /// The columns of a line of bare numbers. By default they are worked out from the first lines.
    pub columns: Option<Columns>,
    /// The lines to leave out at the start.
    pub skip: usize,
    /// The meanings of some fields of CSV or JSON, whatever their names suggest.
    pub fields: Vec<FieldChoice>,
    /// The notation of boards that are given as moves from the goal.
    pub notation: MoveStyle,
    /// The number that stands for the blank, in boards and goals. The other tiles keep their order,
    /// and are renumbered from 1.
    pub blank: Option<usize>,
}

impl ReadOptions {
    /// Fails if the goal suits no size of board. Otherwise that shows only in each instance.
    pub fn check(&self) -> Result<()> {
        let read = |goal: &str| WrittenGoal::read(goal, self.known()).map(drop);
        self.goal.as_deref().map_or(Ok(()), read)
    }

    /// Reads a goal for boards of a `size`, with the [`blank`](Self::blank) of these options.
    pub fn read_goal(&self, text: &str, size: Size) -> Result<GoalSet> {
        WrittenGoal::read(text, self.known().preferring(Some(size)))?.set(size)
    }

    fn known(&self) -> Known {
        Known {
            size: self.size,
            likely_size: None,
            blank: self.blank,
            move_style: self.notation,
            may_repeat: false,
            may_be_open: false,
            cost: Cost::Unit,
        }
    }
}

#[derive(Default)]
pub(super) struct Context {
    pub known: Known,
    metric: Option<Metric>,
    given_goal: Option<Result<WrittenGoal>>,
    /// The goal that the input has stated for the boards to come.
    stated_goal: Option<Result<WrittenGoal>>,
}

impl Context {
    pub fn new(options: &ReadOptions) -> Context {
        let known = options.known();
        let read = |text: &String| WrittenGoal::read(text, known);
        let given_goal = options.goal.as_ref().map(read);
        Context {
            known: WrittenGoal::informing(given_goal.iter().flatten().next(), known),
            given_goal,
            ..Context::default()
        }
    }

    pub fn has_goal(&self) -> bool {
        self.given_goal.is_some() || self.stated_goal.is_some()
    }

    pub fn state_goal(&mut self, goal: Result<WrittenGoal>) {
        self.known = WrittenGoal::informing(goal.as_ref().ok(), self.known);
        self.stated_goal = Some(goal);
    }

    /// Notes the goal, the size, the metric or the cost that a line states, if it is such a comment.
    pub fn note_comment(&mut self, line: &str) {
        let comment = line.trim_start_matches([' ', '\t', '"']).strip_prefix('#');
        let statement = comment.and_then(|text| text.split_once([':', '=']));
        let (name, value) = statement.unwrap_or_default();
        let value = value.split('#').next().unwrap_or("");
        let value = value.trim_matches([' ', '\t', ',', ';', '"']);
        match &*name.trim().to_ascii_lowercase() {
            "goal" => self.state_goal(WrittenGoal::read(value, self.known)),
            "size" => self.known = self.known.preferring(written_size(value)),
            "metric" => self.metric = value.parse().ok(),
            "cost" => self.known.cost = value.parse().unwrap_or_default(),
            _ => {}
        }
    }

    /// The goal of a board of `size`, whose record may have its `own`. The input's goal replaces
    /// the default, and must agree with a goal that the caller gave.
    fn goal(&self, own: Option<&WrittenGoal>, size: Size) -> Result<GoalSet> {
        let fitted = |goal: &Result<WrittenGoal>| goal.as_ref().map_err(Error::clone)?.set(size);
        let own = own.map(|goal| goal.set(size));
        let stated = own.or_else(|| self.stated_goal.as_ref().map(fitted));
        let given = self.given_goal.as_ref().map(fitted);
        match (stated.transpose()?, given.transpose()?) {
            (Some(stated), Some(given)) if stated != given => {
                let [stated, given] = [stated, given].map(|goal| Goal::of(&goal).to_string());
                Err(Detail::GoalConflict { stated, given }.into())
            }
            (Some(goal), _) | (None, Some(goal)) => Ok(goal),
            (None, None) => Goal::Last.set(size),
        }
    }

    /// The record at a `position` from 1, with its goal settled.
    pub fn instance(&self, record: Record, position: u64) -> Instance {
        let with_goal = |parsed: Parsed| {
            let goal = self.goal(record.goal.as_ref(), parsed.board.size())?;
            goal.check(&parsed.board)?;
            check_open_cells(&parsed, &goal)?;
            Ok((parsed.board, goal))
        };
        let metric = record.fields.get(FieldName::Metric);
        let cost = record
            .fields
            .cost_kind()
            .ok()
            .flatten()
            .unwrap_or(self.known.cost);
        Instance {
            id: record.id.unwrap_or_else(|| position.to_string()),
            line: record.line,
            boards: record.board.and_then(with_goal),
            expected: record
                .expected
                .filter(|_| cost == Cost::Unit)
                .and_then(Amount::whole),
            expected_cost: record.expected.filter(|_| cost != Cost::Unit),
            cost_kind: cost,
            metric: metric.and_then(|it| it.trim().parse().ok()).or(self.metric),
            fields: record.fields,
        }
    }

    /// The record of some values that have names.
    pub fn record(&self, fields: Result<Fields>) -> Record {
        let fields = match fields {
            Ok(fields) => fields,
            Err(error) => return Record::of(Err(error)),
        };
        let read_goal = |text| WrittenGoal::read(text, self.known);
        let goal = fields.get(FieldName::Goal).map(read_goal).transpose();
        let mut record = Record::of(self.board(&fields, goal.iter().flatten().next()));
        record.id = fields.get(FieldName::Id).map(String::from);
        record.goal = record.check(goal).flatten();
        let cost = record.check(fields.cost_kind()).flatten();
        let expected = fields.expected(cost.unwrap_or(self.known.cost));
        record.expected = record.check(expected).flatten();
        record.fields = fields;
        record
    }

    /// The board in some fields. If it is given as moves, it is what they make of the goal.
    fn board(&self, fields: &Fields, goal: Option<&WrittenGoal>) -> Result<Parsed> {
        let known = WrittenGoal::informing(goal, self.known);
        // `size` may be the 15 of the 15-puzzle, which a size from the caller sets right.
        let has_given_cells = |size: &Size| known.size.is_none_or(|it| it.cells() == size.cells());
        let known = known.stating(fields.size()?.filter(has_given_cells))?;
        let Some(moves) = fields.written(FieldName::Scramble) else {
            let missing = || Error::input("the record has no board");
            return text_board(fields.get(FieldName::Board).ok_or_else(missing)?, known);
        };
        let style = fields.move_style(known.move_style)?;
        // Text that is no moves is at fault before a missing size is.
        let letters = style.notation().map(|it| it.read(moves)).transpose()?;
        let size = known.size.or(known.likely_size).ok_or(Detail::SizeNeeded)?;
        let goal = self.goal(goal, size)?;
        let solved = goal.example();
        Ok(Parsed {
            board: solved.play(&letters.map_or_else(|| style.read(solved, moves), Ok)?)?,
            is_size_assumed: false,
            shows_rows: true,
            blank: None,
            open_cells: Vec::new(),
        })
    }
}

/// A board may have `?` only for tiles that its goal does not name.
fn check_open_cells(parsed: &Parsed, goal: &GoalSet) -> Result<()> {
    if parsed.open_cells.is_empty() {
        return Ok(());
    }
    let homes = (0..goal.size().cells()).filter(|&home| !goal.is_open(home));
    let tiles = homes.map(|home| goal.example().tiles()[home]);
    let named: BTreeSet<Tile> = tiles.chain([Tile::BLANK]).collect();
    let mut unwritten = parsed
        .open_cells
        .iter()
        .map(|&cell| parsed.board.tiles()[cell]);
    match unwritten.find(|tile| named.contains(tile)) {
        Some(Tile::BLANK) => Err(Error::input("the board must show where its blank is")),
        Some(tile) => {
            let number = tile.number();
            Err(Error::input(format!(
                "the goal has tile {number}, but the board does not show it"
            )))
        }
        None => Ok(()),
    }
}
