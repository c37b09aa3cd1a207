//! A result file that survives a kill.
//!
//! Each row is appended as soon as its board is done, and names its position in the input. When the batch is complete,
//! the file is replaced by a copy in input order. Where each row lies is kept in a nameless file, so that memory does
//! not grow with the batch.

use super::{Request, Shard, Tally};
use crate::{
    error::{Error, IoContext, Result},
    notation::{Format, Instance, Row, Table},
    solver::Algorithm,
    store::{Draft, folder_of},
};
use std::{
    fs::{File, TryLockError},
    io::{BufRead, BufReader, BufWriter, Read, Seek, Write},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Rows are written at once, which is enough against a kill. This bounds what a power cut can take.
const SYNC_EVERY: Duration = Duration::from_secs(5);
const MAX_POSITION: u64 = 1 << 36;
const MAX_ROW_BYTES: u64 = 1 << 30;

/// A row's offset and length in the file; zeros if there is no such row.
type Span = [u64; 2];

/// An open result file, locked against other runs.
pub struct Journal {
    path: PathBuf,
    file: File,
    table: Table,
    /// A [`Span`] for each position.
    index: File,
    /// The length of the whole rows.
    end: u64,
    last_position: u64,
    in_order: bool,
    synced: Instant,
    /// The rows that the file held when it was opened.
    pub(super) tally: Tally,
}

fn open_locked(path: &Path) -> Result<File> {
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .doing("write", path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::system(format!(
            "{} is in use by another run",
            path.display()
        ))),
        _ => Ok(file),
    }
}

impl Journal {
    fn open(path: &Path, format: Format) -> Result<Journal> {
        let file = open_locked(path)?;
        let path = path.canonicalize().doing("write", path)?;
        let index = tempfile::tempfile_in(folder_of(&path))
            .or_else(|_| tempfile::tempfile())
            .doing("write beside", &path)?;
        let (table, synced) = (Row::table(format), Instant::now());
        Ok(Journal {
            path,
            file,
            table,
            index,
            end: 0,
            last_position: 0,
            in_order: true,
            synced,
            tally: Tally::default(),
        })
    }

    /// Starts a file, in place of any that is there.
    pub fn create(path: &Path, format: Format) -> Result<Journal> {
        Journal::open(path, format)?.ready()
    }

    /// Takes up a file, having checked that each of its rows answers the same instance of `input` in the same way.
    /// Rows that hit a limit are dropped if `retry_limits` is set. A file that is refused is left as it is.
    pub fn resume(
        path: &Path,
        format: Format,
        (request, shard): (&Request, Shard),
        input: impl Iterator<Item = Result<Instance>>,
        retry_limits: bool,
    ) -> Result<Journal> {
        let mut journal = Journal::open(path, format)?;
        let refuse =
            |cause: String| Error::input(format!("cannot resume {}: {cause}", path.display()));
        let (mut unmatched, mut dropped) = (journal.scan()?.map_err(refuse)?, false);
        for (position, instance) in (1..=journal.last_position).zip(input) {
            let instance = instance?;
            let Some(line) = journal.row(position)?.filter(|_| shard.holds(position)) else {
                continue;
            };
            let row = compare(&journal.table, &line, request, &instance, position);
            let row = row.map_err(|what| {
                refuse(format!(
                    "its row for the board on line {} has another {what}",
                    instance.line
                ))
            })?;
            if retry_limits && row.status == crate::notation::RowStatus::Limit {
                journal.set_span(position, [0, 0])?;
                dropped = true;
            } else {
                journal.tally.add(&row);
            }
            unmatched -= 1;
        }
        if unmatched > 0 {
            return Err(refuse(format!(
                "{unmatched} of its rows belong to no board of this input and shard"
            )));
        }
        journal.tally.resumed = journal.tally.rows();
        if dropped {
            journal.sort()?;
        }
        journal.ready()
    }

    /// Cuts off a torn last line, and writes the header if there is none.
    fn ready(mut self) -> Result<Journal> {
        self.file.set_len(self.end).doing("write", &self.path)?;
        if self.end == 0 {
            self.append(&self.table.header())?;
        }
        Ok(self)
    }

    /// Indexes the whole rows and counts them, or says why the file is not ours.
    fn scan(&mut self) -> Result<Result<u64, String>> {
        let mut reader = BufReader::new(self.file.try_clone().doing("read", &self.path)?);
        let (header, column) = (
            self.table.header(),
            self.table
                .columns
                .iter()
                .position(|&name| name == "position")
                .unwrap_or(0),
        );
        let (mut line, mut rows, is_json) = (Vec::new(), 0, self.table.format == Format::Json);
        loop {
            line.clear();
            let is_whole = |line: &[u8]| {
                line.ends_with(b"\n")
                    && (is_json || line.iter().filter(|&&byte| byte == b'"').count() % 2 == 0)
            };
            while !is_whole(&line) {
                let room = MAX_ROW_BYTES - line.len() as u64;
                if (&mut reader)
                    .take(room)
                    .read_until(b'\n', &mut line)
                    .doing("read", &self.path)?
                    == 0
                {
                    break;
                }
            }
            let opening = if is_json {
                "{\"id\":\"".as_bytes()
            } else {
                header.as_bytes()
            };
            if self.end == 0
                && !line
                    .iter()
                    .zip(opening)
                    .all(|(found, wanted)| found == wanted)
            {
                return Ok(Err("it is not a result file in this --format".into()));
            } else if !is_whole(&line) {
                return Ok(Ok(rows));
            }
            if self.end > 0 || is_json {
                let position = std::str::from_utf8(&line)
                    .ok()
                    .and_then(|line| self.table.cells(line)?[column].parse().ok());
                let Some(position @ 1..MAX_POSITION) = position else {
                    return Ok(Err(format!("its row {} is damaged", rows + 1)));
                };
                if self.has(position)? {
                    return Ok(Err(format!("it has two rows for board {position}")));
                }
                self.note(position, line.len())?;
                rows += 1;
            }
            self.end += line.len() as u64;
        }
    }

