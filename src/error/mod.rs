//! The crate's one error type, and the facts that it carries.
//!
//! An [`Error`] prints as a statement of what went wrong. It gives no advice on settings, since
//! only the program knows what it calls them; its [`Detail`] has what is needed to give some.
//!
//! ```
//! use slidetile::{Board, ErrorKind, error::Detail};
//!
//! let error = "1 2 3/4 4 6/7 8 0".parse::<Board>().unwrap_err();
//! assert_eq!(error.to_string(), "4 is repeated and 5 is missing");
//! assert_eq!(error.kind(), ErrorKind::Input);
//! assert!(matches!(error.detail(), Detail::BadTiles { missing, .. } if *missing == [5]));
//! ```

mod detail;

pub(crate) use detail::excerpt;
pub use detail::{CountCost, Detail, ErrorKind, SingleTileFeature, WantedTables};

use std::{
    fmt::{self, Display},
    io,
    path::{Path, PathBuf},
};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error, with its place in the input. It prints as its [locations](Self::locations), each with
/// a colon after it, and then its [detail](Self::detail).
#[derive(Clone, Debug)]
pub struct Error(Box<Parts>);

/// Boxed, so that a `Result` stays small on the paths where nothing fails.
#[derive(Clone, Debug)]
struct Parts {
    kind: ErrorKind,
    locations: Vec<Location>,
    detail: Detail,
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The facts of the error.
    pub fn detail(&self) -> &Detail {
        &self.0.detail
    }

    /// Where in an input it lies, the widest first: a file, say, and then a line of it.
    pub fn locations(&self) -> &[Location] {
        &self.0.locations
    }

    /// The error of failing to do `action`, such as `read`, to `path`.
    ///
    /// A [`Read`](io::Read) or a [`Write`](io::Write) that is handed to this crate can fail with an
    /// `Error` inside [`io::Error::other`], as when it is cancelled. That one comes out unchanged.
    pub fn io(action: &'static str, path: &Path, error: io::Error) -> Error {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let error = match error.downcast::<Error>() {
            Ok(own) => return own,
            Err(error) => error,
        };
        let path = path.into();
        let message = error.to_string();
        Error::from(match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Detail::DiskFull {
                action,
                path,
                message,
            },
            cause => Detail::Io {
                action,
                path,
                cause,
                message,
            },
        })
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Error {
        let message = message.to_string();
        Error::from(Detail::Other { message }).with_kind(kind)
    }

    pub(crate) fn input(message: impl Display) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub(crate) fn system(message: impl Display) -> Error {
        Error::new(ErrorKind::System, message)
    }

    pub(crate) fn damaged(path: &Path, flaw: impl Display) -> Error {
        Error::from(Detail::Damaged {
            path: path.into(),
            flaw: flaw.to_string(),
        })
    }

    pub(crate) fn unknown_version(path: &Path, found: u32, newest: u32) -> Error {
        let flaw = format!("has format version {found}, and this release reads version {newest}");
        Error::damaged(path, flaw)
    }

    pub(crate) fn in_use(path: &Path) -> Error {
        Error::system(format!("{} is in use by another run", path.display()))
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    /// Adds a location that holds those which the error has already.
    pub(crate) fn at(mut self, location: Location) -> Error {
        self.0.locations.insert(0, location);
        self
    }
}

impl From<Detail> for Error {
    fn from(detail: Detail) -> Error {
        Error(Box::new(Parts {
            kind: detail.usual_kind(),
            locations: Vec::new(),
            detail,
        }))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for location in self.locations() {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}", self.detail())
    }
}

impl std::error::Error for Error {}

/// Names the file and the action in an I/O error.
pub(crate) trait IoContext<T> {
    /// The error reads "cannot `action` `path`".
    fn doing(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|error| Error::io(action, path, error))
    }
}

/// A part of an input that an [`Error`] is about.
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
