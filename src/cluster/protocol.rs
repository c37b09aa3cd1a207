//! The messages between the ranks.
//!
//! A follower sends its reports with the number of jobs that it wants, and waits for the leader's
//! reply. A job is a board or, once there are none left, a work unit of one of the leader's long
//! searches. A follower's own long board can be recalled to the leader, so that all can help with
//! it too.

use crate::{
    error::Result,
    input::{Instance, ReadOptions},
    puzzle::{Board, Goal, GoalSet},
    results::Row,
    search::ida::{Progress, TreeDescription, UnitResult, WorkUnit},
};
use serde::{Deserialize, Serialize};

pub(super) const LEADER: usize = 0;

/// A board on its way between ranks.
#[derive(Serialize, Deserialize)]
pub(super) struct BoardJob {
    /// The leader's number for the board.
    pub task_id: u64,
    /// The board's result row, without a result yet.
    pub blank: Row,
    pub progress: Option<Progress>,
}

impl BoardJob {
    /// The board and its goal.
    pub fn boards(&self) -> Result<(Board, GoalSet)> {
        let options = ReadOptions {
            goal: self.blank.goal.clone(),
            ..ReadOptions::default()
        };
        Instance::parse(self.blank.board.as_deref().unwrap_or(""), options)?.boards
    }
}

/// A work unit, with all that another rank needs to search it.
#[derive(Serialize, Deserialize)]
pub(super) struct RemoteUnit {
    /// The leader's number for the unit's iteration.
    pub iteration: u64,
    /// The board's own goal, whichever the direction of the search.
    pub goal: String,
    pub size: String,
    pub tree: TreeDescription,
    pub unit: WorkUnit,
}

impl RemoteUnit {
    pub fn goal(&self) -> Result<GoalSet> {
        self.goal.parse::<Goal>()?.set(self.size.parse()?)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Board(Box<BoardJob>),
    Unit(Box<RemoteUnit>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum BoardReport {
    Finished {
        task_id: u64,
        row: Box<Row>,
    },
    /// The board's search goes on, and has this progress to save.
    UnderWay(Box<BoardJob>),
    /// The board was recalled, and has been stopped.
    Returned(Box<BoardJob>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Board(BoardReport),
    Unit { iteration: u64, result: UnitResult },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub reports: Vec<Report>,
    /// The boards that it wants, and the threads that have nothing to do.
    pub wanted: usize,
    pub idle: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Reply {
    pub jobs: Vec<Job>,
    /// The task id of a board to stop and return.
    pub recalled: Option<u64>,
    /// Whether every board is finished.
    pub is_last: bool,
}

/// A follower's jobs, as both it and the leader count them.
#[derive(Clone, Copy, Default)]
pub(super) struct Workload {
    /// The jobs that it has been given and has not ended.
    pub under_way: usize,
    /// Whether it has been told that there are no more.
    pub is_told_of_end: bool,
}

impl Workload {
    pub fn add(&mut self, reply: &Reply) {
        self.under_way += reply.jobs.len();
        self.is_told_of_end |= reply.is_last;
    }

    pub fn subtract(&mut self, reports: &[Report]) {
        let goes_on = |report: &Report| matches!(report, Report::Board(BoardReport::UnderWay(_)));
        self.under_way -= reports.iter().filter(|report| !goes_on(report)).count();
    }

    pub fn is_over(&self) -> bool {
        self.is_told_of_end && self.under_way == 0
    }
}
