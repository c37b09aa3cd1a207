//! What a follower's worker threads do with their jobs.

use super::protocol::{BoardReport, Errand, Job, RemoteUnit, Report};
use crate::{
    batch::Batch,
    control::Control,
    error::{ErrorKind, Result},
    machine::lock,
    search::ida::{CheckpointStore, Progress},
};
use crossbeam::channel::Sender;
use std::{collections::BTreeMap, sync::Mutex};

pub(super) struct Crew<'a> {
    batch: &'a Batch<'a>,
    control: &'a Control,
    reports: Sender<Result<Report>>,
    /// By ticket, what stops each board that the leader has heard is under way.
    recallable: Mutex<BTreeMap<u64, Control>>,
}

impl<'a> Crew<'a> {
    pub fn new(batch: &'a Batch, control: &'a Control, reports: Sender<Result<Report>>) -> Self {
        Crew {
            batch,
            control,
            reports,
            recallable: Mutex::default(),
        }
    }

    /// Does a job, and reports on it.
    pub fn work_on(&self, job: Job) {
        let report = match job {
            Job::Board(errand) => self.solve(*errand).map(Report::Board),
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

    fn solve(&self, errand: Errand) -> Result<BoardReport> {
        let (board, goal) = errand.boards()?;
        let ticket = errand.ticket;
        let control = self.control.child();
        let so_far = |progress: Option<Progress>| {
            Box::new(Errand {
                ticket,
                blank: errand.blank.clone(),
                progress,
            })
        };
        let checkpoint_store = CheckpointStore::new(errand.progress, |progress| {
            lock(&self.recallable).insert(ticket, control.clone());
            let report = BoardReport::UnderWay(so_far(Some(progress.clone())));
            self.reports.send(Ok(Report::Board(report))).ok();
            Ok(())
        });
        let blank = errand.blank.clone();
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
