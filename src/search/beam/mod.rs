//! Short solutions for boards of any size, with no promise that they are shortest.
//!
//! Plain reduction gives the first solution at once. Then ever wider beams look for shorter ones,
//! until the effort is spent or a limit is reached.
//!
//! | Module | Job |
//! |---|---|
//! | [`search`], [`width_schedule`], [`rounds`] | going from one beam to the next |
//! | [`reduce`], [`corner_table`] | plain reduction |
//! | [`free`] | the beam for small boards, and for the end of large ones |
//! | [`locking`] | the beam for large boards |
//! | [`score`] | the score by which both beams rank boards |
//! | [`work_board`], [`reorientation`] | the board that reduction and the locking beam work on |
//! | [`selection`], [`budget_poller`] | picking the best nodes, and keeping to the limits |

mod budget_poller;
mod corner_table;
mod free;
mod locking;
mod reduce;
mod reorientation;
mod rounds;
mod score;
mod search;
mod selection;
mod width_schedule;
mod work_board;
#[cfg(feature = "fit-weights")]
pub use free::fit::{FittedWeights, fit_weights};
pub(crate) use search::BeamSearch;
pub(crate) use width_schedule::{DEFAULT_EFFORT, MAX_EFFORT, NO_EFFORT, effort_within};
