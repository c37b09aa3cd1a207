//! A record as it is read, and the instance that it becomes.

use super::{
    fields::Fields,
    names::named_goal,
    tiles::{Known, Parsed, text_board},
    tokens::written_size,
};
use crate::{
    error::{Detail, Error, Location, Result, excerpt},
    puzzle::{Amount, Board, Cost, Goal, GoalSet, Metric, Size},
};

/// One record of an input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// Its own name or number, or else its position from 1.
    pub id: String,
    /// The line that it starts on, from 1. It is 0 for one that was not read from text.
    pub line: usize,
    /// The board and its goal, or what is wrong with them.
    pub boards: Result<(Board, GoalSet)>,
    /// The optimal length, if the input gives it.
    pub expected: Option<usize>,
    /// The metric of the record's lengths, if the input names it. The default is single-tile moves.
    pub metric: Option<Metric>,
    /// The kind of cost that the input states.
    pub cost_kind: Cost,
    /// The optimal cost, if the input gives it and states a kind other than the unit cost.
    pub expected_cost: Option<Amount>,
    pub(crate) fields: Fields,
}

impl Instance {
    /// An instance that comes from no input, as for a [`Batch`](crate::batch::Batch).
    pub fn new(id: impl Into<String>, board: Board, goal: impl Into<GoalSet>) -> Instance {
        Instance {
            id: id.into(),
            line: 0,
            boards: Ok((board, goal.into())),
            expected: None,
            metric: None,
            cost_kind: Cost::Unit,
            expected_cost: None,
            fields: Fields::default(),
        }
    }

    /// The optimal length in a metric, if the input gives that.
    ///
    /// ```
    /// use slidetile::{Instance, Metric, ReadOptions};
    ///
    /// let record = r#"{"board": "1 2 3/4 5 6/0 7 8", "length": 1, "metric": "mtm"}"#;
    /// let instance = Instance::parse(record, ReadOptions::default())?;
    /// assert_eq!(instance.expected_in(Metric::MultiTile), Some(1));
    /// assert_eq!(instance.expected_in(Metric::SingleTile), None);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn expected_in(&self, metric: Metric) -> Option<usize> {
        let is_in_metric = self.metric.unwrap_or_default() == metric;
        self.expected.filter(|_| is_in_metric)
    }

    /// The optimum in a metric and for a kind of `cost`, if the input gives that very one.
    pub fn optimum(&self, metric: Metric, cost: Cost) -> Option<Amount> {
        match cost {
            Cost::Unit => self.expected_in(metric).map(Amount::from),
            _ => self.expected_cost.filter(|_| self.cost_kind == cost),
        }
    }
}

/// One board of the input, before its goal is settled.
pub(super) struct Record {
    pub board: Result<Parsed>,
    pub id: Option<String>,
    /// The optimal length or cost that the input gives.
    pub expected: Option<Amount>,
    /// A goal that is this board's own.
    pub goal: Option<WrittenGoal>,
    /// Its values, if they have names.
    pub fields: Fields,
    /// The line that it starts on, and whether it takes several.
    pub line: usize,
    pub is_grid: bool,
}

impl Record {
    pub fn of(board: Result<Parsed>) -> Record {
        Record {
            board,
            id: None,
            expected: None,
            goal: None,
            fields: Fields::default(),
            line: 0,
            is_grid: false,
        }
    }

    pub fn on(self, line: usize) -> Record {
        Record { line, ..self }
    }

    /// The value of a part of the record. Its error becomes the record's, if that has none yet.
    pub fn check<T>(&mut self, part: Result<T>) -> Option<T> {
        if let (Ok(_), Err(error)) = (&self.board, &part) {
            self.board = Err(error.clone());
        }
        part.ok()
    }

    pub fn size(&self) -> Option<Size> {
        self.board.as_ref().ok().map(|parsed| parsed.board.size())
    }

    /// Whether it has no id, length or goal.
    pub fn is_bare(&self) -> bool {
        self.id.is_none() && self.expected.is_none() && self.goal.is_none()
    }

    /// The goal that a record under a goal's label is: a board, or a name.
    pub fn into_goal(self) -> Result<WrittenGoal> {
        match self.board {
            Ok(parsed) => Ok(WrittenGoal::shaped(parsed.goal())),
            Err(error) => self.goal.ok_or(error.at(Location::Goal)),
        }
    }
}

/// A goal as the input or the caller writes it.
#[derive(Clone)]
pub(super) struct WrittenGoal {
    pub goal: Goal,
    /// Whether it is tiles that show no rows. They take the shape of each board.
    pub is_flat: bool,
}

impl WrittenGoal {
    fn shaped(goal: Goal) -> WrittenGoal {
        let is_flat = false;
        WrittenGoal { goal, is_flat }
    }

    pub fn read(text: &str, known: Known) -> Result<WrittenGoal> {
        if let Some(goal) = named_goal(text) {
            return Ok(WrittenGoal::shaped(goal));
        }
        if !text.contains(char::is_numeric) {
            let name = excerpt(text.trim());
            let names = Goal::NAMED.iter().chain(Goal::NAMED_PARTIAL);
            let names = Vec::from_iter(names.map(Goal::to_string)).join(", ");
            let fault = format!("the goal {name} is not {names} or a board");
            return Err(Error::input(fault));
        }
        let text = &text.replace("\\n", "\n");
        let read = |size| text_board(text, known.of_goal().loosened().preferring(size));
        let parsed = read(None).or_else(|error| match error.detail() {
            Detail::AmbiguousSize { cells, .. } => read(Size::all_with(*cells).next()),
            _ => Err(error),
        });
        let parsed = parsed.map_err(|error| error.at(Location::Goal))?;
        Ok(WrittenGoal {
            is_flat: !parsed.shows_rows && written_size(text).is_none(),
            goal: parsed.goal(),
        })
    }

    /// Adds what a `goal`, if there is one, says of its boards.
    pub fn informing(goal: Option<&WrittenGoal>, known: Known) -> Known {
        goal.map_or(known, |it| known.preferring(it.size()).for_goal(&it.goal))
    }

    /// The size that it suggests for its boards.
    fn size(&self) -> Option<Size> {
        let is_settled = |size: &Size| !self.is_flat || *size == size.transposed();
        self.goal.size().filter(is_settled)
    }

    pub fn set(&self, size: Size) -> Result<GoalSet> {
        let is_reshaped = |own: Size| self.is_flat && own != size && own.cells() == size.cells();
        let Some(own_size) = self.goal.size().filter(|&own| is_reshaped(own)) else {
            return self.goal.set(size);
        };
        let own = self.goal.set(own_size)?;
        let numbers = Vec::from_iter(own.example().tiles().iter().map(|tile| tile.number()));
        let example = Board::with_repeats(size, &numbers)?;
        Ok(GoalSet::with_open_cells(&example, |cell| own.is_open(cell)))
    }
}
