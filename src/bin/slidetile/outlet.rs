//! Streams whose writing stops when a signal comes.

use crate::signals::Signals;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::FileType,
    io::Errno,
    pipe::PIPE_BUF,
};
use slidetile::{Error, error::Detail};
use std::{
    io::{self, Write},
    os::fd::AsFd,
};

/// A read or a write that has to wait looks for a signal this often.
const PATIENCE: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 100_000_000,
};

/// Waits a little, and says whether a read or a write would return at once.
pub fn is_ready(stream: impl AsFd, wanted: PollFlags) -> bool {
    let mut watched = [PollFd::new(&stream, wanted)];
    let ready = poll(&mut watched, Some(&PATIENCE));
    // Any other error is left for the read or the write to report.
    !matches!(ready, Ok(0) | Err(Errno::INTR))
}

/// A file, a pipe or a terminal, unbuffered.
#[derive(Clone)]
pub struct Outlet<F> {
    stream: F,
    /// Whether a reader can keep it waiting.
    may_fill_up: bool,
    signals: Signals,
}

impl<F: AsFd> Outlet<F> {
    pub fn new(stream: F, signals: &Signals) -> Self {
        let kind = rustix::fs::fstat(&stream).map(|found| FileType::from_raw_mode(found.st_mode));
        Outlet {
            may_fill_up: kind != Ok(FileType::RegularFile),
            stream,
            signals: signals.clone(),
        }
    }
}

impl<F: AsFd> Write for Outlet<F> {
    /// After a signal, a reader that keeps reading still gets whole rows.
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        if self.may_fill_up {
            while !is_ready(&self.stream, PollFlags::OUT) {
                if self.signals.received().is_some() {
                    return Err(io::Error::other(Error::from(Detail::Cancelled)));
                }
            }
            // A pipe that is ready has room for this much.
            bytes = &bytes[..bytes.len().min(PIPE_BUF)];
        }
        Ok(rustix::io::write(&self.stream, bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
