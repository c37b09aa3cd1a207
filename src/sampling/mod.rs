//! Seeded boards at an exact distance from a goal.
//!
//! | Module | Draws | Uniform | Where |
//! |---|---|---|---|
//! | [`layer`] | from the whole layer | yes | the layer is small |
//! | [`rejection`] | random boards, and keeps those at the distance | yes | it has a fair share of all boards |
//! | [`ascent`] | by random moves that lead away from the goal | no | elsewhere |
//!
//! [`layer`] takes the boards in a seed's [`order`], and finds them breadth-first or by a search of
//! [`paths`]. [`rejection`] solves only the [`candidates`] that an estimate does not rule out.
//!
//! Each method depends on optimal lengths alone, and neither time nor the machine decides which is used.
//! So the boards depend only on the goal, the distance and the seed.

mod ascent;
mod candidates;
mod draw;
mod layer;
mod order;
mod paths;
mod rejection;
mod request;

pub use draw::DistanceSample;
