//! A result file that survives a kill.
//!
//! Each row is appended as soon as its board is done, and names its position in the input. When the
//! batch is complete, the file is replaced by a copy in input order.

use super::{
    format::Format,
    index::{RowIndex, Span},
    row::Row,
    sheet::Sheet,
};
use crate::{
    error::{Detail, Error, IoContext, Result},
    store::{Draft, Existing},
};
use std::{
    fmt::Display,
    fs::{File, TryLockError},
    io::{self, BufRead, BufReader, BufWriter, Write},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Rows are written at once, which is enough against a kill. This bounds what a power cut can take.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// Beyond any real batch. They bound what a damaged row can make us write and read.
const MAX_POSITION: u64 = 1 << 36;
const MAX_ROW_BYTES: u64 = 1 << 30;
/// How a file of JSON rows starts, since it has no header.
const JSON_OPENING: &str = "{\"id\":\"";

/// An open result file, locked against other runs.
pub(crate) struct Journal {
    /// As the caller gave it, and with links followed.
    name: PathBuf,
    path: PathBuf,
    file: File,
    sheet: Sheet,
    index: RowIndex,
    /// The length of the header and the whole rows.
    end: u64,
    is_in_order: bool,
    synced: Instant,
}

impl Journal {
    /// Opens or makes the file, and changes nothing in it. Unless it is [scanned](Self::scan), it
    /// is taken to be empty.
    pub fn open(name: &Path, format: Format) -> Result<Journal> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(name).doing("write", name)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Detail::InUse { path: name.into() }.into());
        }
        let path = name.canonicalize().doing("write", name)?;
        Ok(Journal {
            name: name.into(),
            index: RowIndex::beside(&path)?,
            path,
            file,
            sheet: Row::sheet(format),
            end: 0,
            is_in_order: true,
            synced: Instant::now(),
        })
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// The error for a file that cannot be resumed.
    pub fn refusal(&self, cause: impl Display) -> Error {
        Error::input(format!("cannot resume {}: {cause}", self.name.display()))
    }

    /// Indexes the whole rows that the file holds, and counts them.
    pub fn scan(&mut self) -> Result<u64> {
        let mut reader = BufReader::new(self.file.try_clone().doing("read", &self.path)?);
        let mut line = Vec::new();
        let mut rows = 0;
        loop {
            let is_whole = self
                .read_line(&mut reader, &mut line)
                .doing("read", &self.path)?;
            if self.end == 0 {
                self.check_opening(&line)?;
            }
            if !is_whole {
                return Ok(rows);
            }
            let is_header = self.end == 0 && self.sheet.format() != Format::Json;
            if !is_header {
                rows += 1;
                self.index_stored_row(&line, rows)?;
            }
            self.end += line.len() as u64;
        }
    }

    /// Reads a row, which in CSV may take several lines, and says whether it is all there.
    fn read_line(&self, reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        let mut reader = io::Read::take(reader, MAX_ROW_BYTES);
        while reader.read_until(b'\n', line)? > 0 {
            let quotes = || line.iter().filter(|&&byte| byte == b'"').count();
            let is_inside_quotes = self.sheet.format() != Format::Json && quotes() % 2 == 1;
            if line.ends_with(b"\n") && !is_inside_quotes {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first line may be torn, so it need only agree as far as it goes.
    fn check_opening(&self, line: &[u8]) -> Result<()> {
        let opening = match self.sheet.format() {
            Format::Json => JSON_OPENING.into(),
            Format::Text | Format::Csv => self.sheet.header(),
        };
        if line
            .iter()
            .zip(opening.bytes())
            .any(|(&found, wanted)| found != wanted)
        {
            let path = self.name.clone();
            return Err(Detail::NotResults { path }.into());
        }
        Ok(())
    }

    /// `number` counts the file's rows from 1.
    fn index_stored_row(&mut self, line: &[u8], number: u64) -> Result<()> {
        let cells = str::from_utf8(line)
            .ok()
            .and_then(|line| self.sheet.read(line));
        let position = cells.and_then(|cells| cells.get("position").parse().ok());
        let Some(position @ 1..MAX_POSITION) = position else {
            return Err(self.refusal(format!("its row {number} is damaged")));
        };
        if self.has(position)? {
            return Err(self.refusal(format!("it has two rows for board {position}")));
        }
        self.index_at_end(position, line.len())
    }

    fn index_at_end(&mut self, position: u64, bytes: usize) -> Result<()> {
        self.is_in_order &= position > self.index.last();
        let span = Span {
            offset: self.end,
            bytes: bytes as u64,
        };
        self.index.set(position, span)
    }

    /// Cuts off all but the whole rows, and writes the header if there is none.
    pub fn start_writing(&mut self) -> Result<()> {
        self.file.set_len(self.end).doing("write", &self.path)?;
        if self.end == 0 {
            self.append(&self.sheet.header())?;
        }
        Ok(())
    }

    /// The highest position that has had a row.
    pub fn last_position(&self) -> u64 {
        self.index.last()
    }

    pub fn has(&self, position: u64) -> Result<bool> {
        Ok(self.index.get(position)?.is_some())
    }

    /// The line of the row at `position`, if there is one.
    pub fn line(&self, position: u64) -> Result<Option<String>> {
        let Some(span) = self.index.get(position)? else {
            return Ok(None);
        };
        let mut line = vec![0; span.bytes as usize];
        self.file
            .read_exact_at(&mut line, span.offset)
            .doing("read", &self.path)?;
        Ok(String::from_utf8(line).ok())
    }

    /// Forgets a row. It stays in the file until that is [rewritten](Self::rewrite).
    pub fn forget(&mut self, position: u64) -> Result<()> {
        self.index.remove(position)
    }

    fn append(&mut self, line: &str) -> Result<()> {
        self.file
            .write_all_at(line.as_bytes(), self.end)
            .doing("write", &self.path)?;
        self.end += line.len() as u64;
        Ok(())
    }

    pub fn write(&mut self, position: u64, line: &str) -> Result<()> {
        self.index_at_end(position, line.len())?;
        self.append(line)?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().doing("write", &self.path)
    }

    /// Syncs the file, having put its rows in input order.
    pub fn sort(&mut self) -> Result<()> {
        if self.is_in_order {
            self.sync()
        } else {
            self.rewrite()
        }
    }

    /// Replaces the file by one with the indexed rows in order.
    pub fn rewrite(&mut self) -> Result<()> {
        let draft = Draft::new(&self.path, Existing::Replace)?;
        let file = self.take_over(draft.file()).doing("write", &self.path)?;
        let end = self.copy_rows(&file)?;
        draft.publish()?;
        self.file = file;
        self.end = end;
        self.is_in_order = true;
        Ok(())
    }

    /// A handle on a new file, which gets this one's lock and permissions.
    fn take_over(&self, new: &File) -> io::Result<File> {
        let file = new.try_clone()?;
        file.try_lock().ok();
        file.set_permissions(self.file.metadata()?.permissions())?;
        Ok(file)
    }

    /// Writes the header and the rows, and indexes them where they now are. Returns their length.
    fn copy_rows(&mut self, file: &File) -> Result<u64> {
        let mut writer = BufWriter::new(file);
        let header = self.sheet.header();
        writer
            .write_all(header.as_bytes())
            .doing("write", &self.path)?;
        let mut offset = header.len() as u64;
        for position in 1..=self.index.last() {
            let Some(line) = self.line(position)? else {
                continue;
            };
            writer
                .write_all(line.as_bytes())
                .doing("write", &self.path)?;
            let bytes = line.len() as u64;
            self.index.set(position, Span { offset, bytes })?;
            offset += bytes;
        }
        writer.flush().doing("write", &self.path)?;
        Ok(offset)
    }
}
