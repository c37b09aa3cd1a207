//! Rank 0's part. It reads, writes and saves, and solves on worker threads while its main thread
//! hands out jobs.

use super::{
    open_iterations::OpenIterations,
    protocol::{BoardJob, BoardReport, Job, LEADER, Reply, Report, Request, Workload},
    world::Cluster,
};
use crate::{
    batch::{Batch, Output, RunningBatch},
    control::Control,
    error::{Error, Result},
    input::Instance,
    machine::{lock, spawn},
    puzzle::{Board, GoalSet},
    results::{Row, Tally},
    solver::{Outcome, Solver},
};
use crossbeam::channel::{self, Receiver};
use std::{
    panic,
    path::Path,
    sync::{Arc, Mutex},
    thread,
};

impl Cluster {
    /// [`Batch::run`] on rank 0, while every other rank calls [`follow`](Self::follow) with a batch
    /// that is set up alike. Ranks that have no board left help with the long ones.
    pub fn lead(
        &self,
        batch: &Batch,
        instances: impl IntoIterator<Item = Result<Instance>, IntoIter: Send>,
        output: Output,
        control: &Control,
    ) -> Result<Tally> {
        let iterations = self.begin_leading(batch.solver)?;
        batch.run_beside(instances, output, control, |running| {
            let long_boards = LongBoards::new(batch.solver, running, &iterations);
            let (give, returned) = channel::unbounded();
            self.serve_beside(
                running.control,
                || long_boards.solve_each(returned),
                // Dropping `give` ends the host.
                || self.hand_out(&iterations, running, &long_boards, give),
            )
        })
    }

    /// [`Solver::solve`] on rank 0, or with a `folder` [`Solver::solve_resumably`], while every
    /// other rank calls [`follow`](Self::follow) with a batch of a like solver. They share the long
    /// passes of IDA\* on pattern databases, in either metric, and leave any other search to rank
    /// 0.
    pub fn solve(
        &self,
        solver: &Solver,
        board: &Board,
        goal: impl Into<GoalSet>,
        folder: Option<&Path>,
        control: &Control,
    ) -> Result<Outcome> {
        let goal = goal.into();
        let iterations = self.begin_leading(solver)?;
        let control = control.child();
        let (tell, told) = channel::bounded(1);
        let solve = || {
            let outcome = match folder {
                Some(folder) => solver.solve_resumably(board, goal, folder, &control)?,
                None => solver.solve(board, goal, &control)?,
            };
            tell.send(()).ok();
            Ok(outcome)
        };
        let reply = |_, _| {
            Ok(Reply {
                is_last: told.is_full(),
                ..Reply::default()
            })
        };
        self.serve_beside(&control, solve, || self.serve(&iterations, &control, reply))
    }

    fn begin_leading(&self, solver: &Solver) -> Result<Arc<OpenIterations>> {
        if self.rank() != LEADER {
            return Err(Error::input("only rank 0 can lead"));
        }
        self.share_tables(solver);
        Ok(OpenIterations::of(solver))
    }

    /// Ranks on one host keep to one copy of the tables.
    pub(super) fn share_tables(&self, solver: &Solver) {
        if self.ranks() > 1 {
            solver.share_tables();
        }
    }

    /// Does `work` on a thread of its own while this one does `serve`. The first to fail cancels
    /// `control`, and its error is the one returned.
    fn serve_beside<T: Send>(
        &self,
        control: &Control,
        work: impl FnOnce() -> Result<T> + Send,
        serve: impl FnOnce() -> Result<()>,
    ) -> Result<T> {
        thread::scope(|scope| {
            let worker = spawn(scope, 1, || {
                let worked = panic::catch_unwind(panic::AssertUnwindSafe(work));
                if !matches!(worked, Ok(Ok(_))) {
                    control.cancel();
                }
                worked
            })?;
            let served = serve();
            let was_stopped = control.is_cancelled();
            if served.is_err() {
                control.cancel();
            }
            let worked = worker.join().and_then(|worked| worked);
            let worked = worked.unwrap_or_else(|panic| panic::resume_unwind(panic));
            if was_stopped {
                worked.and_then(|value| served.map(|()| value))
            } else {
                served.and(worked)
            }
        })
    }

