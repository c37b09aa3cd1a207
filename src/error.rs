//! The one error type of the crate.

use std::{fmt::Display, io, path::Path};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do next.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`] that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, a partition or an option is wrong.
    Input,
    /// The system refused a file or a thread.
    System,
    /// A table or a checkpoint is truncated, altered, foreign or of a newer format.
    Damaged,
    /// The work needs more memory or disk than it may use, or a table that it may not build.
    Limit,
    /// The caller cancelled the work.
    Cancelled,
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
        }
    }

    #[doc(hidden)]
    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn system(message: impl Display) -> Self {
        Self::new(ErrorKind::System, message)
    }

    pub(crate) fn damaged(path: &Path, cause: impl Display) -> Self {
        Self::new(ErrorKind::Damaged, format!("{}: {cause}", path.display()))
    }

    /// Puts `place` before the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}

/// Names the file and the action in an I/O error.
pub trait IoContext<T> {
    /// The error reads "cannot `action` `path`".
    fn doing(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let message = format!("cannot {action} {}: {error}", path.display());
            match error.kind() {
                io::ErrorKind::StorageFull
                | io::ErrorKind::QuotaExceeded
                | io::ErrorKind::FileTooLarge => Error::limit(format!(
                    "{message}; free some disk space and run the same command again"
                )),
                io::ErrorKind::BrokenPipe => Error::new(ErrorKind::Cancelled, message),
                io::ErrorKind::OutOfMemory => Error::limit(message),
                _ => error
                    .downcast::<Error>()
                    .unwrap_or_else(|_| Error::system(message)),
            }
        })
    }
}
