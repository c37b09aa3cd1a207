//! IDA*'s tree for a partial goal: a node at a time, with a transposition table, on all threads.

use super::{
    context::Context,
    depth_first::{DepthFirst, Pass, Root},
    driver::{Searched, Tree},
    ends::{Direction, Ends},
    progress::Progress,
    scalar::Settings,
    spans::Prefix,
    threads,
    transpositions::Transpositions,
    work_units::{Request, Split, Subtrees, TreeDescription},
};
use crate::{
    control::{Budget, NodeCounter, Reservation, Stop},
    error::Result,
    heuristic::{Estimator, PartialEstimator},
    machine::lock,
    puzzle::{Move, Position},
    rank::MAX_CELLS,
    search::result::Interruption,
    search::{Pruner, Pruning, Weight},
};
use std::sync::{Arc, Mutex};

/// An iteration that is expected to have this many nodes is split into work units.
const LONG_NODES: u64 = 16_000_000;
/// Such an iteration is cut into at least so many subtrees, if it has them.
const MIN_SUBTREES: usize = 2048;
/// The entries of a transposition table are 2 to a power between these.
const MIN_TABLE_BITS: u32 = 12;
const MAX_TABLE_BITS: u32 = 27;
/// The table takes at most one part in this many of the memory. It grows through a copy.
const TABLE_MEMORY_PARTS: u64 = 2;

/// All that the search of any subtree needs.
#[derive(Clone)]
pub(crate) struct PartialSubtrees {
    start: Position,
    estimate: <PartialEstimator as Estimator>::State,
    estimator: Arc<PartialEstimator>,
    pruner: Option<&'static Pruner>,
    transpositions: Option<Arc<Transpositions>>,
}

impl PartialSubtrees {
    /// Duplicate paths are pruned by the table where positions have keys, and otherwise by the
    /// automaton. That depends on the goal alone, so the spans of any two runs add up.
    pub fn new(
        start: &Position,
        estimator: Arc<PartialEstimator>,
        pruning: Pruning,
    ) -> Result<Self> {
        let estimate = estimator.start(start)?;
        let has_keys = estimator.key(&estimate, start.blank).is_some();
        let has_pruner = !has_keys && start.size.cells() <= MAX_CELLS;
        Ok(PartialSubtrees {
            start: start.clone(),
            estimate,
            estimator,
            pruner: has_pruner.then(|| Pruner::shallow(start.size, pruning)),
            transpositions: None,
        })
    }

    /// Has the transposition table grow to about so many `entries`, if positions have keys.
    pub fn make_room(&mut self, entries: u64) -> Result<()> {
        let bits = entries.max(1).ilog2().clamp(MIN_TABLE_BITS, MAX_TABLE_BITS);
        let earlier = self.transpositions.as_deref();
        let has_keys = self
            .estimator
            .key(&self.estimate, self.start.blank)
            .is_some();
        if has_keys && earlier.is_none_or(|earlier| earlier.bits() < bits) {
            self.transpositions = Some(Arc::new(Transpositions::new(bits, earlier)?));
        }
        Ok(())
    }

    fn pass<'a>(
        &'a self,
        bound: usize,
        all: bool,
        budget: &'a Budget,
    ) -> Pass<'a, PartialEstimator> {
        let root = Root {
            position: &self.start,
            estimate: self.estimate,
            estimator: &*self.estimator,
            pruner: self.pruner,
            weight: Weight::ONE,
        };
        Pass::new(root, Weight::ONE.cost(bound as u64, 0), all, budget)
    }

    /// The paths of one length that are within the `bound`, in order. They are many, if the tree has
    /// so many.
    fn cut(&self, bound: usize, context: Context) -> Result<Vec<Vec<Move>>, Stop> {
        let mut paths = Vec::new();
        for depth in 1..=bound {
            context.poll()?;
            let mut pass = self.pass(bound, true, context.budget);
            pass.depth = depth;
            let mut search = DepthFirst::new(&pass);
            search.begin(&[]);
            let _ = search.search(u64::MAX, &mut NodeCounter::new(context.budget))?;
            paths = pass.into_solutions();
            if !(1..MIN_SUBTREES).contains(&paths.len()) {
                break;
            }
        }
        paths.sort_unstable();
        Ok(paths)
    }
}

