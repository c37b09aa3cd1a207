//! MPI: the exchange that a count of distances needs, and the handing out of a batch.

mod batch;

use crate::{
    distances::Exchange,
    error::{Error, Result},
};
use mpi::{
    Threading, collective::SystemOperation, environment::Universe, topology::SimpleCommunicator,
    traits::*,
};

/// The most bytes in one message.
const MESSAGE_BYTES: usize = 32 << 20;

/// This process as a rank of an MPI job. Only the thread that made it may use it. Dropping it waits for every rank,
/// so a rank that fails must [`abort`](Self::abort) instead.
pub struct Cluster {
    world: SimpleCommunicator,
    _universe: Universe,
}

impl Cluster {
    /// Joins the job that started this process.
    pub fn join() -> Result<Cluster> {
        match mpi::initialize_with_threading(Threading::Funneled) {
            Some((universe, threading)) if threading >= Threading::Funneled => Ok(Cluster {
                world: universe.world(),
                _universe: universe,
            }),
            _ => Err(Error::system(
                "this MPI library does not allow a rank to have threads",
            )),
        }
    }

    /// This process's number.
    pub fn rank(&self) -> usize {
        Exchange::rank(self)
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        Exchange::ranks(self)
    }

    /// Counts together with the other ranks.
    pub fn distances(
        &self,
        goal: &crate::Board,
        options: &crate::DistanceOptions,
        control: &crate::Control,
    ) -> Result<crate::Distribution> {
        crate::distances::distances_among(goal, options, self, control)
    }

    /// Ends every rank of the job.
    pub fn abort(&self, code: u8) -> ! {
        self.world.abort(code.into())
    }
}

impl Exchange for Cluster {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn sum(&self, values: &mut [u64]) {
        for values in values.chunks_mut(MESSAGE_BYTES / 8) {
            let own = values.to_vec();
            self.world
                .all_reduce_into(&own[..], values, SystemOperation::sum());
        }
    }

    /// An empty side is no message at all, since that side's partner may have nothing left to swap.
    fn swap(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        assert!(out.len().max(into.len()) <= MESSAGE_BYTES);
        mpi::request::scope(|scope| {
            let sending = (!out.is_empty()).then(|| {
                self.world
                    .process_at_rank(to as i32)
                    .immediate_send(scope, out)
            });
            if !into.is_empty() {
                self.world.process_at_rank(from as i32).receive_into(into);
            }
            sending
                .into_iter()
                .for_each(|sending| sending.wait_without_status());
        });
    }
}
