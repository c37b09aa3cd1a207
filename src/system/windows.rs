//! Windows. `unix` says what each item is for.

use super::limits::ProcessLimits;
use std::{
    fs::{File, Metadata},
    io::{self, Seek, SeekFrom, Write},
    os::windows::fs::{FileExt as _, MetadataExt},
    path::Path,
};

pub(crate) const CAN_TRUNCATE_MAPPED_FILE: bool = false;
pub(crate) const CAN_REPLACE_OPEN_FILE: bool = false;

/// Reading and writing at an offset, as Unix has them.
pub(crate) trait FileExt {
    fn read_exact_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()>;
    fn write_all_at(&self, bytes: &[u8], offset: u64) -> io::Result<()>;
}

impl FileExt for File {
    fn read_exact_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let length = bytes.len();
        let read = |done: usize| self.seek_read(&mut bytes[done..], offset + done as u64);
        transfer(self, length, read, io::ErrorKind::UnexpectedEof)
    }

    fn write_all_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let write = |done: usize| self.seek_write(&bytes[done..], offset + done as u64);
        transfer(self, bytes.len(), write, io::ErrorKind::WriteZero)
    }
}

/// Repeats `step`, which is told the bytes done so far, until it has done `length` or is `stuck`.
/// Each step moves the file's cursor, so that is put back.
fn transfer(
    mut file: &File,
    length: usize,
    mut step: impl FnMut(usize) -> io::Result<usize>,
    stuck: io::ErrorKind,
) -> io::Result<()> {
    let cursor = file.stream_position()?;
    let mut done = 0;
    let ended = loop {
        if done == length {
            break Ok(());
        }
        match step(done) {
            Ok(0) => break Err(stuck.into()),
            Ok(count) => done += count,
            Err(error) => break Err(error),
        }
    };
    file.seek(SeekFrom::Start(cursor))?;
    ended
}

pub(crate) fn process_limits() -> ProcessLimits {
    ProcessLimits::default()
}

/// A lock's holder is judged by its beat alone.
pub(crate) fn has_ended(_process: u32) -> bool {
    false
}

pub(super) fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported
}

/// A folder cannot be opened as a file is, so its names are left to the file system's journal.
pub(super) fn open_folder(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}

/// A new file has its folder's permissions already.
pub(crate) fn make_ordinary(_: &mut tempfile::Builder) {}

/// A file that is opened to append could not be cut short, so [`append`] seeks instead.
pub(crate) fn start_appending(_: &File) -> io::Result<()> {
    Ok(())
}

pub(crate) fn append(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::End(0))?;
    file.write_all(bytes)
}

#[derive(PartialEq)]
pub(crate) struct FileState {
    length: u64,
    written: u64,
}

impl FileState {
    pub fn of(file: &Metadata) -> FileState {
        FileState {
            length: file.len(),
            written: file.last_write_time(),
        }
    }

    pub fn shows_write_since(&self, first: &FileState) -> bool {
        self != first
    }
}
