//! The other ranks' part of a batch. Each asks for one board a thread while boards are slow, and
//! for some milliseconds' worth while they are quick.

use super::{
    protocol::{LEADER, Reply, Request, Ticketed, Workload},
    world::{Cluster, NAP},
};
use crate::{
    batch::Batch,
    control::Control,
    error::{Error, Result},
    machine::spawn,
    puzzle::Board,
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
/// The naps before asking again, when the leader had no board to give.
const NAPS_AFTER_REFUSAL: u32 = 4;

impl Cluster {
    /// Solves the boards that rank 0 hands out as it [leads](Self::lead), until there are no more.
    pub fn follow(&self, batch: &Batch, control: &Control) -> Result<()> {
        if self.rank() == LEADER {
            return Err(Error::input("rank 0 leads a batch, and cannot follow"));
        }
        self.share_tables(batch);
        let control = control.child();
        let threads = batch.solver.resources().threads();
        let (give, blanks) = channel::unbounded();
        let (hand_in, rows) = channel::unbounded();
        let work = || {
            for blank in &blanks {
                hand_in.send(answer(batch, blank, &control)).ok();
            }
        };
        // Dropping the follower closes the channel, which ends the workers.
        let follower = Follower {
            cluster: self,
            threads,
            give,
            rows,
            workload: Workload::default(),
            stock: 1,
        };
        thread::scope(|scope| {
            let started = (0..threads).try_for_each(|_| spawn(scope, threads, work).map(drop));
            started
                .and_then(|()| follower.serve(&control))
                .inspect_err(|_| control.cancel())
        })
    }
}

fn answer(batch: &Batch, (ticket, blank): Ticketed, control: &Control) -> Result<Ticketed> {
    let read = |text: &Option<String>| text.as_deref().unwrap_or("").parse::<Board>();
    let board = read(&blank.board)?;
    let goal = read(&blank.goal)?;
    Ok((ticket, batch.fill(blank, &board, &goal, control)?))
}

/// The main thread, between the leader and this rank's workers.
struct Follower<'a> {
    cluster: &'a Cluster,
    threads: usize,
    give: Sender<Ticketed>,
    rows: Receiver<Result<Ticketed>>,
    workload: Workload,
    /// The boards to keep in hand for each thread.
    stock: usize,
}

impl Follower<'_> {
    fn serve(mut self, control: &Control) -> Result<()> {
        while !self.workload.is_over() {
            control.check()?;
            let finished = self.collect()?;
            self.workload.under_way -= finished.len();
            self.adjust_stock(&finished);
            let wanted = self.wanted();
            if wanted == 0 && finished.is_empty() {
                continue;
            }
            self.cluster.send(LEADER, &Request { finished, wanted })?;
            let (_, reply): (usize, Reply) = self.cluster.receive(control)?;
            self.workload.add(&reply);
            if reply.blanks.is_empty() && !self.workload.is_drained {
                thread::sleep(NAPS_AFTER_REFUSAL * NAP);
            }
            for blank in reply.blanks {
                self.give.send(blank).ok();
            }
        }
        Ok(())
    }

    /// Quick boards' rows are collected after a while, and a slow one's as soon as it is done.
    fn collect(&self) -> Result<Vec<Ticketed>> {
        let Workload {
            under_way,
            is_drained,
        } = self.workload;
        let mut first = None;
        if self.stock > SLOW_STOCK && under_way > 0 {
            thread::sleep(STOCK_TIME / COLLECTIONS_PER_STOCK);
        } else if under_way >= self.threads || is_drained {
            first = self.rows.recv_timeout(CANCEL_CHECK).ok();
        }
        first.into_iter().chain(self.rows.try_iter()).collect()
    }

    /// Goes by the time that the last boards took, but at most doubles the stock.
    fn adjust_stock(&mut self, finished: &[Ticketed]) {
        if finished.is_empty() {
            return;
        }
        let seconds: f64 = finished.iter().filter_map(|(_, row)| row.seconds).sum();
        let mean = seconds / finished.len() as f64;
        let enough = (STOCK_TIME.as_secs_f64() / mean) as usize;
        self.stock = enough.clamp(1, MAX_STOCK.min(2 * self.stock));
    }

    fn wanted(&self) -> usize {
        if self.workload.is_drained {
            return 0;
        }
        (self.stock * self.threads).saturating_sub(self.workload.under_way)
    }
}
