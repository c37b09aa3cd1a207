//! What a solver is asked to do.

use crate::{
    error::{Error, Result},
    heuristic::Heuristic,
    pdb::Partition,
    search::fast,
};
use std::{path::PathBuf, time::Duration};

/// The searches on offer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Optimal up to 16 cells. Above that, a fixed number of nodes of IDA\*, and then [`Fast`](Self::Fast).
    #[default]
    Auto,
    /// Iterative deepening: optimal, in little memory.
    IdaStar,
    /// Best first: optimal, and keeps every node.
    AStar,
    /// Breadth first: optimal, with no heuristic.
    Bfs,
    /// A beam search: a short solution of any board, not proven shortest.
    Fast,
}

impl Algorithm {
    /// The name in options and results.
    pub fn name(self) -> &'static str {
        ["auto", "idastar", "astar", "bfs", "fast"][self as usize]
    }
}

/// How to solve. Start from the default, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The search.
    pub algorithm: Algorithm,
    /// The estimate for IDA\* and A\*. By default, pattern databases up to 25 cells and linear conflict above.
    pub heuristic: Option<Heuristic>,
    /// The patterns of the databases. Every size has a default.
    pub partition: Option<Partition>,
    /// The folder that keeps tables. Without one, the default, they live in memory and no file is written.
    pub tables: Option<PathBuf>,
    /// Whether missing tables of up to 1 GB are built when they are needed. On by default.
    pub build_tables: bool,
    /// By default, every core that the process may use.
    pub threads: Option<usize>,
    /// The bytes that a table's build or a search's nodes may take. By default, most of what the machine allows.
    pub memory: Option<u64>,
    /// For each board, not counting the building of tables.
    pub time_limit: Option<Duration>,
    /// The nodes that may be generated for each board.
    pub node_limit: Option<u64>,
    /// Whether to list every optimal solution. Needs IDA\*.
    pub all: bool,
    /// The factor on the estimate, from 1 to 1000. Above 1, a solution may be that many times too long.
    pub weight: f64,
    /// For [`Algorithm::Fast`], from 0 (plain reduction) to 10. Each step doubles the time. The default is 5.
    pub effort: u8,
    /// Whether pattern databases are also looked up in the board's mirror image. On by default.
    pub mirror: bool,
    /// Whether IDA\* prunes duplicate paths and tries promising subtrees first. On by default. When off, it leaves out
    /// only the move back to a node's parent, as most papers do.
    pub prune_duplicates: bool,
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
            effort: fast::DEFAULT_EFFORT,
            mirror: true,
            prune_duplicates: true,
        }
    }
}

impl Options {
    /// The algorithm, once the options that ask for a particular search have had their say.
    pub(crate) fn resolved_algorithm(&self) -> Algorithm {
        match self.algorithm {
            Algorithm::Auto if self.weight != 1.0 => Algorithm::AStar,
            Algorithm::Auto if self.all || self.heuristic.is_some() || self.partition.is_some() => {
                Algorithm::IdaStar
            }
            named => named,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let algorithm = self.resolved_algorithm();
        let informed = self.heuristic.is_some() || self.partition.is_some() || self.weight != 1.0;
        let fault = if !(1.0..=1000.0).contains(&self.weight) {
            format!("the weight is {}, and must be from 1 to 1000", self.weight)
        } else if self.effort > fast::MAX_EFFORT {
            format!(
                "the effort is {}, and must be from 0 to {}",
                self.effort,
                fast::MAX_EFFORT
            )
        } else if self.all && (algorithm != Algorithm::IdaStar || self.weight != 1.0) {
            "--all lists optimal solutions, so it needs --algorithm idastar and no --weight".into()
        } else if informed && matches!(algorithm, Algorithm::Bfs | Algorithm::Fast) {
            format!(
                "--algorithm {} takes no heuristic, partition or weight",
                algorithm.name()
            )
        } else if let Some(other) = self
            .heuristic
            .filter(|&named| named != Heuristic::Pdb && self.partition.is_some())
        {
            format!("a partition is for --heuristic pdb, not {}", other.name())
        } else {
            return Ok(());
        };
        Err(Error::input(fault))
    }
}
