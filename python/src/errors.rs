//! The library's errors as Python's exceptions.

use pyo3::{PyErr, import_exception};
use slidetile::ErrorKind;
use std::fmt::Display;

import_exception!(slidetile._errors, Error);
import_exception!(slidetile._errors, InputError);
import_exception!(slidetile._errors, LimitError);

pub type Result<T> = std::result::Result<T, Raised>;

/// An exception, which `?` makes of the library's errors too.
pub struct Raised(PyErr);

impl Raised {
    pub fn input(message: impl Display) -> Raised {
        Raised(InputError::new_err(message.to_string()))
    }

    /// A fault in one of many boards.
    pub fn in_row(row: usize, message: impl Display) -> Raised {
        Raised::input(format!("row {row}: {message}"))
    }

    pub fn limit(message: impl Display) -> Raised {
        Raised(LimitError::new_err(message.to_string()))
    }

    pub fn no_thread(cause: std::io::Error) -> Raised {
        Raised::system(format!("cannot start a thread: {cause}"))
    }

    pub fn system(message: impl Display) -> Raised {
        Raised(Error::new_err(message.to_string()))
    }
}

impl From<slidetile::Error> for Raised {
    fn from(error: slidetile::Error) -> Raised {
        match error.kind() {
            ErrorKind::Input => Raised::input(error),
            ErrorKind::Limit => Raised::limit(error),
            _ => Raised::system(error),
        }
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Raised {
        Raised(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> PyErr {
        raised.0
    }
}
