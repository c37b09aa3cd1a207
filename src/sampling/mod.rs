//! Seeded boards at an exact distance from a goal.
//!
//! | Module | Draws | Uniform | Where |
//! |---|---|---|---|
//! | [`layer`] | from a list of the whole layer | yes | the layer is small |
//! | [`rejection`] | random boards, and keeps those at the distance | yes | it has a fair share of all boards |
//! | [`ascent`] | by random moves that lead away from the goal | no | elsewhere |
//!
//! Each goes by optimal lengths alone, and the choice between them by no clock and no machine. So
//! the boards depend only on the goal, the distance and the seed.

mod ascent;
mod draw;
mod layer;
mod rejection;
mod request;

pub use draw::DistanceSample;
