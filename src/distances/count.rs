//! The entry points of counts. Each plans a count, and runs it by the planned method.

use super::{
    communicator::{Communicator, SingleProcess},
    dense::{Allocation, CHECKPOINT_RATIO, DenseCount},
    distribution::Distribution,
    options::{DistanceOptions, Listing, OnBoard},
    plan::DistancePlan,
    progress::{CountEnd, ProgressReporter},
    sparse::SparseCount,
};
use crate::{
    control::Control,
    error::{Error, Result},
    machine::{Kernel, Pool, Resources},
    puzzle::{Board, GoalSet},
    store::{Directory, Folder},
};
use std::ops::RangeInclusive;

/// Counts the states at every distance from `goal`, sending an
/// [`Event::Layer`](crate::Event::Layer) as each layer ends. A [`DistancePlan`] says beforehand
/// what that takes.
///
/// For a partial goal, boards that differ only in interchangeable tiles are one state.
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
    goal: impl Into<GoalSet>,
    options: &DistanceOptions,
    control: &Control,
) -> Result<Distribution> {
    let count = CountRequest {
        goal: &goal.into(),
        options,
        exchange: &SingleProcess,
        control,
    };
    count.run(None)
}

/// As [`distances`], and gives `on_board` every board whose distance is one of `depths`, after that
/// distance. An error from it ends the count.
///
/// The boards are not collected. Those of a layer all come before its event, in an order that
/// depends only on the goal, the metric and whether the count is
/// [sparse](crate::DistanceMethod::Sparse).
///
/// A count of bits keeps up to two more layers while it lists. If its folder has gone past
/// `depths`, it counts up to them again, and leaves the checkpoint as it is.
///
/// ```
/// use slidetile::{Control, DistanceOptions, Goal};
///
/// let goal = Goal::Last.board("2x2".parse()?)?;
/// let mut boards = Vec::new();
/// let options = DistanceOptions::default();
/// slidetile::list_states(&goal, 5..=6, &options, &Control::new(), |depth, board| {
///     boards.push((depth, board.to_string()));
///     Ok(())
/// })?;
/// assert_eq!(boards.len(), 3);
/// assert_eq!(boards[2], (6, "0 3/2 1".to_owned()));
/// # Ok::<(), slidetile::Error>(())
/// ```
pub fn list_states(
    goal: impl Into<GoalSet>,
    depths: RangeInclusive<usize>,
    options: &DistanceOptions,
    control: &Control,
    mut on_board: impl FnMut(usize, &Board) -> Result<()> + Send,
) -> Result<Distribution> {
    let count = CountRequest {
        goal: &goal.into(),
        options,
        exchange: &SingleProcess,
        control,
    };
    count.run(Some((depths, &mut on_board)))
}

/// Writes each state's distance from a partial `goal` into a `table` of zeros, and returns the
/// number of states at each distance. Its events are about a `subject`.
///
/// The goal must be countable, and no wider than tall.
pub(crate) fn fill_table(
    goal: &GoalSet,
    table: &mut [u8],
    subject: String,
    resources: Resources,
    control: &Control,
) -> Result<Vec<u64>> {
    let options = DistanceOptions {
        memory: Some(resources.memory()),
        threads: Some(resources.threads()),
        ..DistanceOptions::default()
    };
    let request = CountRequest {
        goal,
        options: &options,
        exchange: &SingleProcess,
        control,
    };
    let plan = DistancePlan::new(goal, &options)?;
    let allocation = plan.allocation().expect("a count to the end is dense");
    let end = plan.states.map_or(CountEnd::DenseDepth, CountEnd::Whole);
    let reporter = ProgressReporter::new(control, subject, end);
    request.dense(allocation, None).fill_table(table, &reporter)
}

/// A count, as one of the ranks of `exchange` makes it. Every rank gets the whole answer.
pub(crate) struct CountRequest<'a> {
    pub goal: &'a GoalSet,
    pub options: &'a DistanceOptions,
    pub exchange: &'a dyn Communicator,
    pub control: &'a Control,
}

