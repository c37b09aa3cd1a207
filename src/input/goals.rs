//! Settles each board's goal, from what the caller and the input say.

use super::{
    shapes::written_size,
    standalone::{read_goal, size_of_goal},
    tokens::lone_cell,
};
use crate::{
    error::{Detail, Error, Result},
    puzzle::{Board, Goal, Metric, Size},
};

/// Enough for a file of mixed sizes to have its goals read once.
const REMEMBERED_GOALS: usize = 4;

pub(super) struct Goals {
    /// The caller's.
    given: Option<String>,
    /// From the last line `# goal: ...`.
    stated: Option<String>,
    /// The size of every board, if the caller gave one.
    given_size: Option<Size>,
    /// The size that the given or stated goal shows, or that a comment states.
    pub size: Option<Size>,
    /// That of the distances to them, from the last line `# metric: ...`.
    pub metric: Option<Metric>,
    /// The last goals that were read, each after its text.
    known: Vec<(String, Board)>,
}

impl Goals {
    pub fn new(given: Option<String>, given_size: Option<Size>) -> Goals {
        Goals {
            size: given
                .as_ref()
                .and_then(|goal| size_of_goal(goal, given_size)),
            given,
            stated: None,
            given_size,
            metric: None,
            known: Vec::new(),
        }
    }

    /// Whether neither the caller nor the input has given a goal for all boards.
    pub fn is_default(&self) -> bool {
        self.given.is_none() && self.stated.is_none()
    }

    /// Notes the goal, the size or the metric of the boards to come, if `line` is a comment that
    /// states one.
    pub fn note_comment(&mut self, line: &str) {
        let comment = line.trim_start_matches([' ', '\t', '"']).strip_prefix('#');
        let Some((name, value)) = comment.and_then(|text| text.split_once([':', '='])) else {
            return;
        };
        match &*name.trim().to_ascii_lowercase() {
            "goal" => self.state(lone_cell(value)),
            "size" => self.size = written_size(lone_cell(value)).or(self.size),
            "metric" => self.metric = lone_cell(value).parse().ok(),
            _ => {}
        }
    }

    /// Notes the goal of the boards to come.
    pub fn state(&mut self, goal: &str) {
        let likely = self.given_size.or(self.size);
        self.size = size_of_goal(goal, likely).or(self.size);
        self.stated = Some(goal.into());
    }

    /// The goal of a board of `size`, whose record may have its `own`. The input's goal replaces
    /// the default, and must agree with one that the caller gave.
    pub fn settle(&mut self, own: Option<String>, size: Size) -> Result<Board> {
        let stated = self.board(own.or_else(|| self.stated.clone()), size)?;
        let given = self.board(self.given.clone(), size)?;
        match (stated, given) {
            (Some(stated), Some(given)) if stated != given => {
                Err(Error::from(Detail::GoalConflict {
                    stated: Goal::of(&stated).to_string(),
                    given: Goal::of(&given).to_string(),
                }))
            }
            (Some(goal), _) | (None, Some(goal)) => Ok(goal),
            (None, None) => Goal::Last.board(size),
        }
    }

    fn board(&mut self, text: Option<String>, size: Size) -> Result<Option<Board>> {
        let Some(text) = text else { return Ok(None) };
        let is_same = |(known, board): &&(String, Board)| *known == text && board.size() == size;
        if let Some((_, board)) = self.known.iter().find(is_same) {
            return Ok(Some(board.clone()));
        }
        let board = read_goal(&text, Some(size))?.board(size)?;
        self.known.insert(0, (text, board.clone()));
        self.known.truncate(REMEMBERED_GOALS);
        Ok(Some(board))
    }
}
