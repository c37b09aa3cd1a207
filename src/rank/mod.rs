//! The perfect hash, and moves made on a machine word of states at once. `docs/ranking.md` teaches
//! it with pictures.
//!
//! A state of k tiles is a **class** and an **order**. The class says which cells are occupied and
//! where the blank is ([`Classes`]). The order is the tiles as they are met, reading by rows; a
//! tile's **place** is its index there. A horizontal move keeps the order. A vertical move rotates
//! a few neighbouring places of it.
//!
//! Tiles 2p and 2p + 1 form **pair** p. An order is a **sequence** of pair numbers, which has a
//! lexicographic rank ([`Multiset`]), and a **lane**, whose bit p is set if pair p's higher tile
//! comes first.
//!
//! A set of states is an array of machine words: a word for each sequence, and a bit of it for each
//! lane. A rotation sends all the lanes of a word to one other word, and **flips** at most one lane
//! bit, when a tile passes its partner. That is a masked swap inside the word ([`Word::flip`]), so
//! a move is a permutation of words with a few swaps ([`Shuffle`]).
//!
//! Partial goals add the places of the tiles that matter ([`Arrangements`]). The tables of the
//! multi-tile metric have a numbering of their own ([`TrackIndex`]).

mod arrangements;
mod cells;
mod classes;
mod multiset;
mod orders;
mod rotation;
mod sequence;
mod shuffle;
mod tables;
mod tracks;
mod word;

pub(crate) use arrangements::{
    Arrangement, Arrangements, MAX_ARRANGED_CELLS, MAX_ARRANGED_TILES, ResidueLayout, binomial,
    next_set, places_before, set_rank,
};
pub(crate) use cells::{CellMasks, Class, MAX_CELLS, MAX_EDGES, PADDED_CELLS, SlideSet, members};
pub(crate) use classes::Classes;
pub(crate) use multiset::{LABELS, Labelling, label_at, labelling_of};
pub(crate) use orders::Orders;
pub(crate) use rotation::{MAX_TILES, Rotation};
pub(crate) use sequence::{MAX_PAIRS, Multiset, Sequence, rotate};
pub(crate) use shuffle::Shuffle;
pub(crate) use tables::{AnyClassTable, ClassTable, OrderTable, RankTables, RotatedOrders};
pub(crate) use tracks::{Axis, MAX_TRACK_CELLS, Track, TrackIndex};
pub(crate) use word::{Flip, Flips, Word, count_ones, merge, merge_short};
