//! One board, goal or instance from a text that was typed.

use super::{instance::Instance, options::ReadOptions, reader::Reader, standalone::read_goal};
use crate::{
    error::{Error, Result},
    puzzle::{Board, Goal, Size},
};
use std::str::FromStr;

impl Instance {
    /// Reads the [only](Reader::only) instance of a text, in which `\n` written out breaks a line
    /// too.
    pub fn parse(text: &str, options: ReadOptions) -> Result<Instance> {
        Reader::typed(text, options).only()
    }
}

impl Board {
    /// Reads a board in any form. `size` settles the shape of one that does not show its rows.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Board> {
        let options = ReadOptions {
            size,
            ..ReadOptions::default()
        };
        let (board, _) = Instance::parse(text, options)?.boards?;
        Ok(board)
    }
}

impl Goal {
    /// Reads a goal's name, or a board in any form. A board that does not show its rows gets the
    /// `likely` size, if it has that many cells.
    ///
    /// ```
    /// use slidetile::{Goal, Size};
    ///
    /// let size = Size::new(2, 3)?;
    /// assert_eq!(Goal::parse("0 1 2 3 4 5", Some(size))?.size(), Some(size));
    /// assert_eq!(Goal::parse("First", Some(size))?, Goal::First);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn parse(text: &str, likely: Option<Size>) -> Result<Goal> {
        read_goal(text, likely)
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        Board::parse(text, None)
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        Goal::parse(text, None)
    }
}
