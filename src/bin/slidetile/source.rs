//! Files and standard input.

use crate::{
    console::Console,
    exit::{Failure, Result, cannot},
    system::{self, SecondReader},
    values::STANDARD_STREAM,
};
use same_file::Handle;
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

/// A file, a pipe or a terminal whose reading stops when a signal comes.
pub struct Source {
    file: File,
    /// Standard input has none, nor has the copy of a pipe.
    path: Option<PathBuf>,
    console: Console,
}

impl Source {
    pub fn open(path: &Path, console: &Console) -> Result<Source> {
        if path == STANDARD_STREAM {
            return Source::standard_input(console);
        }
        // Opening a FIFO waits for a writer.
        let opened = console.interruptible(|| File::open(path))?;
        Source::new(opened, Some(path), console)
    }

    pub fn standard_input(console: &Console) -> Result<Source> {
        Source::new(system::standard_input(), None, console)
    }

    fn new(opened: io::Result<File>, path: Option<&Path>, console: &Console) -> Result<Source> {
        let unreadable = cannot("read", name_of(path));
        let file = opened.map_err(&unreadable)?;
        if file.metadata().is_ok_and(|found| found.is_dir()) {
            return Err(unreadable(io::ErrorKind::IsADirectory.into()));
        }
        Ok(Source {
            file,
            path: path.map(PathBuf::from),
            console: console.clone(),
        })
    }

    /// Refuses an output that is this very file.
    pub fn check_apart(&self, output: &Path) -> Result<()> {
        // Comparing opens the output, and opening a FIFO would wait.
        if !output.is_file() {
            return Ok(());
        }
        let own = self.file.try_clone().and_then(Handle::from_file);
        if let (Ok(own), Ok(other)) = (own, Handle::from_path(output))
            && own == other
        {
            let output = output.display();
            let fault = format!("{output} is the input, and is never overwritten");
            return Err(Failure::usage(fault));
        }
        Ok(())
    }

    /// The same input from the same place, unless it is a pipe or the like.
    pub fn reread(&self) -> Option<SecondReader> {
        if !system::is_ordinary(&self.file) {
            return None;
        }
        SecondReader::new(&self.file, self.path.as_deref())
    }

    /// Lets `look` read the input, and then starts it again.
    pub fn preview<T>(&mut self, look: impl FnOnce(&mut Source) -> Result<T>) -> Result<T> {
        let name = name_of(self.path.as_deref()).to_owned();
        if !system::is_ordinary(&self.file) {
            self.file = self.copy().map_err(cannot("keep a copy of", &name))?;
            self.path = None;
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

fn name_of(path: Option<&Path>) -> &Path {
    path.unwrap_or(Path::new("standard input"))
}

impl Read for Source {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            self.console.check().map_err(io::Error::other)?;
            if system::has_input(&self.file) {
                return self.file.read(bytes);
            }
        }
    }
}
