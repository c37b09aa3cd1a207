//! IDA* for boards that take seconds to days.
//!
//! It runs the [tuned](super::tuned) loop, and adds what only a long search repays:
//!
//! | File | Has |
//! |---|---|
//! | [`scout`], [`sample`] | the size of a tree, from a few thousand of its nodes |
//! | [`survey`], [`selection`], [`navigator`] | the views and the direction with the least nodes |
//! | [`outlook`] | the nodes and time of the coming bounds |
//! | [`spans`], [`splitter`], [`dispatch`] | an iteration, in parcels that anyone can search |
//! | `market` | those parcels, for other processes |
//! | [`progress`] | what a search goes on from after a stop |
//! | [`voyage`] | the search itself |

mod dispatch;
#[cfg(feature = "mpi")]
mod market;
mod navigator;
mod outlook;
mod progress;
mod sample;
mod scout;
mod selection;
mod spans;
mod splitter;
mod survey;
#[cfg(test)]
mod tests;
mod voyage;

pub(crate) use dispatch::Dispatch;
pub(crate) use outlook::forecast;
pub(crate) use progress::{Logbook, Progress, Spent};
pub(crate) use voyage::{Provisions, search};
#[cfg(feature = "mpi")]
pub(crate) use {
    dispatch::Receipt,
    market::{Consignment, Market},
};
