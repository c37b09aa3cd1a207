//! A result file that survives a kill.
//!
//! Each row is appended as soon as its board is done, and names its position in the input. So is a
//! better row for a board that had no answer: the old one stays until the file is replaced by a
//! copy in input order, when the batch ends.

use super::{
    index::{RowIndex, RowSpan},
    log::{Log, NameStatus},
    row::{BEST_MOVES, METRIC},
    sheet::{Format, Sheet},
    stored::{Conclusion, PartialAnswer, StoredRow},
};
use crate::{
    control::Control,
    error::{Detail, Error, IoContext, Result},
    store::Existing,
};
use std::{
    fmt::Display,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// Rows are written at once, which is enough against a kill. This bounds what a power cut can take.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// Beyond any real batch. They bound what a damaged row can make us write and read.
const MAX_POSITION: u64 = 1 << 36;
const MAX_ROW_BYTES: u64 = 1 << 30;
/// The columns that only some files have, each with what is said of one that has it, and of one
/// that has not.
const OPTIONAL_COLUMNS: [(&str, &str, &str); 2] = [
    (METRIC, "its rows name a metric", "its rows name no metric"),
    (
        BEST_MOVES,
        "its rows have best moves",
        "its rows have no best moves",
    ),
];
/// How a file of JSON rows starts, since it has no header.
const JSON_OPENING: &str = "{\"id\":\"";

/// How the bytes of a row end.
enum RowEnd {
    Whole,
    /// The file ends first.
    Torn,
    /// A stray quote has made it run on into other rows.
    Overrun,
}

/// An open result file, locked against other runs.
pub(crate) struct Journal {
    /// The file's name, as the caller gave it.
    name: PathBuf,
    log: Log,
    sheet: Sheet,
    stored: StoredRow,
    index: RowIndex,
    is_in_order: bool,
    /// Whether the file holds rows that later ones replace.
    has_old_rows: bool,
    synced: Instant,
}

impl Journal {
    /// Opens or makes the file, and changes nothing in it. Unless it is [scanned](Self::scan), it
    /// is taken to be empty.
    pub fn open(name: &Path, sheet: Sheet, control: &Control) -> Result<Journal> {
        let log = Log::open(name, control)?;
        Ok(Journal {
            name: name.into(),
            index: RowIndex::beside(&log.path)?,
            log,
            stored: StoredRow::new(sheet.clone()),
            sheet,
            is_in_order: true,
            has_old_rows: false,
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

    /// The refusal for a row that has been altered. `which` says where it is.
    pub fn damage(&self, which: impl Display) -> Error {
        self.refusal(format!(
            "its row {which} is damaged; delete that row, and its board is solved again"
        ))
    }

    /// Indexes the whole rows that the file holds, and counts the boards that have one. Of two rows
    /// for one board, the first that settles the board is kept, or else the last.
    pub fn scan(&mut self) -> Result<u64> {
        let file = self.log.file.try_clone().doing("read", &self.name)?;
        let mut reader = BufReader::new(file);
        let mut row = Vec::new();
        let mut boards = 0;
        let mut line_number = 1;
        loop {
            let end = self.read_row(&mut reader, &mut row);
            let end = end.doing("read", &self.name)?;
            let is_first = self.log.end == 0;
            if is_first {
                self.check_opening(&row)?;
            }
            let position = match end {
                RowEnd::Torn => return Ok(boards),
                RowEnd::Overrun => None,
                RowEnd::Whole if is_first && self.sheet.format() != Format::Json => {
                    self.log.end += row.len() as u64;
                    line_number += 1;
                    continue;
                }
                RowEnd::Whole => self.position_of(&row),
            };
            let position = position.ok_or_else(|| self.damage(format!("on line {line_number}")))?;
            let conclusion = self.stored.conclusion();
            let earlier = self.row(position)?.map(StoredRow::conclusion);
            match earlier {
                None => boards += 1,
                Some(earlier) if earlier.contradicts(conclusion) => {
                    let cause = format!("it has two rows for board {position}, which disagree");
                    return Err(self.refusal(cause));
                }
                Some(_) => self.has_old_rows = true,
            }
            if !earlier.is_some_and(Conclusion::is_settled) {
                self.index_row(position, self.log.end, row.len())?;
            }
            self.log.end += row.len() as u64;
            line_number += row.iter().filter(|&&byte| byte == b'\n').count();
        }
    }

    /// Reads a row, which in CSV may take several lines.
    fn read_row(&mut self, reader: &mut impl BufRead, row: &mut Vec<u8>) -> io::Result<RowEnd> {
        row.clear();
        let mut reader = io::Read::take(reader, MAX_ROW_BYTES);
        let mut is_inside_quotes = false;
        let mut has_line_like_row = false;
        loop {
            let start = row.len();
            reader.read_until(b'\n', row)?;
            let line = &row[start..];
            if !line.ends_with(b"\n") {
                let is_overrun = has_line_like_row || reader.limit() == 0;
                return Ok(if is_overrun {
                    RowEnd::Overrun
                } else {
                    RowEnd::Torn
                });
            }
            let count = |wanted: u8| line.iter().filter(|&&byte| byte == wanted).count();
            is_inside_quotes ^= count(b'"') % 2 == 1;
            if !is_inside_quotes || self.sheet.format() != Format::Csv {
                return Ok(RowEnd::Whole);
            }
            // The stray quote may have been one of the row's commas.
            let commas_of_row = self.sheet.columns().len() - 1;
            has_line_like_row |= count(b',') + 1 >= commas_of_row;
        }
    }

    /// The first line may be torn, so it need only agree as far as it goes.
    fn check_opening(&self, line: &[u8]) -> Result<()> {
        self.check_optional_columns(line)?;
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

    /// Refuses a first line that has an optional column if the sheet has not, and the other way
    /// round.
    fn check_optional_columns(&self, line: &[u8]) -> Result<()> {
        let line = String::from_utf8_lossy(line);
        let names = |column: &str| match self.sheet.format() {
            Format::Json => line.contains(&format!("\"{column}\":")),
            Format::Text | Format::Csv => {
                let delimiter = char::from(self.sheet.delimiter());
                line.trim_end().split(delimiter).any(|name| name == column)
            }
        };
        let is_of_results = line.ends_with('\n') && names("position");
        for (column, if_present, if_absent) in OPTIONAL_COLUMNS {
            match (names(column), self.sheet.columns().contains(&column)) {
                (true, false) if is_of_results => return Err(self.refusal(if_present)),
                (false, true) if is_of_results => return Err(self.refusal(if_absent)),
                _ => {}
            }
        }
        Ok(())
    }

    fn position_of(&mut self, row: &[u8]) -> Option<u64> {
        let position = self.stored.read(row)?.get("position").parse().ok()?;
        (1..MAX_POSITION).contains(&position).then_some(position)
    }

    fn index_row(&mut self, position: u64, offset: u64, bytes: usize) -> Result<()> {
        self.is_in_order &= position > self.index.last();
        let span = RowSpan {
            offset,
            bytes: bytes as u32,
            reopened: 0,
        };
        self.index.set(position, span)
    }

    /// Cuts off all but the whole rows, and writes the header if there is none.
    pub fn start_writing(&mut self) -> Result<()> {
        self.log.cut_at_end()?;
        if self.log.end == 0 {
            self.log.append(&self.sheet.header())?;
        }
        Ok(())
    }

    /// The highest position that has had a row.
    pub fn last_position(&self) -> u64 {
        self.index.last()
    }

    /// Whether the board at `position` has a row that stands.
    pub fn is_done(&mut self, position: u64) -> Result<bool> {
        let span = self.index.get(position)?;
        Ok(span.is_some_and(|span| span.reopened == 0))
    }

    /// The row at `position`, if there is one.
    pub fn row(&mut self, position: u64) -> Result<Option<&StoredRow>> {
        let Some(span) = self.index.get(position)? else {
            return Ok(None);
        };
        let line = self.log.read(span.offset, span.bytes as usize)?;
        Ok(self.stored.read(line))
    }

    /// Lets a board be solved again. Its row stays until there is one as good.
    pub fn reopen(&mut self, position: u64) -> Result<()> {
        match self.index.get(position)? {
            Some(span) => self.index.set(
                position,
                RowSpan {
                    reopened: 1,
                    ..span
                },
            ),
            None => Ok(()),
        }
    }

    /// Adds a row. One with only a `partial` answer gives way to an earlier one that has more.
    pub fn write(
        &mut self,
        position: u64,
        line: &str,
        partial: Option<PartialAnswer>,
    ) -> Result<()> {
        if let Some(earlier) = self.row(position)? {
            if partial.is_some_and(|partial| partial.falls_short_of(earlier)) {
                return Ok(());
            }
            self.has_old_rows = true;
        }
        let offset = self.log.end;
        self.log.append(line)?;
        self.index_row(position, offset, line.len())?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.sync()?;
        }
        Ok(())
    }

    /// Syncs the file. If it has been removed, it is put back.
    fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        match self.log.name_status()? {
            NameStatus::Ours => self.log.sync(),
            NameStatus::Removed | NameStatus::Taken => self.rewrite(),
        }
    }

    /// Syncs the file, with one row for each board.
    pub fn finish(&mut self) -> Result<()> {
        if self.has_old_rows {
            self.rewrite()
        } else {
            self.sync()
        }
    }

    /// Syncs the file, with its rows in input order.
    pub fn finish_in_order(&mut self) -> Result<()> {
        if self.is_in_order {
            self.finish()
        } else {
            self.rewrite()
        }
    }

    /// Replaces the file by one with the indexed rows in order. If another file has taken its name,
    /// that is left alone, and the rows go beside it.
    fn rewrite(&mut self) -> Result<()> {
        let path = self.log.path.clone();
        match self.log.name_status()? {
            NameStatus::Ours => self.copy_to(&path, Existing::Replace),
            NameStatus::Removed => self.copy_to(&path, Existing::Refuse),
            NameStatus::Taken => {
                let backup = path.with_added_extension(format!("saved-{}", std::process::id()));
                self.copy_to(&backup, Existing::Refuse)?;
                Err(Error::system(format!(
                    "{} was replaced during the run, so the rows are in {}",
                    self.name.display(),
                    backup.display()
                )))
            }
        }
    }

    fn copy_to(&mut self, path: &Path, existing: Existing) -> Result<()> {
        let header = self.sheet.header();
        // The old index must stay right for the old file until the new one has its name.
        let mut moved = RowIndex::beside(path)?;
        let index = &mut self.index;
        let fill = |old: &mut Log, new: &mut dyn Write| {
            new.write_all(header.as_bytes()).doing("write", path)?;
            let mut offset = header.len() as u64;
            for position in 1..=index.last() {
                let Some(span) = index.get(position)? else {
                    continue;
                };
                let line = old.read(span.offset, span.bytes as usize)?;
                new.write_all(line).doing("write", path)?;
                moved.set(position, RowSpan { offset, ..span })?;
                offset += u64::from(span.bytes);
            }
            Ok(())
        };
        self.log.move_to(path, existing, fill)?;
        self.index = moved;
        self.is_in_order = true;
        self.has_old_rows = false;
        Ok(())
    }
}
