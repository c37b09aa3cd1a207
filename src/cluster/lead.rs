//! Rank 0's part of a batch. It reads and writes, and solves on worker threads while its main
//! thread hands out boards.

use super::{
    protocol::{LEADER, Reply, Request, Workload},
    world::Cluster,
};
use crate::{
    batch::{Batch, Desk, Output},
    control::Control,
    error::{Error, Result},
    input::Instance,
    results::Tally,
};

impl Cluster {
    /// [`Batch::run`] on rank 0, while every other rank calls [`follow`](Self::follow) with a batch
    /// that is set up alike.
    pub fn lead(
        &self,
        batch: &Batch,
        instances: impl IntoIterator<Item = Result<Instance>, IntoIter: Send>,
        output: Output,
        control: &Control,
    ) -> Result<Tally> {
        if self.rank() != LEADER {
            return Err(Error::input("only rank 0 can lead a batch"));
        }
        self.share_tables(batch);
        batch.run_beside(instances, output, control, |desk| self.hand_out(desk))
    }

    /// Ranks on one host keep to one copy of the tables.
    pub(super) fn share_tables(&self, batch: &Batch) {
        if self.ranks() > 1 {
            batch.solver.share_tables();
        }
    }

    fn hand_out(&self, desk: &Desk) -> Result<()> {
        let mut followers = vec![Workload::default(); self.ranks() - 1];
        while !followers.iter().all(Workload::is_over) {
            let (rank, request): (usize, Request) = self.receive(desk.control)?;
            let follower = &mut followers[rank - 1];
            follower.under_way -= request.finished.len();
            for (ticket, row) in &request.finished {
                desk.hand_in(*ticket, row)?;
            }
            let mut blanks = Vec::new();
            while blanks.len() < request.wanted
                && let Some(blank) = desk.try_take()?
            {
                blanks.push(blank);
            }
            let reply = Reply {
                blanks,
                is_drained: desk.is_drained(),
            };
            follower.add(&reply);
            self.send(rank, &reply)?;
        }
        Ok(())
    }
}