impl CountRequest<'_> {
    /// Also lists the boards at some depths, if that is `wanted`. A dense count gives them to the
    /// leader, and only the leader's request matters.
    pub fn run(&self, wanted: Option<(RangeInclusive<usize>, OnBoard)>) -> Result<Distribution> {
        let plan = DistancePlan::for_ranks(self.goal, self.options, self.exchange.ranks())?;
        let wanted = wanted.filter(|(depths, _)| !depths.is_empty());
        let mut listing = match wanted {
            Some((depths, on_board)) => Some(Listing::new(self.goal, self.clip(depths)?, on_board)),
            None => None,
        };
        let Some(allocation) = plan.allocation() else {
            return self.count_sparse(&plan, listing.as_mut());
        };
        plan.check()?;

        let leaders_depths = self.leaders_depths(listing.as_ref());
        if self.exchange.leads() {
            return self.count_dense(&plan, allocation, listing.as_mut());
        }
        let ignore: OnBoard = &mut |_, _| Ok(());
        let mut listing = leaders_depths.map(|depths| Listing::new(self.goal, depths, ignore));
        self.count_dense(&plan, allocation, listing.as_mut())
    }

    /// The depths that the leader lists, on every rank.
    fn leaders_depths(&self, listing: Option<&Listing>) -> Option<RangeInclusive<usize>> {
        let ends = |depths: &RangeInclusive<usize>| [*depths.start() as u64, *depths.end() as u64];
        let own: Vec<u64> = listing
            .map(Listing::depths)
            .into_iter()
            .flat_map(ends)
            .collect();
        let [first, last] = self.exchange.broadcast(&own).try_into().ok()?;
        Some(first as usize..=last as usize)
    }

    /// Cuts off the depths that the count does not reach. It is an error if it reaches none.
    fn clip(&self, depths: RangeInclusive<usize>) -> Result<RangeInclusive<usize>> {
        let (first, last) = depths.into_inner();
        match self.options.max_depth {
            Some(deepest) if deepest < first => Err(Error::input(format!(
                "layer {first} cannot be listed by a count that stops after layer {deepest}"
            ))),
            deepest => Ok(first..=deepest.map_or(last, |deepest| deepest.min(last))),
        }
    }

    fn reporter(&self, end: CountEnd) -> ProgressReporter<'_> {
        ProgressReporter::new(self.control, self.goal.size().to_string(), end)
    }

    fn count_sparse(
        &self,
        plan: &DistancePlan,
        listing: Option<&mut Listing>,
    ) -> Result<Distribution> {
        let max_depth = self.options.max_depth.unwrap_or(usize::MAX);
        let count = SparseCount {
            goal: self.goal.example(),
            metric: self.options.metric,
            max_depth,
            memory: plan.allowed,
            control: self.control,
            reporter: &self.reporter(CountEnd::SparseDepth(max_depth)),
            listing,
        };
        let layers = Pool::new(plan.threads)?.run(|| count.layers())?;
        Ok(Distribution {
            complete: plan.states == Some(layers.iter().sum()),
            layers,
            antipodes: Vec::new(),
            bytes_read: 0,
            bytes_written: 0,
            metric: self.options.metric,
        })
    }

    fn dense<'d>(
        &'d self,
        allocation: Allocation,
        directory: Option<&'d dyn Directory>,
    ) -> DenseCount<'d> {
        DenseCount {
            goal: self.goal,
            metric: self.options.metric,
            max_depth: self.options.max_depth.unwrap_or(usize::MAX),
            directory,
            allocation,
            checkpoint_ratio: CHECKPOINT_RATIO,
            kernel: Kernel::best(),
            exchange: self.exchange,
            control: self.control,
        }
    }

    fn count_dense(
        &self,
        plan: &DistancePlan,
        allocation: Allocation,
        listing: Option<&mut Listing>,
    ) -> Result<Distribution> {
        let folder = self.options.dir.as_ref().map(Folder::new).transpose()?;
        let lock = match &folder {
            Some(folder) if self.exchange.leads() => Some(folder.claim(self.control)?),
            _ => None,
        };
        let folder = match &lock {
            Some(lock) => folder.map(|folder| folder.under(lock)),
            None => folder,
        };
        self.exchange.barrier();
        let directory = folder.as_ref().map(|folder| folder as &dyn Directory);
        let count = self.dense(allocation, directory);
        let all = plan.states.filter(|_| self.options.max_depth.is_none());
        let end = all.map_or(CountEnd::DenseDepth, CountEnd::Whole);
        let mut found = count.run(listing, &self.reporter(end))?;
        if self.options.max_depth.is_some() {
            found.antipodes.clear();
        }
        Ok(found)
    }
}
