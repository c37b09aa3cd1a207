//! The answer in a result that has been read back.

use crate::{
    error::Result,
    input::{FieldName, Instance},
    puzzle::{Amount, Move, MoveStyle},
};

/// The answer that a stored result gives for its board. None of it has been checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The status as written, such as `solved`.
    pub status: Option<String>,
    /// The length that it gives its solutions, in the [instance's metric](Instance::metric).
    pub length: Option<usize>,
    /// The moves, and then any list of all solutions.
    pub solutions: Vec<Vec<Move>>,
    /// The notation that the record names for its moves.
    pub notation: Option<MoveStyle>,
    /// Whether it has a field for moves, even an empty one.
    pub has_moves_field: bool,
    /// The cost that it gives, if it also names a kind of cost: [`Instance::cost_kind`].
    pub cost: Option<Amount>,
}

impl Instance {
    /// The answer that the record holds, if it is a result. `notation` applies unless the record
    /// names one. Numbers cannot be read without a valid board.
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
    pub fn claim(&self, notation: impl Into<MoveStyle>) -> Result<Claim> {
        let field = |name| self.fields.get(name);
        let trimmed = |name| field(name).map(str::trim);
        let style = self.fields.move_style(notation.into())?;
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
        Ok(Claim {
            notation: field(FieldName::Notation).map(|_| style),
            has_moves_field: self.fields.written(FieldName::Moves).is_some(),
            status: status.map(String::from),
            length: trimmed(FieldName::Length).and_then(|length| length.parse().ok()),
            cost: field(FieldName::CostKind)
                .and(field(FieldName::Cost))
                .and_then(|it| it.parse().ok()),
            solutions: solutions.map(read).collect::<Result<_>>()?,
        })
    }
}
