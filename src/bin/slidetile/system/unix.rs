//! Linux and macOS, where no read or write waits for long without looking for a signal.

use super::stream::Stream;
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    fs::{FileType, fstat, stat},
    io::Errno,
    pipe::PIPE_BUF,
    stdio,
};
use std::{
    fs::File,
    io::{self, Read, Seek},
    os::{
        fd::{AsFd, BorrowedFd},
        unix::fs::FileExt,
    },
    path::Path,
};

/// A read or a write that has to wait looks for a signal this often.
const PATIENCE: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 100_000_000,
};

impl AsFd for Stream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match self {
            Stream::StandardOutput => stdio::stdout(),
            Stream::StandardError => stdio::stderr(),
            Stream::Opened(file) => file.as_fd(),
        }
    }
}

impl Stream {
    /// Standard output or standard error, if it goes to the file at `path`.
    pub fn standard_at(path: &Path) -> Option<Stream> {
        let named = stat(path).ok()?;
        let is_same = |stream: &Stream| {
            fstat(stream).is_ok_and(|own| own.st_dev == named.st_dev && own.st_ino == named.st_ino)
        };
        let standard = [Stream::StandardOutput, Stream::StandardError];
        standard.into_iter().find(is_same)
    }

    /// Whether a reader can keep it waiting.
    pub fn may_fill_up(&self) -> bool {
        let kind = fstat(self).map(|found| FileType::from_raw_mode(found.st_mode));
        kind != Ok(FileType::RegularFile)
    }

    /// Waits a little, and gives the bytes that can then be written at once, if any can.
    pub fn room(&self) -> Option<usize> {
        is_ready(self, PollFlags::OUT).then_some(PIPE_BUF)
    }

    /// Writes some of `bytes`, with no buffer in between.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(self, bytes)?)
    }
}

/// Waits a little, and says whether a read would return at once.
pub fn has_input(file: &File) -> bool {
    is_ready(file, PollFlags::IN)
}

fn is_ready(stream: impl AsFd, wanted: PollFlags) -> bool {
    let mut watched = [PollFd::new(&stream, wanted)];
    let ready = poll(&mut watched, Some(&PATIENCE));
    // Any other error is left for the read or the write to report.
    !matches!(ready, Ok(0) | Err(Errno::INTR))
}

pub fn standard_input() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether it is no pipe, terminal or device.
pub fn is_ordinary(file: &File) -> bool {
    file.metadata().is_ok_and(|found| found.is_file())
}

/// An ordinary file that is read a second time, without moving the first reader's place.
pub struct SecondReader {
    file: File,
    offset: u64,
}

impl SecondReader {
    /// Starts at the position of `file`. `_path` is the file's path, if it has one.
    pub fn new(mut file: &File, _path: Option<&Path>) -> Option<SecondReader> {
        Some(SecondReader {
            offset: file.stream_position().ok()?,
            file: file.try_clone().ok()?,
        })
    }
}

impl Read for SecondReader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
