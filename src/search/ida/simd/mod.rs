//! IDA*'s tree for pattern databases, searched eight or sixteen nodes to a vector.
//!
//! A plain IDA* makes one node, waits for its table entries to come from memory, and then branches
//! on them, unpredictably. This one takes a hundred nodes off its stack at once, and does each step
//! for all of them before the next. So the arithmetic runs on vectors, nothing branches, and the
//! waits overlap.
//!
//! To read it, start with the data and the loop:
//!
//! | Module | Job |
//! |---|---|
//! | [`node`] | the words of a node |
//! | [`block`], [`stack`] | lists of nodes |
//! | [`engine`] | the loop, whose first two steps are [`children`] and [`lookups`] |
//! | [`lookup_plan`] | the views, laid out for the loop |
//! | [`tree`] | the root, views and pruner of an iteration, and its nodes outside the loop |
//! | [`sweep`] | runs the loop below some nodes, and recovers the solutions |
//! | [`search`] | what the driver calls for each bound |
//! | [`fringe`], [`seeds`] | the children that one bound cuts off, for the next to start from |
//! | [`subtrees`], [`beam`] | the work units of a long iteration, and a solution ahead of them |
//! | [`sample`], [`forecast`](mod@forecast) | the size of a tree, from a few thousand of its nodes |
//! | [`half`], [`both_ends`] | a long iteration as two smaller searches, one from each end |
//! | [`view_chooser`], [`selection`] | the views and the ends with the smallest tree |

mod beam;
mod block;
mod both_ends;
mod children;
mod engine;
mod forecast;
mod fringe;
mod half;
#[cfg(test)]
mod long_tests;
mod lookup_plan;
mod lookups;
mod node;
mod pattern_scores;
mod problem;
mod sample;
mod search;
mod seeds;
mod selection;
mod stack;
mod subtrees;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod view_chooser;

pub(crate) use forecast::forecast;
pub(crate) use node::MAX_BOUND;
pub(crate) use problem::{FIRST_VIEWS, Problem, ViewSource};
pub(crate) use search::SimdSearch;
#[cfg(feature = "mpi")]
pub(crate) use {both_ends::BothEnds, tree::SimdTree};
