//! Runs jobs on a follower's worker threads.

use super::protocol::{BoardJob, BoardReport, Job, RemoteUnit, Report};
use crate::{
    batch::Batch,
    control::Control,
    error::{ErrorKind, Result},
    machine::lock,
    search::ida::{CheckpointStore, Progress},
};
use crossbeam::channel::Sender;
use std::{collections::BTreeMap, sync::Mutex};

pub(super) struct Workers<'a> {
    batch: &'a Batch<'a>,
    control: &'a Control,
    reports: Sender<Result<Report>>,
    /// For each ticket, the control that stops a board that the leader has heard is under way.
    recallable: Mutex<BTreeMap<u64, Control>>,
}

impl<'a> Workers<'a> {
    pub fn new(batch: &'a Batch, control: &'a Control, reports: Sender<Result<Report>>) -> Self {
        Workers {
            batch,
            control,
            reports,
            recallable: Mutex::default(),
        }
    }

    /// Does a job, and reports on it.
    pub fn work_on(&self, job: Job) {
        let report = match job {
            Job::Board(job) => self.solve(*job).map(Report::Board),
            Job::Unit(remote) => self.search_unit(&remote),
        };
        self.reports.send(report).ok();
    }

    /// Stops a board's search, unless it is over.
    pub fn recall(&self, ticket: u64) {
        if let Some(control) = lock(&self.recallable).get(&ticket) {
            control.cancel();
        }
    }

    fn search_unit(&self, remote: &RemoteUnit) -> Result<Report> {
        let goal = remote.goal.parse()?;
        let solver = self.batch.solver;
        Ok(Report::Unit {
            iteration: remote.iteration,
            result: solver.search_unit(&remote.unit, &remote.tree, &goal, self.control)?,
        })
    }

    fn solve(&self, job: BoardJob) -> Result<BoardReport> {
        let (board, goal) = job.boards()?;
        let ticket = job.ticket;
        let control = self.control.child();
        let so_far = |progress: Option<Progress>| {
            Box::new(BoardJob {
                ticket,
                blank: job.blank.clone(),
                progress,
            })
        };
        let checkpoint_store = CheckpointStore::new(job.progress, |progress| {
            lock(&self.recallable).insert(ticket, control.clone());
            let report = BoardReport::UnderWay(so_far(Some(progress.clone())));
            self.reports.send(Ok(Report::Board(report))).ok();
            Ok(())
        });
        let blank = job.blank.clone();
        let filled = self
            .batch
            .fill(blank, &board, &goal, &checkpoint_store, &control);
        lock(&self.recallable).remove(&ticket);
        match filled {
            Err(error) if error.kind() == ErrorKind::Cancelled && !self.control.is_cancelled() => {
                Ok(BoardReport::Returned(so_far(checkpoint_store.last())))
            }
            filled => Ok(BoardReport::Finished {
                ticket,
                row: Box::new(filled?),
            }),
        }
    }
}
