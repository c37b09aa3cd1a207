//! The options of a solver.

use crate::{
    choice,
    error::{Detail, Error, Result, SingleTileFeature},
    heuristic::{CustomHeuristic, Heuristic},
    pdb::{Partition, SharedTables},
    puzzle::{Board, Cost, GoalSet, Metric, Move},
    rank::MAX_CELLS,
    search::{
        Pruning,
        beam::{DEFAULT_EFFORT, MAX_EFFORT},
    },
};
use std::{path::PathBuf, str::FromStr, sync::Arc, time::Duration};

/// The searches on offer.
///
/// ```
/// use slidetile::Algorithm;
///
/// assert_eq!("IDAstar".parse::<Algorithm>()?, Algorithm::IdaStar);
/// assert!("dijkstra".parse::<Algorithm>().is_err());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Optimal up to 16 cells. Above that, IDA\* if a proof takes few nodes, and otherwise
    /// [`Fast`](Self::Fast).
    #[default]
    Auto,
    /// Iterative deepening: optimal, in little memory.
    IdaStar,
    /// Best first: optimal, and keeps every node.
    AStar,
    /// Breadth first: optimal, with no heuristic.
    Bfs,
    /// Plain reduction, and then ever wider beams: a short solution of any board, not proven
    /// shortest. At a limit it gives the best so far.
    Fast,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Algorithm] = &[
        Self::Auto,
        Self::IdaStar,
        Self::AStar,
        Self::Bfs,
        Self::Fast,
    ];

    /// Up to this many cells, IDA\* is quick on every board, and [`Auto`](Self::Auto) is optimal.
    pub const AUTO_OPTIMAL_CELLS: usize = 16;

    /// The name in options and results, which it prints as and parses from.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Algorithm> {
        choice::parse("algorithm", Algorithm::ALL, text)
    }
}

/// Far beyond any that is of use, and low enough that costs cannot overflow.
const MAX_WEIGHT: f64 = 1000.0;

/// How to solve. Start from the default, and set the fields that matter.
///
/// ```
/// use slidetile::{Algorithm, Heuristic, Options, Solver};
///
/// let mut options = Options::default();
/// options.algorithm = Algorithm::AStar;
/// options.heuristic = Some(Heuristic::Manhattan);
/// options.node_limit = Some(1_000_000);
/// let solver = Solver::new(options)?;
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The search.
    pub algorithm: Algorithm,
    /// The estimate for IDA\* and A\*. By default, pattern databases up to 25 cells and linear
    /// conflict above.
    pub heuristic: Option<Heuristic>,
    /// The patterns of the databases. Every size has a default.
    pub partition: Option<Partition>,
    /// The [folder](crate::pdb::TableFolder) that keeps tables. Without one, the default, they live
    /// in memory and no file is written.
    pub tables: Option<PathBuf>,
    /// Whether missing tables of up to 1 GB are built when they are needed. On by default.
    pub build_tables: bool,
    /// By default, every core that the process may use.
    pub threads: Option<usize>,
    /// The bytes that the nodes of all searches under way may take together. A table's build may
    /// take as much again, and open tables do not count. By default, most of what the machine
    /// allows.
    pub memory: Option<u64>,
    /// For each board, not counting the building of tables.
    pub time_limit: Option<Duration>,
    /// The nodes that may be generated for each board.
    pub node_limit: Option<u64>,
    /// Whether to list every optimal solution. Needs IDA\*.
    pub all: bool,
    /// The factor on the estimate, from 1 to 1000. Above 1, a solution may be that many times too
    /// long.
    pub weight: f64,
    /// For [`Algorithm::Fast`], from 0 (plain reduction) to 12. More is never longer. The default
    /// is 5, and each step above it doubles the time.
    pub effort: u8,
    /// Whether pattern databases are also looked up in the board's mirror image. On by default.
    pub mirror: bool,
    /// Whether IDA\* prunes duplicate paths and tries promising subtrees first. On by default. When
    /// off, it leaves out only the move back to a node's parent, as most papers do.
    pub prune_duplicates: bool,
    /// Whether every solution must be proven shortest. [`Algorithm::Fast`] and a weight are then
    /// refused. [`Algorithm::Auto`] gives up only if no limit is set, and a proof would take
    /// months, or days on a board that has no tables. The outcome then has
    /// [`Limit::OutOfReach`](crate::Limit::OutOfReach).
    pub optimal: bool,
    /// Whether to find every first move that starts an optimal solution, which is cheaper than
    /// `all`. It implies `optimal`, and the limits cover the further searches too.
    pub best_moves: bool,
    /// The metric, which says what counts as one move. The multi-tile metric has IDA\* on tables of
    /// its own for boards of up to 16 cells, and [`Algorithm::Fast`]. It refuses each
    /// [`SingleTileFeature`].
    pub metric: Metric,
    /// The open tables that it shares with other solvers. By default it shares none.
    pub shared_tables: Option<SharedTables>,
    /// Whether a long run may copy its tables onto huge pages, where the system cannot move their
    /// files there. On by default. Turn it off in processes that should share the tables' memory.
    pub copy_tables: bool,
    /// Whether a search that is stopped before it has any solution makes a quick one, and a search
    /// that is cancelled gives its outcome in place of an error. Off by default.
    pub answer_when_stopped: bool,
    /// A folder in which the long searches of boards above 16 cells are saved, unless they are given
    /// a checkpoint of their own. The same board goes on from there until it is solved.
    pub checkpoints: Option<PathBuf>,
    /// The cost of moving a tile. With any but the default, the best solution is the cheapest. Tile
    /// costs need a whole goal and single-tile moves, and have no BFS, linear conflict, forecasts or
    /// checkpoints.
    pub cost: Cost,
    /// A heuristic of your own, in place of `heuristic` and `partition`. It is for whole goals in
    /// single-tile moves. With it, [`Algorithm::Auto`] means A\*.
    pub custom_heuristic: Option<Arc<dyn CustomHeuristic>>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            algorithm: Algorithm::Auto,
            heuristic: None,
            partition: None,
            tables: None,
            build_tables: true,
            threads: None,
            memory: None,
            time_limit: None,
            node_limit: None,
            all: false,
            weight: 1.0,
            effort: DEFAULT_EFFORT,
            mirror: true,
            prune_duplicates: true,
            optimal: false,
            best_moves: false,
            metric: Metric::SingleTile,
            shared_tables: None,
            copy_tables: true,
            answer_when_stopped: false,
            checkpoints: None,
            cost: Cost::Unit,
            custom_heuristic: None,
        }
    }
}

