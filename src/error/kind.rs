//! The broad classes of errors.

/// The kinds of [`Error`](crate::Error) that a caller may want to tell apart.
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
