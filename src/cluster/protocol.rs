//! What the ranks of a batch say to each other.
//!
//! A follower sends the rows that it has finished with the number of boards that it wants, and
//! waits for the leader's reply.

use crate::results::Row;
use serde::{Deserialize, Serialize};

pub(super) const LEADER: usize = 0;

/// A row, after the ticket that the leader knows it by.
pub(super) type Ticketed = (u64, Row);

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub finished: Vec<Ticketed>,
    pub wanted: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    /// Blank rows, which hold their boards.
    pub blanks: Vec<Ticketed>,
    /// Whether the input is used up.
    pub is_drained: bool,
}

/// What both sides know of a follower.
#[derive(Clone, Copy, Default)]
pub(super) struct Workload {
    /// The boards that it has been given and has not finished.
    pub under_way: usize,
    /// Whether it has been told that there are no more.
    pub is_drained: bool,
}

impl Workload {
    pub fn add(&mut self, reply: &Reply) {
        self.under_way += reply.blanks.len();
        self.is_drained |= reply.is_drained;
    }

    pub fn is_over(&self) -> bool {
        self.is_drained && self.under_way == 0
    }
}