impl Options {
    pub(super) fn is_weighted(&self) -> bool {
        self.weight != 1.0
    }

    /// Whether a search that ends has the best solution, unless it is `fast`.
    pub(super) fn is_exact(&self) -> bool {
        let is_admissible = self.custom_heuristic.iter().all(|it| it.is_admissible());
        is_admissible && !self.is_weighted()
    }

    /// The quantity that a search minimises: the length of some legal moves, or the parts of their cost.
    pub(super) fn measure(&self, board: &Board, moves: &[Move]) -> usize {
        match self.cost {
            Cost::Unit => self.metric.length(moves),
            cost => cost.parts_of(board, moves),
        }
    }

    /// The partition, unless it is left to the solver.
    pub(super) fn own_partition(&self) -> Option<&Partition> {
        self.partition.as_ref().filter(|it| !it.is_auto())
    }

    pub(super) fn needs_proof(&self) -> bool {
        self.optimal || self.best_moves
    }

    /// An error if they ask for a search whose answers are not proven shortest.
    pub(crate) fn check_is_exact(&self) -> Result<()> {
        if self.algorithm == Algorithm::Fast || !self.is_exact() {
            return Err(Detail::CannotProve.into());
        }
        Ok(())
    }

    pub(super) fn pruning(&self) -> Pruning {
        match (self.prune_duplicates, self.all) {
            (false, _) => Pruning::Parent,
            (true, true) => Pruning::Longer,
            (true, false) => Pruning::Duplicates,
        }
    }

    /// An error unless they ask for unweighted IDA* on pattern databases, and the `goal` has those.
    pub(super) fn check_is_table_search(&self, goal: &GoalSet) -> Result<()> {
        self.cost.admit("a forecast or a checkpoint")?;
        let size = goal.size();
        let is_too_large = size.cells() > MAX_CELLS && goal.whole().is_some();
        let is_idastar = match self.resolved_algorithm() {
            Algorithm::Auto => self.needs_proof() || size.cells() <= Algorithm::AUTO_OPTIMAL_CELLS,
            named => named == Algorithm::IdaStar,
        };
        let has_tables = self.heuristic.is_none_or(|named| named == Heuristic::Pdb)
            && self.custom_heuristic.is_none();
        if !is_idastar || !has_tables || self.is_weighted() || is_too_large {
            return Err(Detail::NotTableSearch.into());
        }
        Ok(())
    }

