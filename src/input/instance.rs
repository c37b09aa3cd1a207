//! What comes out of the reader.

use super::{fields::Fields, move_style::MoveStyle, names::FieldName, notation::Notation};
use crate::{
    error::Result,
    puzzle::{Board, Metric, Move},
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
    pub boards: Result<(Board, Board)>,
    /// The optimal length in single-tile moves, if the input gives it.
    pub expected: Option<usize>,
    /// The metric of the record's lengths, if the input names it. They are otherwise taken for
    /// single-tile moves.
    pub metric: Option<Metric>,
    pub(super) expected_multi_tile: Option<usize>,
    pub(super) fields: Fields,
}

/// What a result that has been read back says of its board. None of it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// Its status as written, such as `solved`.
    pub status: Option<String>,
    /// The length that it gives its solutions, in the [instance's metric](Instance::metric).
    pub length: Option<usize>,
    /// Its moves, and then any list of all solutions.
    pub solutions: Vec<Vec<Move>>,
    /// The notation that it names for them, if that has letters.
    pub notation: Option<Notation>,
    /// The style that it names for them.
    pub move_style: Option<MoveStyle>,
    /// Whether it has a field for moves, even an empty one.
    pub has_moves_field: bool,
}

impl Instance {
    /// An instance that comes from no input, as for a [`Batch`](crate::batch::Batch).
    pub fn new(id: impl Into<String>, board: Board, goal: Board) -> Instance {
        Instance {
            id: id.into(),
            line: 0,
            boards: Ok((board, goal)),
            expected: None,
            metric: None,
            expected_multi_tile: None,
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
        match metric {
            Metric::SingleTile => self.expected,
            Metric::MultiTile => self.expected_multi_tile,
        }
    }

    /// The answer that the record holds, if it is a result. `notation` applies unless the record
    /// names one.
    ///
    /// ```
    /// use slidetile::{Instance, Notation, ReadOptions};
    ///
    /// let result = r#"{"board": "1 2/0 3", "length": 1, "moves": "R"}"#;
    /// let instance = Instance::parse(result, ReadOptions::default())?;
    /// let claim = instance.claim(Notation::Blank)?;
    /// let (board, goal) = instance.boards?;
    /// assert_eq!(board.play(&claim.solutions[0])?, goal);
    /// assert_eq!(claim.length, Some(1));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn claim(&self, notation: Notation) -> Result<Claim> {
        self.claim_in(notation.into())
    }

    /// As [`claim`](Self::claim), for any style of moves. Numbers cannot be read without a sound
    /// board.
    pub fn claim_in(&self, style: MoveStyle) -> Result<Claim> {
        let field = |name| self.fields.get(name);
        let trimmed = |name| field(name).map(str::trim);
        let style = self.fields.move_style(style)?;
        let status = trimmed(FieldName::Status);
        // A board that was solved already has no moves.
        let no_moves = (status == Some("solved")).then_some("");
        let first = field(FieldName::Moves).or(no_moves);
        let list = field(FieldName::Solutions).map(|list| list.split([' ', ',']));
        let solutions = first.into_iter().chain(list.into_iter().flatten());
        let read = |moves| match (style.notation(), &self.boards) {
            (Some(notation), _) => notation.read(moves),
            (None, Ok((board, _))) => style.read(board, moves),
            (None, Err(error)) => Err(error.clone()),
        };
        let move_style = field(FieldName::Notation).map(|_| style);
        Ok(Claim {
            notation: move_style.and_then(MoveStyle::notation),
            move_style,
            has_moves_field: self.fields.written(FieldName::Moves).is_some(),
            status: status.map(String::from),
            length: trimmed(FieldName::Length).and_then(|length| length.parse().ok()),
            solutions: solutions.map(read).collect::<Result<_>>()?,
        })
    }
}
