//! The other ranks' part. Each asks for one job a thread while boards are slow, and for some
//! milliseconds' worth while they are quick.

use super::{
    protocol::{BoardJob, BoardReport, Job, LEADER, RemoteUnit, Reply, Report, Request, Workload},
    world::{Cluster, POLL_INTERVAL},
};
use crate::{
    batch::Batch,
    control::Control,
    error::{Error, ErrorKind, Result},
    machine::{lock, spawn},
    search::ida::{CheckpointStore, Progress},
};
use crossbeam::channel::{self, Receiver, Sender};
use std::{collections::BTreeMap, sync::Mutex, thread, time::Duration};

/// The work that a rank keeps queued for each thread, and the most boards that may be.
const QUEUE_TIME: Duration = Duration::from_millis(10);
const MAX_QUEUE_LENGTH: usize = 256;
/// With more boards than this queued for each thread, they are quick. Their rows are then collected
/// this many times while the queue lasts, and not one by one.
const SLOW_QUEUE_LENGTH: usize = 2;
const COLLECTIONS_PER_QUEUE: u32 = 3;
/// The wait for a slow board is broken off this often, to look for cancellation.
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// The sleeps before asking again, when the leader had no job to give.
const SLEEPS_AFTER_REFUSAL: u32 = 4;

impl Cluster {
    /// Does what rank 0 hands out as it [leads](Self::lead) a batch or [solves](Self::solve) a
    /// board, until there is no more.
    pub fn follow(&self, batch: &Batch, control: &Control) -> Result<()> {
        if self.rank() == LEADER {
            return Err(Error::input("rank 0 leads, and cannot follow"));
        }
        self.share_tables(batch.solver);
        let control = control.child();
        let threads = batch.solver.resources().threads();
        let (give, jobs) = channel::unbounded();
        let (finish, reports) = channel::unbounded();
        let workers = Workers::new(batch, &control, finish);
        let work = || jobs.iter().for_each(|job| workers.work_on(job));
        // Dropping the follower closes the channel, which ends the workers.
        let follower = Follower {
            cluster: self,
            threads,
            give,
            reports,
            workload: Workload::default(),
            queue_length: 1,
        };
        thread::scope(|scope| {
            let started = (0..threads).try_for_each(|_| spawn(scope, threads, work).map(drop));
            started
                .and_then(|()| follower.serve(&workers, &control))
                .inspect_err(|_| control.cancel())
        })
    }
}

/// The main thread, between the leader and this rank's workers.
struct Follower<'a> {
    cluster: &'a Cluster,
    threads: usize,
    give: Sender<Job>,
    reports: Receiver<Result<Report>>,
    workload: Workload,
    /// The boards to keep queued for each thread.
    queue_length: usize,
}

impl Follower<'_> {
    fn serve(mut self, workers: &Workers, control: &Control) -> Result<()> {
        while !self.workload.is_over() {
            control.check()?;
            let reports = self.collect()?;
            self.workload.subtract(&reports);
            self.adjust_queue_length(&reports);
            let request = Request {
                reports,
                wanted: self.room_for(self.queue_length),
                idle: self.room_for(1),
            };
            if request.wanted == 0 && request.reports.is_empty() {
                continue;
            }
            self.cluster.send(LEADER, &request)?;
            let (_, reply): (usize, Reply) = self.cluster.receive(control)?;
            self.workload.add(&reply);
            if let Some(task_id) = reply.recalled {
                workers.recall(task_id);
            }
            if reply.jobs.is_empty() && !self.workload.is_told_of_end {
                thread::sleep(SLEEPS_AFTER_REFUSAL * POLL_INTERVAL);
            }
            for job in reply.jobs {
                self.give.send(job).ok();
            }
        }
        Ok(())
    }

    /// Quick boards' reports are collected after a while, and a slow job's as soon as it is made.
    fn collect(&self) -> Result<Vec<Report>> {
        let Workload {
            under_way,
            is_told_of_end,
        } = self.workload;
        let mut first = None;
        if self.queue_length > SLOW_QUEUE_LENGTH && under_way > 0 {
            thread::sleep(QUEUE_TIME / COLLECTIONS_PER_QUEUE);
        } else if under_way >= self.threads || is_told_of_end {
            first = self.reports.recv_timeout(CANCEL_CHECK).ok();
        }
        first.into_iter().chain(self.reports.try_iter()).collect()
    }

    /// Goes by the time that the last boards took, but at most doubles the queue.
    fn adjust_queue_length(&mut self, reports: &[Report]) {
        if reports.is_empty() {
            return;
        }
        let seconds_of = |report: &Report| match report {
            Report::Board(BoardReport::Finished { row, .. }) => row.seconds.unwrap_or(0.0),
            _ => f64::INFINITY,
        };
        let seconds: f64 = reports.iter().map(seconds_of).sum();
        let mean = seconds / reports.len() as f64;
        let enough = (QUEUE_TIME.as_secs_f64() / mean) as usize;
        self.queue_length = enough.clamp(1, MAX_QUEUE_LENGTH.min(2 * self.queue_length));
    }

    /// The jobs that it lacks to have a queue of so many for each thread.
    fn room_for(&self, queue_length: usize) -> usize {
        if self.workload.is_told_of_end {
            return 0;
        }
        (queue_length * self.threads).saturating_sub(self.workload.under_way)
    }
}

pub(super) struct Workers<'a> {
    batch: &'a Batch<'a>,
    control: &'a Control,
    reports: Sender<Result<Report>>,
    /// For each task id, the control that stops a board that the leader has heard is under way.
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
    pub fn recall(&self, task_id: u64) {
        if let Some(control) = lock(&self.recallable).get(&task_id) {
            control.cancel();
        }
    }

    fn search_unit(&self, remote: &RemoteUnit) -> Result<Report> {
        let goal = remote.goal()?;
        let solver = self.batch.solver;
        Ok(Report::Unit {
            iteration: remote.iteration,
            result: solver.search_unit(&remote.unit, &remote.tree, &goal, self.control)?,
        })
    }

    fn solve(&self, job: BoardJob) -> Result<BoardReport> {
        let (board, goal) = job.boards()?;
        let task_id = job.task_id;
        let control = self.control.child();
        let so_far = |progress: Option<Progress>| {
            Box::new(BoardJob {
                task_id,
                blank: job.blank.clone(),
                progress,
            })
        };
        let checkpoint_store = CheckpointStore::new(job.progress, |progress| {
            lock(&self.recallable).insert(task_id, control.clone());
            let report = BoardReport::UnderWay(so_far(Some(progress.clone())));
            self.reports.send(Ok(Report::Board(report))).ok();
            Ok(())
        });
        let blank = job.blank.clone();
        let filled = self
            .batch
            .fill(blank, &board, &goal, &checkpoint_store, &control, drop);
        lock(&self.recallable).remove(&task_id);
        match filled {
            Err(error) if error.kind() == ErrorKind::Cancelled && !self.control.is_cancelled() => {
                Ok(BoardReport::Returned(so_far(checkpoint_store.last())))
            }
            filled => Ok(BoardReport::Finished {
                task_id,
                row: Box::new(filled?),
            }),
        }
    }
}
