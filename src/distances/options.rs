//! The options of a count.

use crate::puzzle::Metric;
use std::path::PathBuf;

/// How to run [`distances`](crate::distances()). Start from the default, and set the fields that
/// matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DistanceOptions {
    /// Stops after this layer. Without it, the board may have at most 16 cells.
    pub max_depth: Option<usize>,
    /// A folder for checkpoints, and for whatever of the search does not fit in memory. The same
    /// call goes on from whatever it holds.
    pub dir: Option<PathBuf>,
    /// The bytes that may be used. By default, most of what the machine allows.
    pub memory: Option<u64>,
    /// By default, every core that the process may use.
    pub threads: Option<usize>,
    /// The metric, which says what counts as one move. In the multi-tile metric, `max_depth` is for
    /// up to 25 cells.
    pub metric: Metric,
}

impl DistanceOptions {
    /// The last layer, if the count is to keep lists of states and not a bit for every state.
    pub(crate) fn sparse_depth(&self) -> Option<usize> {
        self.max_depth.filter(|_| self.dir.is_none())
    }
}