    /// An error if they ask for something that the `goal` cannot have.
    pub(super) fn check_suit(&self, goal: &GoalSet) -> Result<()> {
        if self.metric == Metric::MultiTile {
            goal.whole_for("the multi-tile metric")?;
        }
        if self.own_partition().is_some() {
            goal.whole_for("a partition")?;
        }
        if self.custom_heuristic.is_some() {
            goal.whole_for("a custom heuristic")?;
        }
        if self.cost != Cost::Unit {
            goal.whole_for("a tile cost")?;
        }
        self.cost.check_suits(goal.size())
    }

    pub(super) fn names_an_estimate(&self) -> bool {
        self.heuristic.is_some() || self.partition.is_some()
    }

    /// The algorithm, once the other options have had their say: a weight or a custom heuristic
    /// turns `Auto` into A\*, and a named heuristic, a partition or `all` turns it into IDA\*.
    pub fn resolved_algorithm(&self) -> Algorithm {
        match self.algorithm {
            Algorithm::Auto if self.is_weighted() => Algorithm::AStar,
            Algorithm::Auto if self.all || self.names_an_estimate() => Algorithm::IdaStar,
            Algorithm::Auto if self.custom_heuristic.is_some() => Algorithm::AStar,
            named => named,
        }
    }

    /// The first thing that they ask for which rests on single-tile moves.
    fn single_tile_feature(&self) -> Option<SingleTileFeature> {
        let is_textbook = matches!(self.algorithm, Algorithm::AStar | Algorithm::Bfs);
        let custom = self.custom_heuristic.as_ref().map(|_| Heuristic::Custom);
        let heuristic = custom.or(self.heuristic.filter(|&named| named != Heuristic::Pdb));
        let features = [
            is_textbook.then_some(SingleTileFeature::Algorithm(self.algorithm.name())),
            heuristic.map(|named| SingleTileFeature::Heuristic(named.name())),
            self.partition
                .as_ref()
                .map(|_| SingleTileFeature::Partition),
            self.is_weighted().then_some(SingleTileFeature::Weight),
            self.best_moves.then_some(SingleTileFeature::BestMoves),
        ];
        features.into_iter().flatten().next()
    }

    /// An error if they ask for something that rests on every move costing one, and moves do not.
    fn check_cost(&self) -> Result<()> {
        if self.metric == Metric::MultiTile {
            self.cost.admit("the multi-tile metric")?;
        }
        if self.algorithm == Algorithm::Bfs {
            self.cost
                .admit(format!("the algorithm {}", self.algorithm))?;
        }
        if let Some(heuristic @ Heuristic::LinearConflict) = self.heuristic {
            self.cost.admit(format!("the heuristic {heuristic}"))?;
        }
        Ok(())
    }

    pub(super) fn check(&self) -> Result<()> {
        let Options { weight, effort, .. } = *self;
        if !(1.0..=MAX_WEIGHT).contains(&weight) {
            let fault = format!("the weight is {weight}, and must be from 1 to {MAX_WEIGHT}");
            return Err(Error::input(fault));
        }
        if effort > MAX_EFFORT {
            let fault = format!("the effort is {effort}, and must be from 0 to {MAX_EFFORT}");
            return Err(Error::input(fault));
        }
        if let Some(feature) = self.single_tile_feature() {
            self.metric.admit(feature)?;
        }
        self.check_cost()?;
        let is_custom = self.custom_heuristic.is_some();
        if (is_custom && self.names_an_estimate()) || self.heuristic == Some(Heuristic::Custom) {
            let fault = "a custom heuristic takes the place of a named heuristic or a partition";
            return Err(Error::input(fault));
        }
        let algorithm = self.resolved_algorithm();
        if self.all && (algorithm != Algorithm::IdaStar || self.is_weighted()) {
            return Err(Detail::CannotListAll.into());
        }
        if self.needs_proof() || self.all {
            self.check_is_exact()?;
        }
        let is_uninformed = matches!(algorithm, Algorithm::Bfs | Algorithm::Fast);
        if is_uninformed && (self.names_an_estimate() || self.is_weighted() || is_custom) {
            let algorithm = algorithm.name();
            return Err(Detail::UninformedAlgorithm { algorithm }.into());
        }
        if let Some(heuristic) = self.heuristic
            && heuristic != Heuristic::Pdb
            && self.partition.is_some()
        {
            let heuristic = heuristic.name();
            return Err(Detail::PartitionUnused { heuristic }.into());
        }
        Ok(())
    }
}
