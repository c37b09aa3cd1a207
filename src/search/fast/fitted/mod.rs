//! What makes one board look nearer its goal than another, as fitted to the beam's own runs.
//!
//! It is a sum of small tables that overlap: one for each tile, one for each two tiles that lie
//! side by side, and one for each two that belong so.
//!
//! | File | Has |
//! |---|---|
//! | [`terms`], [`weights`] | what is counted, and how much |
//! | [`coding`], [`pairs`] | the terms of two tiles, in the form that is fast |

mod coding;
mod pairs;
mod terms;
mod weights;

pub(super) use coding::{CODES, Code, Coding, NO_DRIFT};
pub(super) use pairs::PairTables;
pub(super) use terms::{Drift, Terrain};
#[cfg(test)]
pub(super) use terms::{Term, terms_of};
pub(super) use weights::{SCORE_UNIT, Weighting, score_of};
