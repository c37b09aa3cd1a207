//! Files and standard input.

use crate::{
    console::Console,
    failure::{Failure, Result, cannot},
    outlet::is_ready,
};
use rustix::event::PollFlags;
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    os::{
        fd::AsFd,
        unix::fs::{FileExt, MetadataExt},
    },
    path::{Path, PathBuf},
};

/// The path that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// A file, a pipe or a terminal whose reading stops when a signal comes.
pub struct Source {
    file: File,
    name: PathBuf,
    console: Console,
}

impl Source {
    pub fn open(path: &Path, console: &Console) -> Result<Source> {
        if path == STANDARD_STREAM {
            return Source::standard_input(console);
        }
        // Opening a FIFO waits for a writer.
        let opened = console.abandonable(|| File::open(path))?;
        Source::new(opened, path, console)
    }

    pub fn standard_input(console: &Console) -> Result<Source> {
        let opened = io::stdin().as_fd().try_clone_to_owned().map(File::from);
        Source::new(opened, Path::new("standard input"), console)
    }

    fn new(opened: io::Result<File>, name: &Path, console: &Console) -> Result<Source> {
        let unreadable = cannot("read", name);
        let file = opened.map_err(&unreadable)?;
        if file.metadata().is_ok_and(|found| found.is_dir()) {
            return Err(unreadable(io::ErrorKind::IsADirectory.into()));
        }
        Ok(Source {
            file,
            name: name.into(),
            console: console.clone(),
        })
    }

    /// Refuses an output that is this very file.
    pub fn check_apart(&self, output: &Path) -> Result<()> {
        let (Ok(own), Ok(other)) = (self.file.metadata(), output.metadata()) else {
            return Ok(());
        };
        if own.is_file() && own.dev() == other.dev() && own.ino() == other.ino() {
            let output = output.display();
            let fault = format!("{output} is the input, and is never overwritten");
            return Err(Failure::usage(fault));
        }
        Ok(())
    }

    /// The same input from the same place, unless it is a pipe or the like.
    pub fn reread(&mut self) -> Option<Rereading> {
        self.file.metadata().ok().filter(|found| found.is_file())?;
        Some(Rereading {
            offset: self.file.stream_position().ok()?,
            file: self.file.try_clone().ok()?,
        })
    }

    /// Lets `look` read the input, and then starts it again.
    pub fn preview<T>(&mut self, look: impl FnOnce(&mut Source) -> Result<T>) -> Result<T> {
        let name = self.name.clone();
        if !self.file.metadata().is_ok_and(|found| found.is_file()) {
            self.file = self.copy().map_err(cannot("keep a copy of", &name))?;
        }
        let unreadable = cannot("read", &name);
        let start = self.file.stream_position().map_err(&unreadable)?;
        let seen = look(self)?;
        self.file.seek(SeekFrom::Start(start)).map_err(unreadable)?;
        Ok(seen)
    }

    /// The rest of the input in a nameless file, which unlike a pipe can be read twice.
    fn copy(&mut self) -> io::Result<File> {
        let mut copy = tempfile::tempfile()?;
        io::copy(self, &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }
}

/// A file that is read a second time, without moving the first reader's place.
pub struct Rereading {
    file: File,
    offset: u64,
}

impl Read for Rereading {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Read for Source {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            self.console.check().map_err(io::Error::other)?;
            if is_ready(&self.file, PollFlags::IN) {
                return self.file.read(bytes);
            }
        }
    }
}
