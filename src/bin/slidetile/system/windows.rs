//! Windows. `unix` says what each item is for.
//!
//! Pipes cannot be polled, so it takes a second Ctrl-C to stop a command that is waiting for one.

use super::stream::Stream;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::{
    fs::File,
    io::{self, Read, Write},
    os::windows::io::AsHandle,
    path::Path,
};

impl Stream {
    pub fn standard_at(_: &Path) -> Option<Stream> {
        None
    }

    pub fn may_fill_up(&self) -> bool {
        false
    }

    pub fn room(&self) -> Option<usize> {
        Some(usize::MAX)
    }

    /// The standard library's own streams give a console its text as UTF-16.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let stream: &mut dyn Write = match self {
            Stream::StandardOutput => &mut io::stdout(),
            Stream::StandardError => &mut io::stderr(),
            Stream::Opened(file) => &mut &**file,
        };
        stream.write_all(bytes)?;
        stream.flush()?;
        Ok(bytes.len())
    }
}

pub fn stop_signals() -> impl Iterator<Item = i32> {
    [SIGINT, SIGTERM].into_iter()
}

/// None of Unix's crashes has a signal here, and a mapped file cannot be cut short.
pub fn explain_crashes() {}

pub fn has_input(_: &File) -> bool {
    true
}

pub fn standard_input() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

/// A pipe's metadata can call it a file.
pub fn is_ordinary(file: &File) -> bool {
    winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk())
}

/// Every read moves a file's cursor, so this is the file opened anew.
pub struct SecondReader(File);

impl SecondReader {
    pub fn new(_: &File, path: Option<&Path>) -> Option<SecondReader> {
        File::open(path?).ok().map(SecondReader)
    }
}

impl Read for SecondReader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}