    fn span(&self, position: u64) -> Result<Span> {
        let mut span = Span::default();
        if position <= self.last_position {
            self.index
                .read_exact_at(bytemuck::bytes_of_mut(&mut span), position * 16)
                .doing("read the index of", &self.path)?;
        }
        Ok(span)
    }

    fn set_span(&self, position: u64, span: Span) -> Result<()> {
        self.index
            .write_all_at(bytemuck::bytes_of(&span), position * 16)
            .doing("write the index of", &self.path)
    }

    /// Records that a row lies at the end of the file.
    fn note(&mut self, position: u64, bytes: usize) -> Result<()> {
        self.in_order &= position > self.last_position;
        self.last_position = self.last_position.max(position);
        self.set_span(position, [self.end, bytes as u64])
    }

    pub(super) fn has(&self, position: u64) -> Result<bool> {
        Ok(self.span(position)?[1] > 0)
    }

    fn row(&self, position: u64) -> Result<Option<String>> {
        let [offset, bytes @ (1..)] = self.span(position)? else {
            return Ok(None);
        };
        let mut line = vec![0; bytes as usize];
        self.file
            .read_exact_at(&mut line, offset)
            .doing("read", &self.path)?;
        Ok(String::from_utf8(line).ok())
    }

    fn append(&mut self, line: &str) -> Result<()> {
        self.file
            .write_all_at(line.as_bytes(), self.end)
            .doing("write", &self.path)?;
        self.end += line.len() as u64;
        Ok(())
    }

    pub(super) fn write(&mut self, position: u64, line: &str) -> Result<()> {
        self.note(position, line.len())?;
        self.append(line)?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file.sync_data().doing("write", &self.path)
    }

    /// Syncs the file, having put its rows in input order if that is `wanted`.
    pub(super) fn finish(&mut self, wanted: bool) -> Result<()> {
        if wanted && !self.in_order {
            self.sort()
        } else {
            self.sync()
        }
    }

    /// Replaces the file by one with the indexed rows in order.
    fn sort(&mut self) -> Result<()> {
        let draft = Draft::new(&self.path, crate::Existing::Replace)?;
        let mut file = draft.file().try_clone().doing("write", &self.path)?;
        file.try_lock().ok();
        self.file
            .metadata()
            .and_then(|old| file.set_permissions(old.permissions()))
            .doing("write", &self.path)?;
        let (mut writer, header) = (BufWriter::new(&mut file), self.table.header());
        writer
            .write_all(header.as_bytes())
            .doing("write", &self.path)?;
        let mut end = header.len() as u64;
        for position in 1..=self.last_position {
            if let Some(line) = self.row(position)? {
                writer
                    .write_all(line.as_bytes())
                    .doing("write", &self.path)?;
                self.set_span(position, [end, line.len() as u64])?;
                end += line.len() as u64;
            }
        }
        writer.rewind().doing("write", &self.path)?;
        drop(writer);
        draft.publish()?;
        (self.file, self.end, self.in_order) = (file, end, true);
        Ok(())
    }
}

/// What a stored row says, as far as a tally needs it; or else the field in which it differs from what is asked now.
fn compare(
    table: &Table,
    line: &str,
    request: &Request,
    instance: &Instance,
    position: u64,
) -> Result<Row, &'static str> {
    let blank = request.blank_row(instance, position);
    let (stored, wanted) = table
        .cells(line)
        .zip(table.cells(&blank.clone().line(table)))
        .ok_or("format")?;
    let column = |name: &str| {
        table
            .columns
            .iter()
            .position(|&column| column == name)
            .unwrap_or(0)
    };
    let cell = |name: &str| &*stored[column(name)];
    let same = ["version", "board", "goal", "id", "notation", "weight"];
    same.into_iter()
        .find(|name| cell(name) != wanted[column(name)])
        .map_or(Ok(()), Err)?;
    let (options, is_large) = (
        &request.options,
        instance
            .boards
            .as_ref()
            .is_ok_and(|boards| boards.0.size().cells() > 16),
    );
    let same_algorithm = match options.resolved_algorithm() {
        Algorithm::Auto => {
            cell("algorithm") == "idastar" || is_large && cell("algorithm") == "fast"
        }
        named => cell("algorithm") == named.name(),
    };
    let same_heuristic = options
        .heuristic
        .is_none_or(|heuristic| cell("heuristic") == heuristic.name());
    if !(cell("algorithm").is_empty() || same_algorithm && same_heuristic) {
        return Err(if same_algorithm {
            "heuristic"
        } else {
            "algorithm"
        });
    } else if !cell("moves").is_empty() && cell("solutions").is_empty() == options.all {
        return Err("setting of --all");
    }
    Ok(Row {
        status: serde_json::from_value(cell("status").into()).map_err(|_| "status")?,
        length: cell("length").parse().ok(),
        optimal: ["true", "yes"].contains(&cell("optimal")),
        lower_bound: cell("lower_bound").parse().ok(),
        ..blank
    })
}