impl Subtrees for PartialSubtrees {
    fn search_below(
        &self,
        prefixes: &[Prefix],
        request: Request,
        context: Context,
    ) -> Result<Vec<Vec<Move>>, Stop> {
        let mut pass = self.pass(request.bound, request.all, context.budget);
        pass.transpositions = self.transpositions.as_deref();
        let prefixes = Mutex::new(prefixes.iter());
        let next_roots = || Some(lock(&prefixes).next()?.moves().collect());
        let ended = threads::search(&next_roots, &|| DepthFirst::new(&pass), context);
        let solutions = pass.into_solutions();
        match ended {
            Err(stop) if request.all || solutions.is_empty() => Err(stop),
            _ => Ok(solutions),
        }
    }
}

pub(crate) struct PartialTree<'a> {
    subtrees: PartialSubtrees,
    settings: Settings,
    /// The memory of the transposition table.
    reservation: Reservation<'a>,
}

impl<'a> PartialTree<'a> {
    /// The `settings` have no weight.
    pub fn new(subtrees: PartialSubtrees, settings: Settings, budget: &'a Budget) -> Self {
        PartialTree {
            subtrees,
            settings,
            reservation: budget.reserve(),
        }
    }

    /// Gives the table an entry for each of so many `nodes`, as far as the memory allows.
    fn make_room(&mut self, nodes: u64, budget: &Budget) -> Result<()> {
        let entries = nodes.min(1 << MAX_TABLE_BITS).next_power_of_two();
        let wanted = entries * Transpositions::ENTRY_BYTES * TABLE_MEMORY_PARTS;
        let granted = self.reservation.resize_towards(wanted.min(budget.memory()));
        let entries = granted / TABLE_MEMORY_PARTS / Transpositions::ENTRY_BYTES;
        self.subtrees.make_room(entries)?;
        // The earlier table is gone, and lists of paths need room too.
        let table = self.subtrees.transpositions.as_deref();
        let bytes = table.map_or(0, |table| Transpositions::ENTRY_BYTES << table.bits());
        self.reservation.resize_towards(bytes);
        Ok(())
    }
}

impl Tree for PartialTree<'_> {
    fn estimate(&self) -> usize {
        PartialEstimator::value(self.subtrees.estimate) as usize
    }

    fn first_bound(&self) -> usize {
        let has_other_parity = (self.estimate() + self.subtrees.start.blank_steps()) % 2 == 1;
        self.estimate() + usize::from(has_other_parity && self.settings.has_parity)
    }

    fn next_bound(&self, bound: usize) -> usize {
        bound + 1 + usize::from(self.settings.has_parity)
    }

    fn is_within(&self, solution: &[Move], bound: usize) -> bool {
        solution.len() <= bound
    }

    fn iterate(&mut self, progress: &Progress, context: Context) -> Result<Searched, Interruption> {
        let budget = context.budget;
        let is_over = |limit: u64| budget.generated() >= limit;
        if self.settings.node_limit.is_some_and(is_over) {
            return Err(Stop::OutOfReach.into());
        }
        // A first iteration is small, and with an exact table it is the only one.
        if self.settings.pruning != Pruning::Parent && progress.previous_nodes() > 0 {
            self.make_room(progress.all_nodes(), budget)?;
        }
        let request = Request {
            bound: progress.bound,
            all: self.settings.all,
            lookahead_floor: None,
        };
        if !progress.is_long(LONG_NODES) {
            budget.count(0, 1);
            let whole = [Prefix::default()];
            let solutions = self.subtrees.search_below(&whole, request, context)?;
            return Ok(Searched::Whole(solutions));
        }
        let ends = Ends::One(Direction::Forward);
        let done = progress.done_from(&ends);
        let paths = self.subtrees.cut(progress.bound, context)?.into_iter();
        let prefixes = paths.map(|moves| Prefix::of_moves(&moves));
        let split = Split {
            tree: Arc::new(self.subtrees.clone()),
            description: TreeDescription::Partial {
                tiles: self.subtrees.start.tiles.clone(),
                home: self.subtrees.start.home,
            },
            ends,
            request,
            nodes: progress.expected_nodes().unwrap_or(0) as f64,
            prefixes: Box::new(prefixes.filter(move |prefix| !done.covers(prefix))),
        };
        Ok(Searched::InUnits(Box::new(split)))
    }
}
