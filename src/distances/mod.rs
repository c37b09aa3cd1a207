//! Exhaustive breadth-first search: the number of states at each distance from a goal.

mod dense;
mod exchange;
mod plan;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;

pub use exchange::{Alone, Exchange};
pub use plan::{Method, Plan};

use crate::{
    control::{Control, Event, machine},
    cpu::Kernel,
    error::{Error, IoContext, Result},
    puzzle::Board,
    store::{Folder, Lock, Volume},
};
use std::path::PathBuf;

/// Checkpoints of a search in memory take at most about a tenth of the run.
const CHECKPOINT_RATIO: f64 = 10.0;

/// How to run [`distances`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DistanceOptions {
    /// Stops after this layer. Without it, the board may have at most 16 cells.
    pub max_depth: Option<usize>,
    /// A folder for checkpoints, and for the search itself if it does not fit in memory. The same call goes on from
    /// whatever it holds.
    pub dir: Option<PathBuf>,
    /// The bytes that may be used. By default, most of what the machine allows.
    pub memory: Option<u64>,
    /// By default, every core that the process may use.
    pub threads: Option<usize>,
}

/// The states at each distance from a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distribution {
    /// The number of states at distance 0, 1, 2 and so on.
    pub layers: Vec<u64>,
    /// Whether every state was reached.
    pub complete: bool,
    /// The farthest boards. Empty if a maximum depth was set.
    pub antipodes: Vec<Board>,
    /// The bytes read from the folder and written to it by this call.
    pub bytes_moved: (u64, u64),
}

impl Distribution {
    /// The states counted.
    pub fn total(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The greatest distance, if the count is complete.
    pub fn radius(&self) -> Option<usize> {
        self.complete.then(|| self.layers.len() - 1)
    }

    /// The mean distance, if the count is complete.
    pub fn mean(&self) -> Option<f64> {
        let moves: f64 = self
            .layers
            .iter()
            .enumerate()
            .map(|(depth, &states)| depth as f64 * states as f64)
            .sum();
        self.complete.then(|| moves / self.total() as f64)
    }

    /// The depth and the size of the first of the largest layers.
    pub fn widest(&self) -> (usize, u64) {
        self.layers
            .iter()
            .copied()
            .enumerate()
            .rev()
            .max_by_key(|&(_, states)| states)
            .unwrap_or_default()
    }
}

/// Counts the states at every distance from `goal`, sending an [`Event::Layer`] as each layer ends.
///
/// ```
/// use slidetile::{Control, DistanceOptions, Goal};
///
/// let goal = Goal::Last.board("3x3".parse()?)?;
/// let found = slidetile::distances(&goal, &DistanceOptions::default(), &Control::new())?;
/// assert_eq!((found.total(), found.radius(), found.antipodes.len()), (181_440, Some(31), 2));
/// # Ok::<(), slidetile::Error>(())
/// ```
pub fn distances(
    goal: &Board,
    options: &DistanceOptions,
    control: &Control,
) -> Result<Distribution> {
    distances_among(goal, options, &Alone, control)
}

/// [`distances`], as one of the ranks of `exchange`. Every rank gets the whole answer.
pub fn distances_among(
    goal: &Board,
    options: &DistanceOptions,
    exchange: &dyn Exchange,
    control: &Control,
) -> Result<Distribution> {
    let mut plan = Plan::new(goal, options, exchange.ranks())?;
    // Hosts may differ in memory, and all ranks must work the same way.
    if exchange.total(u64::from(plan.method == Method::Disk)) > 0 {
        plan = plan.on_disk();
    }
    let (pool, subject) = (machine::pool(plan.threads)?, goal.size().to_string());
    let total = plan.states.filter(|_| options.max_depth.is_none());
    let report = |layers: &[u64]| {
        let (depth, reached) = (layers.len() - 1, layers.iter().sum());
        control.send(Event::Layer {
            subject: &subject,
            depth,
            states: layers[depth],
            reached,
            total,
        });
    };
    if let (Method::Sparse, Some(depth)) = (plan.method, options.max_depth) {
        let layers = pool.install(|| sparse::count(goal, depth, plan.allowed, control, &report))?;
        let complete = plan.states == Some(layers.iter().sum());
        return Ok(Distribution {
            layers,
            complete,
            antipodes: Vec::new(),
            bytes_moved: (0, 0),
        });
    }
    plan.check()?;
    let folder = options.dir.as_ref().map(Folder::new).transpose()?;
    let _lock = folder
        .as_ref()
        .filter(|_| exchange.rank() == 0)
        .map(claim)
        .transpose()?;
    exchange.total(0);
    let run = dense::Run {
        goal,
        max_depth: options.max_depth,
        volume: folder.as_ref().map(|folder| folder as &dyn Volume),
        streams: (plan.method == Method::Disk).then_some(plan.streams),
        checkpoint_ratio: CHECKPOINT_RATIO,
        halo_bytes: plan::HALO_BYTES,
        kernel: Kernel::best(),
        pool: &pool,
        exchange,
        control,
    };
    run.search(&report)
}

fn claim(folder: &Folder) -> Result<Lock> {
    let path = folder.path("");
    let lock = Lock::try_take(&folder.path("lock")).doing("write in", &path)?;
    lock.ok_or_else(|| Error::system(format!("{} is in use by another run", path.display())))
}
