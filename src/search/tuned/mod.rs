//! IDA* on pattern databases, eight or sixteen nodes to a vector.
//!
//! A plain IDA* makes one node, waits for its table entries to come from memory, and then branches
//! on them, unpredictably. This one takes a hundred nodes off its stack at once, and does each step
//! for all of them before the next. So the arithmetic runs on vectors, nothing branches, and the
//! waits overlap.
//!
//! To read it, start with the data and the loop:
//!
//! | File | Has |
//! |---|---|
//! | [`node`] | the words of a node |
//! | [`block`], [`stack`] | lists of nodes |
//! | [`engine`] | the loop, whose first two steps are [`children`] and [`lookups`] |
//! | [`optics`] | the views, as the loop wants them |
//! | [`sweep`], [`backlog`] | one bound on several threads |
//! | [`course`] | from a sweep's goals to whole solutions |
//! | [`deepening`], [`fringe`], [`gathering`], [`seeds`], [`measure`] | from one bound to the next |
//! | [`origin`], [`choice`] | which views to look up, and from which end to search |
//! | [`subtrees`] | a part of one bound, for the [long](super::long) search |
//! | [`beam`] | a solution ahead of that search |

mod backlog;
mod beam;
mod block;
mod children;
mod choice;
mod course;
mod deepening;
mod engine;
mod fringe;
mod gathering;
mod lookups;
mod measure;
mod node;
mod optics;
mod origin;
mod problem;
mod seeds;
mod stack;
mod subtrees;
mod sweep;
#[cfg(test)]
pub(super) mod tests;

pub(super) use beam::FringeBeam;
pub(super) use deepening::{FIRST_VIEWS, search};
pub(super) use node::{MAX_BOUND, MAX_VIEWS};
pub(crate) use problem::{Direction, Means, Problem};
pub(crate) use subtrees::{Route, Terms};
