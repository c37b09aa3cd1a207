//! Moves as they are stored and sent.

use crate::{error::Error, puzzle::Move};
use serde::{Deserialize, Serialize};
use std::ops::Deref;

/// Moves of the blank, written as their letters. They sort as words do, in the order of
/// [`Move::ALL`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct MoveString(pub Vec<Move>);

impl Deref for MoveString {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl From<MoveString> for String {
    fn from(moves: MoveString) -> String {
        moves.iter().map(|way| way.letter()).collect()
    }
}

impl TryFrom<String> for MoveString {
    type Error = Error;

    fn try_from(text: String) -> Result<MoveString, Error> {
        let letters = text.split_inclusive(|_| true);
        let moves: Result<Vec<Move>, Error> = letters.map(str::parse).collect();
        moves.map(MoveString)
    }
}
