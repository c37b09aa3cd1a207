//! A batch across ranks. Rank 0 reads and writes, and solves on worker threads while its main thread hands out boards.
//!
//! A rank sends the rows that it has finished with the number of boards that it wants, and waits for the reply. It asks
//! for one board a thread while boards are slow, and for some milliseconds' worth while they are quick.

use super::{Cluster, MESSAGE_BYTES};
use crate::{
    batch::{Batch, Request, Tally},
    control::{Control, machine},
    error::{Error, Result},
    notation::Row,
    puzzle::Board,
    solver::Solver,
};
use crossbeam::channel;
use mpi::traits::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::time::Duration;

/// A rank that waits sleeps this long between looks, since MPI's own waiting would take a core from the search.
const NAP: Duration = Duration::from_micros(500);
/// The work that a rank asks for at once, for each thread.
const SHARE_SECONDS: f64 = 0.01;
const MAX_SHARE: usize = 256;

#[derive(Serialize, Deserialize)]
struct Report {
    finished: Vec<(u64, Row)>,
    wanted: usize,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    /// Blank rows, which hold their boards.
    jobs: Vec<(u64, Row)>,
    /// Whether the input is used up.
    drained: bool,
}

impl Cluster {
    /// Sends a value in bounded pieces. The last is shorter than the bound.
    fn send(&self, to: i32, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value).map_err(Error::system)?;
        for start in (0..=bytes.len()).step_by(MESSAGE_BYTES) {
            self.world
                .process_at_rank(to)
                .send(&bytes[start..bytes.len().min(start + MESSAGE_BYTES)]);
        }
        Ok(())
    }

    /// Waits for a value from any rank, for as long as `check` allows.
    fn receive<T: DeserializeOwned>(&self, check: impl Fn() -> Result<()>) -> Result<(i32, T)> {
        let from = loop {
            // A first probe may only move the message along, and leave it for the second to find.
            match (0..2).find_map(|_| self.world.any_process().immediate_probe()) {
                Some(status) => break status.source_rank(),
                None => check().map(|()| std::thread::sleep(NAP))?,
            }
        };
        let mut bytes = Vec::new();
        loop {
            let (piece, _) = self.world.process_at_rank(from).receive_vec::<u8>();
            bytes.extend_from_slice(&piece);
            if piece.len() < MESSAGE_BYTES {
                return Ok((from, serde_json::from_slice(&bytes).map_err(Error::system)?));
            }
        }
    }

    /// Rank 0's part.
    pub fn lead(&self, batch: Batch, solver: &Solver) -> Result<Tally> {
        batch.run_beside(solver, |batch| {
            // For each other rank: its boards under way, and whether it has been told that there are no more.
            let mut ranks = vec![(0, false); self.ranks() - 1];
            while ranks.iter().any(|&state| state != (0, true)) {
                let (from, Report { finished, wanted }) = self.receive(|| batch.check())?;
                let state = &mut ranks[from as usize - 1];
                state.0 -= finished.len();
                finished
                    .into_iter()
                    .try_for_each(|(sequence, row)| batch.finish(sequence, row))?;
                let jobs = (0..wanted)
                    .map_while(|_| batch.take(false).transpose())
                    .map(|job| job.map(|job| (job.sequence, job.row)));
                let reply = Reply {
                    jobs: jobs.collect::<Result<_>>()?,
                    drained: batch.is_drained(),
                };
                *state = (state.0 + reply.jobs.len(), state.1 || reply.drained);
                self.send(from, &reply)?;
            }
            Ok(())
        })
    }

    /// Any other rank's part.
    pub fn follow(&self, request: &Request, solver: &Solver, control: &Control) -> Result<()> {
        let threads = machine::threads(request.options.threads)?;
        let ((give, jobs), (answers, results)) =
            (channel::unbounded::<(u64, Row)>(), channel::unbounded());
        let answer = |(sequence, row): (u64, Row)| {
            let board = |text: &Option<String>| text.as_deref().unwrap_or("").parse::<Board>();
            let boards = (board(&row.board)?, board(&row.goal)?);
            Ok((sequence, request.answer(solver, row, &boards, control)?))
        };
        machine::pool(threads)?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                jobs.iter().for_each(|job| drop(answers.send(answer(job))))
            });
            self.serve(threads, give, &results, control)
                .inspect_err(|_| control.cancel())
        })
    }

    fn serve(
        &self,
        threads: usize,
        give: channel::Sender<(u64, Row)>,
        results: &channel::Receiver<Result<(u64, Row)>>,
        control: &Control,
    ) -> Result<()> {
        let (mut under_way, mut drained, mut share) = (0, false, 1);
        loop {
            control.check()?;
            // Quick boards are collected after a while; a slow one is reported as soon as it is done.
            let mut finished: Vec<(u64, Row)> = Vec::new();
            if share > 2 && under_way > 0 {
                std::thread::sleep(Duration::from_secs_f64(SHARE_SECONDS / 3.0));
            } else if under_way >= threads || drained {
                finished.extend(
                    results
                        .recv_timeout(Duration::from_millis(50))
                        .ok()
                        .transpose()?,
                );
            }
            finished.extend(results.try_iter().collect::<Result<Vec<_>>>()?);
            under_way -= finished.len();
            if !finished.is_empty() {
                let seconds = finished
                    .iter()
                    .filter_map(|(_, row)| row.seconds)
                    .sum::<f64>()
                    / finished.len() as f64;
                share = ((SHARE_SECONDS / seconds) as usize).clamp(1, MAX_SHARE.min(2 * share));
            }
            let wanted = if drained {
                0
            } else {
                (share * threads).saturating_sub(under_way)
            };
            if wanted == 0 && finished.is_empty() {
                continue;
            }
            self.send(0, &Report { finished, wanted })?;
            let (_, reply): (_, Reply) = self.receive(|| control.check())?;
            (under_way, drained) = (under_way + reply.jobs.len(), drained || reply.drained);
            if drained && under_way == 0 {
                return Ok(());
            } else if reply.jobs.is_empty() && !drained {
                std::thread::sleep(4 * NAP);
            }
            reply.jobs.into_iter().for_each(|job| drop(give.send(job)));
        }
    }
}
