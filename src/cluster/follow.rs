//! The other ranks' part. Each asks for one job a thread while boards are slow, and for some
//! milliseconds' worth while they are quick.

use super::{
    crew::Crew,
    protocol::{BoardReport, Job, LEADER, Reply, Report, Request, Workload},
    world::{Cluster, NAP},
};
use crate::{
    batch::Batch,
    control::Control,
    error::{Error, Result},
    machine::spawn,
};
use crossbeam::channel::{self, Receiver, Sender};
use std::{thread, time::Duration};

/// The work that a rank keeps in hand for each thread, and the most boards that may be.
const STOCK_TIME: Duration = Duration::from_millis(10);
const MAX_STOCK: usize = 256;
/// With more boards than this in hand for each thread, they are quick. Their rows are then
/// collected this many times while a stock lasts, and not one by one.
const SLOW_STOCK: usize = 2;
const COLLECTIONS_PER_STOCK: u32 = 3;
/// The wait for a slow board is broken off this often, to look for cancellation.
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// The naps before asking again, when the leader had no job to give.
const NAPS_AFTER_REFUSAL: u32 = 4;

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
        let (hand_in, reports) = channel::unbounded();
        let crew = Crew::new(batch, &control, hand_in);
        let work = || jobs.iter().for_each(|job| crew.work_on(job));
        // Dropping the follower closes the channel, which ends the workers.
        let follower = Follower {
            cluster: self,
            threads,
            give,
            reports,
            workload: Workload::default(),
            stock: 1,
        };
        thread::scope(|scope| {
            let started = (0..threads).try_for_each(|_| spawn(scope, threads, work).map(drop));
            started
                .and_then(|()| follower.serve(&crew, &control))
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
    /// The boards to keep in hand for each thread.
    stock: usize,
}

impl Follower<'_> {
    fn serve(mut self, crew: &Crew, control: &Control) -> Result<()> {
        while !self.workload.is_over() {
            control.check()?;
            let reports = self.collect()?;
            self.workload.subtract(&reports);
            self.adjust_stock(&reports);
            let request = Request {
                reports,
                wanted: self.room_for(self.stock),
                idle: self.room_for(1),
            };
            if request.wanted == 0 && request.reports.is_empty() {
                continue;
            }
            self.cluster.send(LEADER, &request)?;
            let (_, reply): (usize, Reply) = self.cluster.receive(control)?;
            self.workload.add(&reply);
            if let Some(ticket) = reply.recalled {
                crew.recall(ticket);
            }
            if reply.jobs.is_empty() && !self.workload.is_dismissed {
                thread::sleep(NAPS_AFTER_REFUSAL * NAP);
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
            is_dismissed,
        } = self.workload;
        let mut first = None;
        if self.stock > SLOW_STOCK && under_way > 0 {
            thread::sleep(STOCK_TIME / COLLECTIONS_PER_STOCK);
        } else if under_way >= self.threads || is_dismissed {
            first = self.reports.recv_timeout(CANCEL_CHECK).ok();
        }
        first.into_iter().chain(self.reports.try_iter()).collect()
    }

    /// Goes by the time that the last boards took, but at most doubles the stock.
    fn adjust_stock(&mut self, reports: &[Report]) {
        if reports.is_empty() {
            return;
        }
        let seconds_of = |report: &Report| match report {
            Report::Board(BoardReport::Finished { row, .. }) => row.seconds.unwrap_or(0.0),
            _ => f64::INFINITY,
        };
        let seconds: f64 = reports.iter().map(seconds_of).sum();
        let mean = seconds / reports.len() as f64;
        let enough = (STOCK_TIME.as_secs_f64() / mean) as usize;
        self.stock = enough.clamp(1, MAX_STOCK.min(2 * self.stock));
    }

    /// The jobs that it lacks to have a `stock` for each thread.
    fn room_for(&self, stock: usize) -> usize {
        if self.workload.is_dismissed {
            return 0;
        }
        (stock * self.threads).saturating_sub(self.workload.under_way)
    }
}
