//! Why an iteration came to no verdict.

use crate::{
    control::Stop,
    error::{Error, Result},
};

pub(super) enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl Halt {
    /// Tells a stop, which is an outcome, from a failure, which is not.
    pub fn stop_of(ended: Result<(), Halt>) -> Result<Option<Stop>> {
        match ended {
            Ok(()) => Ok(None),
            Err(Halt::Stopped(stop)) => Ok(Some(stop)),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}
