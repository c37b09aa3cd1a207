//! The perfect hash, and moves made on a machine word of states at once.
//!
//! A state of k tiles is a **class** and an **order**. The class says which cells are occupied and where the blank
//! is ([`Classes`]). The order is the sequence of the tiles, read by rows. A horizontal move keeps the order. A
//! vertical move rotates a few neighbouring places of it.
//!
//! Tiles 2p and 2p + 1 form **pair** p. An order's **word** is the lexicographic rank of its sequence of pair numbers
//! ([`Supply`]), and bit p of its **lane** is set if pair p's higher tile comes first. A set of states is an array of
//! words with one bit for each lane. A rotation sends all the lanes of a word to one other word, and changes at most
//! one lane bit, when a tile passes its partner. That is a masked swap inside the word ([`Word::flip`]), so a move is
//! a permutation of words with a few swaps ([`Shuffle`]).

mod classes;
mod orders;
mod sequence;
mod shuffle;
mod word;

pub(crate) use classes::{Class, Classes, Layout, Layouts, MAX_CELLS, Shape, cells_of};
pub(crate) use orders::{MAX_TILES, Orders, Rotation, Rotations, Step};
pub(crate) use sequence::{Pairs, Supply, rotate};
pub(crate) use shuffle::{Flips, Shuffle};
pub(crate) use word::{NO_FLIP, Word, count_ones, merge};
