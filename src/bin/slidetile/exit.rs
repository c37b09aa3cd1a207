//! The errors that stop a command, and its exit codes.

use crate::advice::explain;
use slidetile::{Error, ErrorKind};
use std::{fmt, io, path::Path};

/// Shells report a death by signal as this plus the signal's number.
pub const SIGNAL_BASE: u8 = 128;

/// How a run ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// A file, a table or the system is at fault.
    Fault,
    /// The flags or the input are.
    Input,
    Unsolvable,
    Limit,
    /// An answer is not what its record expected.
    Contradiction,
    /// The signal of this number asked for a stop.
    Signal(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Exit::Done => 0,
            Exit::Fault => 1,
            Exit::Input => 2,
            Exit::Unsolvable => 3,
            Exit::Limit => 4,
            Exit::Contradiction => 5,
            Exit::Signal(number) => SIGNAL_BASE + number,
        }
    }
}

/// How many of a run's boards went wrong, in each way.
#[derive(Default)]
pub struct FaultCounts {
    pub contradicted: u64,
    pub invalid: u64,
    pub limited: u64,
}

impl FaultCounts {
    /// The gravest decides.
    pub fn exit(&self) -> Exit {
        if self.contradicted > 0 {
            Exit::Contradiction
        } else if self.invalid > 0 {
            Exit::Input
        } else if self.limited > 0 {
            Exit::Limit
        } else {
            Exit::Done
        }
    }
}

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// An error of the library's or of the command's own. It prints with its advice.
#[derive(Clone, Debug)]
pub enum Failure {
    Library(Error),
    /// The flags or the input are at fault.
    Usage(String),
    /// A search that was needed has hit a limit.
    Limit(String),
    /// A page, a plot or a thread could not be made.
    System(String),
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Failure {
        Failure::Usage(message.into())
    }

    pub fn drawing(cause: impl fmt::Display) -> Failure {
        Failure::System(cause.to_string())
    }

    pub fn no_boards() -> Failure {
        Failure::usage("the input holds no boards")
    }

    pub fn kind(&self) -> ErrorKind {
        match self {
            Failure::Library(error) => error.kind(),
            Failure::Usage(_) => ErrorKind::Input,
            Failure::Limit(_) => ErrorKind::Limit,
            Failure::System(_) => ErrorKind::System,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Library(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Library(error) => f.write_str(&explain(error)),
            Failure::Usage(message) | Failure::Limit(message) | Failure::System(message) => {
                f.write_str(message)
            }
        }
    }
}

impl std::error::Error for Failure {}

/// For `map_err`: the failure "cannot `action` `path`".
pub fn cannot(action: &'static str, path: impl AsRef<Path>) -> impl Fn(io::Error) -> Failure {
    move |error| Error::io(action, path.as_ref(), error).into()
}
