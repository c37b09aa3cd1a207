//! Short solutions for boards of any size, with no promise that they are shortest.
//!
//! Plain reduction gives the first solution at once. Then ever wider beams look for shorter ones,
//! until the effort is spent or a limit is reached.
//!
//! | File | Has |
//! |---|---|
//! | [`climb`], [`ladder`], [`rounds`] | from one beam to the next |
//! | [`reduce`], [`corner`] | plain reduction |
//! | [`free`] | the beam for small boards, and through [`finale`] for the end of large ones |
//! | [`locking`] | the beam for large boards |
//! | [`fitted`] | what they score a board by |
//! | [`field`], [`frame`] | the working board of the locking beam, and of reduction |
//! | [`selection`], [`lookout`] | what both beams use |

mod climb;
mod corner;
mod field;
mod finale;
mod fitted;
mod frame;
mod free;
mod ladder;
mod locking;
mod lookout;
mod reduce;
mod rounds;
mod selection;

pub(crate) use climb::FastSearch;
pub(crate) use ladder::{DEFAULT_EFFORT, MAX_EFFORT, NO_EFFORT};
