//! Where in an input an error lies.

use std::{fmt, path::PathBuf};

/// A part of an input that an [`Error`](crate::Error) is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// A file.
    File(PathBuf),
    /// A line, from 1.
    Line(usize),
    /// The grid of a partition that starts on this line, from 1.
    Grid(usize),
    /// The goal, and not the board.
    Goal,
    /// One of many boards, from 0.
    Index(usize),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::File(path) => write!(f, "{}", path.display()),
            Location::Line(line) => write!(f, "line {line}"),
            Location::Grid(line) => write!(f, "the grid on line {line}"),
            Location::Goal => write!(f, "the goal"),
            Location::Index(index) => write!(f, "the board at index {index}"),
        }
    }
}