    fn hand_out(
        &self,
        iterations: &OpenIterations,
        running: &RunningBatch,
        long_boards: &LongBoards,
        give: channel::Sender<Box<BoardJob>>,
    ) -> Result<()> {
        self.serve(iterations, running.control, |reports, wanted| {
            let mut reply = Reply::default();
            for report in reports {
                match report {
                    BoardReport::Finished { task_id, row } => long_boards.finish(task_id, &row)?,
                    BoardReport::UnderWay(job) => {
                        long_boards.save(&job)?;
                        reply.recalled = reply.recalled.or_else(|| long_boards.recall(job.task_id));
                    }
                    BoardReport::Returned(job) => drop(give.send(job)),
                }
            }
            while reply.jobs.len() < wanted
                && let Some((task_id, blank, progress)) = running.try_take()?
            {
                let job = BoardJob {
                    task_id,
                    blank,
                    progress,
                };
                reply.jobs.push(Job::Board(Box::new(job)));
            }
            reply.is_last = running.is_finished();
            Ok(reply)
        })
    }

    /// Answers requests until every follower is done. `respond` is given a follower's reports on
    /// boards and the number that it wants; threads that it leaves idle get work units.
    fn serve(
        &self,
        iterations: &OpenIterations,
        control: &Control,
        mut respond: impl FnMut(Vec<BoardReport>, usize) -> Result<Reply>,
    ) -> Result<()> {
        let mut followers = vec![Workload::default(); self.ranks() - 1];
        while !followers.iter().all(Workload::is_over) {
            let (rank, request): (usize, Request) = self.receive(control)?;
            let follower = &mut followers[rank - 1];
            follower.subtract(&request.reports);
            let mut on_boards = Vec::new();
            for report in request.reports {
                match report {
                    Report::Board(report) => on_boards.push(report),
                    Report::Unit { iteration, result } => iterations.finish(iteration, result),
                }
            }
            let mut reply = respond(on_boards, request.wanted)?;
            while reply.jobs.len() < request.idle
                && let Some(unit) = iterations.take()
            {
                reply.jobs.push(Job::Unit(Box::new(unit)));
            }
            follower.add(&reply);
            self.send(rank, &reply)?;
        }
        Ok(())
    }
}

pub(super) struct LongBoards<'a, 'run> {
    solver: &'a Solver,
    running: &'a RunningBatch<'run>,
    iterations: &'a OpenIterations,
    /// The task id of the board that has been recalled and is not finished.
    recalled: Mutex<Option<u64>>,
}

impl<'a, 'run> LongBoards<'a, 'run> {
    pub fn new(
        solver: &'a Solver,
        running: &'a RunningBatch<'run>,
        iterations: &'a OpenIterations,
    ) -> Self {
        LongBoards {
            solver,
            running,
            iterations,
            recalled: Mutex::new(None),
        }
    }

    pub fn save(&self, job: &BoardJob) -> Result<()> {
        let Some(progress) = &job.progress else {
            return Ok(());
        };
        let (board, goal) = job.boards()?;
        let batch_board = self.running.batch_board(job.blank.position, &board, &goal);
        self.running.save(batch_board, progress)
    }

    /// The `task_id`, if its board is to be recalled now. A board with a limit never is, since its
    /// limit would start again.
    pub fn recall(&self, task_id: u64) -> Option<u64> {
        let options = self.solver.options();
        let has_limit = options.node_limit.is_some() || options.time_limit.is_some();
        let is_free = self.running.is_drained() && self.iterations.is_empty();
        let mut recalled = lock(&self.recalled);
        (is_free && !has_limit && recalled.is_none()).then(|| *recalled.insert(task_id))
    }

    /// Takes a finished row, whichever rank made it.
    pub fn finish(&self, task_id: u64, row: &Row) -> Result<()> {
        lock(&self.recalled).take_if(|recalled| *recalled == task_id);
        self.running.finish(task_id, row)
    }

    /// Solves the boards that are `returned`, until there will be no more.
    pub fn solve_each(&self, returned: Receiver<Box<BoardJob>>) -> Result<()> {
        for job in returned {
            let (board, goal) = job.boards()?;
            let batch_board = self.running.batch_board(job.blank.position, &board, &goal);
            let row = self.running.fill(job.blank, batch_board, job.progress)?;
            self.finish(job.task_id, &row)?;
        }
        Ok(())
    }
}
