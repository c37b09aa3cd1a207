//! Streams whose writing stops when a signal comes.

use crate::{signals::Signals, system::Stream};
use slidetile::{Error, error::Detail};
use std::io::{self, Write};

/// A file, a pipe or a terminal, unbuffered.
#[derive(Clone)]
pub struct InterruptibleStream {
    stream: Stream,
    may_fill_up: bool,
    signals: Signals,
}

impl InterruptibleStream {
    pub fn new(stream: Stream, signals: &Signals) -> Self {
        InterruptibleStream {
            may_fill_up: stream.may_fill_up(),
            stream,
            signals: signals.clone(),
        }
    }

    /// After a signal, a reader that keeps reading still gets whole rows.
    fn wait_for_room(&self) -> io::Result<usize> {
        loop {
            if let Some(room) = self.stream.room() {
                return Ok(room);
            }
            if self.signals.received().is_some() {
                return Err(io::Error::other(Error::from(Detail::Cancelled)));
            }
        }
    }
}

impl Write for InterruptibleStream {
    fn write(&mut self, mut bytes: &[u8]) -> io::Result<usize> {
        if self.may_fill_up {
            bytes = &bytes[..bytes.len().min(self.wait_for_room()?)];
        }
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
