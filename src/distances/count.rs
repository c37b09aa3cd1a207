//! The front door of counts: plans one, and runs it by the method planned.

use super::{
    dense::DenseCount,
    distribution::Distribution,
    exchange::{Alone, Exchange},
    options::DistanceOptions,
    plan::{DistanceMethod, DistancePlan, HALO_BYTES},
    sparse::SparseCount,
};
use crate::{
    control::{Control, Event},
    error::Result,
    machine::{Kernel, Pool},
    puzzle::Board,
    store::{Folder, Volume},
};

/// Checkpoints of a search in memory take at most about a tenth of the run.
const CHECKPOINT_RATIO: f64 = 10.0;

/// Counts the states at every distance from `goal`, sending an [`Event::Layer`] as each layer ends.
/// A [`DistancePlan`] says beforehand what that takes.
///
/// ```
/// use slidetile::{Control, DistanceOptions, Goal};
///
/// let goal = Goal::Last.board("3x3".parse()?)?;
/// let found = slidetile::distances(&goal, &DistanceOptions::default(), &Control::new())?;
/// assert_eq!(found.total(), 181_440);
/// assert_eq!(found.radius(), Some(31));
/// assert_eq!(found.antipodes.len(), 2);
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
pub(crate) fn distances_among(
    goal: &Board,
    options: &DistanceOptions,
    exchange: &dyn Exchange,
    control: &Control,
) -> Result<Distribution> {
    let mut plan = DistancePlan::for_ranks(goal, options, exchange.ranks())?;
    let pool = Pool::new(plan.threads)?;
    let subject = goal.size().to_string();
    let total = plan.states.filter(|_| options.max_depth.is_none());
    let report = |layers: &[u64]| {
        let depth = layers.len() - 1;
        control.send(Event::Layer {
            subject: &subject,
            depth,
            states: layers[depth],
            reached: layers.iter().sum(),
            total,
        });
    };

    if let Some(max_depth) = options.sparse_depth() {
        let count = SparseCount {
            goal,
            max_depth,
            memory: plan.allowed,
            control,
            report: &report,
        };
        let layers = pool.run(|| count.layers())?;
        return Ok(Distribution {
            complete: plan.states == Some(layers.iter().sum()),
            layers,
            antipodes: Vec::new(),
            bytes_moved: (0, 0),
        });
    }

    // Hosts may differ in memory, and all ranks must work the same way.
    if exchange.any(plan.method == DistanceMethod::Disk) {
        plan = plan.on_disk();
    }
    plan.check()?;
    let folder = options.dir.as_ref().map(Folder::new).transpose()?;
    let lock = match &folder {
        Some(folder) if exchange.leads() => Some(folder.claim(control)?),
        _ => None,
    };
    let folder = match &lock {
        Some(lock) => folder.map(|folder| folder.under(lock)),
        None => folder,
    };
    exchange.barrier();
    let count = DenseCount {
        goal,
        max_depth: options.max_depth,
        volume: folder.as_ref().map(|folder| folder as &dyn Volume),
        streams: (plan.method == DistanceMethod::Disk).then_some(plan.streams),
        checkpoint_ratio: CHECKPOINT_RATIO,
        halo_bytes: HALO_BYTES,
        kernel: Kernel::best(),
        pool: &pool,
        exchange,
        control,
    };
    count.run(&report)
}
