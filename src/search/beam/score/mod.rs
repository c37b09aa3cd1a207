//! The score that says how near a board is to its goal. It is fitted to the beam's own runs.
//!
//! It is a sum of small tables that overlap: one for each tile, one for each two tiles that lie
//! side by side, and one for each two that belong so.
//!
//! | Module | Job |
//! |---|---|
//! | [`terms`] | the features that are counted, and their weights |
//! | [`pairs`] | the terms of two tiles, as tables that are quick to look up |

mod pairs;
mod terms;

pub(super) use pairs::{CODES, Code, Coding, NO_DRIFT, PairTables};
pub(super) use terms::{Drift, GoalLayout, SCORE_UNIT, TermWeights, score_of};
#[cfg(any(test, feature = "fit-weights"))]
pub(super) use terms::{Term, terms_of};
