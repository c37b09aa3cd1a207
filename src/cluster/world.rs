//! This process as a rank of a job.

use crate::{
    control::Control,
    distances::{Communicator, CountRequest, DistanceOptions, Distribution},
    error::{Error, Result},
    puzzle::{Board, GoalSet},
};
use mpi::{
    Threading,
    collective::SystemOperation,
    environment::Universe,
    request::{Request, Scope},
    topology::SimpleCommunicator,
    traits::{Communicator as _, *},
};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fmt,
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// The most bytes in one message.
const MESSAGE_BYTES: usize = 32 << 20;
/// A rank that waits sleeps this long between looks, since MPI's own waiting would take a core from
/// the search.
pub(super) const POLL_INTERVAL: Duration = Duration::from_micros(500);
/// A rank that swaps frames polls without a pause for this long, and then sleeps this long at a
/// time.
const EAGER_WAIT: Duration = Duration::from_micros(50);

/// This process as a rank of an MPI job. Only the thread that made it may use it.
///
/// Every rank takes part in each piece of work. Dropping a `Cluster` waits for all the ranks, so
/// one that meets an error must [`abort`](Self::abort) instead.
///
/// ```no_run
/// use slidetile::{Control, DistanceOptions, Goal, cluster::Cluster};
///
/// let goal = Goal::Last.board("3x4".parse()?)?;
/// let cluster = Cluster::join()?;
/// match cluster.distances(&goal, &DistanceOptions::default(), &Control::new()) {
///     Ok(found) => println!("rank {}: {} states", cluster.rank(), found.total()),
///     Err(_) => cluster.abort(1),
/// }
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Cluster {
    world: SimpleCommunicator,
    _universe: Universe,
}

impl Cluster {
    /// Joins the job that started this process. A process can do so only once.
    pub fn join() -> Result<Cluster> {
        let Some((universe, threading)) = mpi::initialize_with_threading(Threading::Funneled)
        else {
            return Err(Error::system("this process has started MPI already"));
        };
        if threading < Threading::Funneled {
            return Err(Error::system(
                "this MPI library does not allow a rank to have threads",
            ));
        }
        Ok(Cluster {
            world: universe.world(),
            _universe: universe,
        })
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    /// The number of processes.
    pub fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    /// Ends every rank of the job, with an exit code.
    pub fn abort(&self, code: u8) -> ! {
        self.world.abort(code.into())
    }

    /// [`distances`](crate::distances()), shared among the ranks. Each gets the whole answer.
    ///
    /// A [sparse](crate::DistanceMethod::Sparse) count is not shared: any rank may make it alone.
    pub fn distances(
        &self,
        goal: impl Into<GoalSet>,
        options: &DistanceOptions,
        control: &Control,
    ) -> Result<Distribution> {
        self.request(&goal.into(), options, control).run(None)
    }

    /// [`list_states`](crate::list_states), shared among the ranks. It is for rank 0, which is
    /// given every board, while the others call [`distances`](Self::distances).
    pub fn list_states(
        &self,
        goal: impl Into<GoalSet>,
        depths: RangeInclusive<usize>,
        options: &DistanceOptions,
        control: &Control,
        mut on_board: impl FnMut(usize, &Board) -> Result<()> + Send,
    ) -> Result<Distribution> {
        let goal = goal.into();
        let request = self.request(&goal, options, control);
        request.run(Some((depths, &mut on_board)))
    }

    fn request<'a>(
        &'a self,
        goal: &'a GoalSet,
        options: &'a DistanceOptions,
        control: &'a Control,
    ) -> CountRequest<'a> {
        CountRequest {
            goal,
            options,
            exchange: self,
            control,
        }
    }

    /// Sends a value in bounded pieces. The last is shorter than the bound.
    pub(super) fn send(&self, to: usize, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value).map_err(Error::system)?;
        for start in (0..=bytes.len()).step_by(MESSAGE_BYTES) {
            let end = bytes.len().min(start + MESSAGE_BYTES);
            self.world
                .process_at_rank(to as i32)
                .send(&bytes[start..end]);
        }
        Ok(())
    }

    /// Waits for a value from any rank, and gives that rank with it.
    pub(super) fn receive<T: DeserializeOwned>(&self, control: &Control) -> Result<(usize, T)> {
        let probe = || self.world.any_process().immediate_probe();
        let from = loop {
            // A first probe may only move the message along, and leave it for the second to find.
            if let Some(status) = probe().or_else(probe) {
                break status.source_rank();
            }
            control.check()?;
            std::thread::sleep(POLL_INTERVAL);
        };
        let mut bytes = Vec::new();
        loop {
            let (piece, _) = self.world.process_at_rank(from).receive_vec::<u8>();
            bytes.extend_from_slice(&piece);
            if piece.len() < MESSAGE_BYTES {
                let value = serde_json::from_slice(&bytes).map_err(Error::system)?;
                return Ok((from as usize, value));
            }
        }
    }
}

impl Communicator for Cluster {
    fn rank(&self) -> usize {
        Cluster::rank(self)
    }

    fn ranks(&self) -> usize {
        Cluster::ranks(self)
    }

    fn sum(&self, values: &mut [u64]) {
        for values in values.chunks_mut(MESSAGE_BYTES / size_of::<u64>()) {
            let own = values.to_vec();
            self.world
                .all_reduce_into(&own[..], values, SystemOperation::sum());
        }
    }

    fn swap(&self, to: usize, out: &[u8], from: usize, into: &mut [u8]) {
        assert!(out.len().max(into.len()) <= MESSAGE_BYTES);
        let to = self.world.process_at_rank(to as i32);
        let from = self.world.process_at_rank(from as i32);
        mpi::request::scope(|scope| {
            let sending = (!out.is_empty()).then(|| to.immediate_send(scope, out));
            if !into.is_empty() {
                wait_softly(from.immediate_receive_into(scope, into));
            }
            if let Some(sending) = sending {
                wait_softly(sending);
            }
        });
    }
}

/// Leaves the core to the workers, unless the other rank is ready about now.
fn wait_softly<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    let started = Instant::now();
    while let Err(unfinished) = request.test() {
        request = unfinished;
        if started.elapsed() > EAGER_WAIT {
            std::thread::sleep(EAGER_WAIT);
        }
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cluster(rank {} of {})", self.rank(), self.ranks())
    }
}
