//! The breadth-first search that makes a table, in no more memory than the table itself.
//!
//! Write `R(d)` for the states whose distance is at most d and equal to d modulo 4. Every state but
//! the goal has a neighbour one step nearer, and the only other states next to `R(d - 1)` are in
//! `R(d - 2)`. So
//!
//! ```text
//! R(d) = neighbours(R(d - 1)) without R(d - 2)      (with the goal, when 4 divides d)
//! ```
//!
//! `R(d)` and `R(d - 2)` lie in classes of one colour, so the new set overwrites the old, and two
//! arrays of half the entries each are all that the search keeps. The table is the sets of 2 and 3
//! modulo 4 at the end. A class's part of a set is its block.

mod blocks;
mod build;
mod layer;
mod needs;
mod resume;
mod state;

#[cfg(test)]
pub(super) use blocks::Medium;
pub(super) use build::Build;
pub(super) use needs::{BuildNeeds, over_memory};
