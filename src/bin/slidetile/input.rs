//! Files and standard input.

use crate::console::Console;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use slidetile::{Error, Result, internal::IoContext};
use std::{
    fs::File,
    io::{self, Read, Seek},
    os::{fd::AsFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
};

/// A file, a pipe or a terminal whose reading stops when a signal comes.
pub struct Input {
    file: File,
    name: PathBuf,
    console: Console,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path, console: &Console) -> Result<Input> {
        let is_standard = path == Path::new("-");
        let name = if is_standard {
            Path::new("standard input")
        } else {
            path
        };
        let file = if is_standard {
            io::stdin().as_fd().try_clone_to_owned().map(File::from)
        } else {
            File::open(path)
        };
        let file = file.doing("read", name)?;
        if file.metadata().is_ok_and(|found| found.is_dir()) {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).doing("read", name);
        }
        Ok(Input {
            file,
            name: name.into(),
            console: console.clone(),
        })
    }

    /// Refuses an output that is this very file.
    pub fn check_apart(&self, output: &Path) -> Result<()> {
        match (self.file.metadata(), output.metadata()) {
            (Ok(input), Ok(found))
                if input.is_file() && (input.dev(), input.ino()) == (found.dev(), found.ino()) =>
            {
                Err(Error::input(format!(
                    "{} is the input, and is never overwritten",
                    output.display()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Lets `look` read the input, and then starts it again. A pipe is copied to a nameless file for that.
    pub fn preview<T>(&mut self, look: impl FnOnce(&mut Input) -> Result<T>) -> Result<T> {
        if !self.file.metadata().is_ok_and(|found| found.is_file()) {
            let mut copy = tempfile::tempfile().doing("keep a copy of", &self.name)?;
            io::copy(self, &mut copy)
                .and_then(|_| copy.rewind())
                .doing("keep a copy of", &self.name)?;
            self.file = copy;
        }
        let start = self.file.stream_position().doing("read", &self.name)?;
        let seen = look(self)?;
        self.file
            .seek(io::SeekFrom::Start(start))
            .doing("read", &self.name)
            .map(|_| seen)
    }
}

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        const WAIT: Timespec = Timespec {
            tv_sec: 0,
            tv_nsec: 100_000_000,
        };
        loop {
            self.console.check().map_err(io::Error::other)?;
            if !matches!(
                poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&WAIT)),
                Ok(0) | Err(rustix::io::Errno::INTR)
            ) {
                return self.file.read(bytes);
            }
        }
    }
}
