//! What stops a command.

use crate::advice::explain;
use slidetile::{Error, ErrorKind};
use std::{fmt, io, path::Path};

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
