//! The one reader of boards, for files and for single boards alike.

use super::{
    bare::{self, BareReader},
    brackets::{self, Bracketed},
    columns::Columns,
    csv_header::{CsvHeader, Heading},
    fields::Fields,
    goals::Goals,
    instance::Instance,
    lines::{Lines, decoded},
    named,
    record::{Quantity, Record},
    size_hint::SizeHint,
    standalone::{check_goal, unwanted_second},
    tokens,
};
use crate::{
    error::{Error, Result},
    puzzle::Size,
};
use std::{
    collections::VecDeque,
    io::{BufReader, Read},
};

/// What the caller knows of an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The size of every board.
    pub size: Option<Size>,
    /// The goal of every board: a name, or a board in any form. It is an error if the input names
    /// another.
    pub goal: Option<String>,
    /// What a line of bare numbers holds. By default it is worked out from the first lines.
    pub columns: Option<Columns>,
}

impl ReadOptions {
    /// Fails if the goal is a goal for no size of board. Otherwise that shows only in each
    /// instance.
    pub fn check(&self) -> Result<()> {
        self.goal.as_deref().map_or(Ok(()), check_goal)
    }
}

/// Streams the instances of a text in any of the forms that `docs/input.md` lists.
///
/// A faulty record is an [`Instance`] that says so, and reading goes on. An `Err` is a fault of the
/// whole input, and is the last item.
///
/// ```
/// use slidetile::{ReadOptions, Reader};
///
/// let text = "name,board,length\nfirst,1 2 3/4 0 5/7 8 6,2\nsecond,1 2 3/4 4 6/7 8 0,\n";
/// let mut reader = Reader::new(text.as_bytes(), ReadOptions::default());
///
/// let first = reader.next().unwrap()?;
/// assert_eq!((&*first.id, first.expected), ("first", Some(2)));
/// let second = reader.next().unwrap()?;
/// assert_eq!(second.boards.unwrap_err().to_string(), "4 is repeated and 5 is missing");
/// # Ok::<(), slidetile::Error>(())
/// ```
pub struct Reader<'a> {
    lines: Lines<'a>,
    /// The size of every board, if the caller gave one.
    size: Option<Size>,
    goals: Goals,
    header: Option<CsvHeader>,
    bare: BareReader,
    /// The records that have been read and not handed out, and the line that they start on.
    pending: VecDeque<Record>,
    line: usize,
    /// The instances handed out.
    count: u64,
    failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads UTF-8, UTF-16 or Windows-1252, with any line ends.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        Reader::from_lines(Lines::new(BufReader::new(decoded(source))), options)
    }

    pub(super) fn from_lines(lines: Lines<'a>, options: ReadOptions) -> Self {
        Reader {
            lines,
            size: options.size,
            goals: Goals::new(options.goal, options.size),
            header: None,
            bare: BareReader::new(Quantity::Many, options.columns),
            pending: VecDeque::new(),
            line: 0,
            count: 0,
            failed: false,
        }
    }

    /// The instance of an input that should hold just one. Its bare numbers are taken as a whole
    /// board wherever they can be, and not as an id or a length.
    pub fn only(mut self) -> Result<Instance> {
        self.bare.quantity = Quantity::One;
        let first = self
            .next()
            .ok_or_else(|| Error::input("there is no board"))??;
        // What follows a faulty board may be the rest of it.
        match self.next().filter(|_| first.boards.is_ok()).transpose()? {
            None => Ok(first),
            Some(second) => Err(unwanted_second(second.line, second.boards)),
        }
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        while self.pending.is_empty()
            && let Some(line) = self.lines.peek(0)
        {
            self.line = line.number;
            if !is_data(&line.text, self.header.as_ref()) {
                self.skip_comment();
            } else if !self.take_heading() {
                self.take_records()?;
            }
        }
        Ok(self.pending.pop_front())
    }

    fn skip_comment(&mut self) {
        if let Some(line) = self.lines.next() {
            self.goals.note_comment(&line.text);
        }
    }

    /// Takes a row of names and any title above it, if they come before the first board.
    fn take_heading(&mut self) -> bool {
        if self.count > 0 || self.header.is_some() {
            return false;
        }
        let Some((title_lines, heading)) = Heading::find(&mut self.lines) else {
            return false;
        };
        for _ in 0..title_lines {
            self.skip_comment();
        }
        self.lines.skip(1);
        match heading {
            Heading::Delimited(header) => self.header = Some(header),
            Heading::Spaced(columns) => self.bare.follow_header(columns),
        }
        true
    }

    /// Takes the records that start on the next line: mostly one, but a list may hold many.
    fn take_records(&mut self) -> Result<()> {
        let Reader { lines, pending, .. } = self;
        let hint = SizeHint {
            given: self.size,
            likely: self.goals.size,
        };
        if let Some(header) = &self.header {
            pending.extend(
                header
                    .take_row(lines)
                    .map(|fields| named::record(fields, hint)),
            );
        } else if let Some(list) = brackets::take(lines) {
            let record = |item| match item {
                Bracketed::Object(text) => named::record(Fields::from_json(text), hint),
                Bracketed::Board(board) => Record::of(board),
            };
            match &list {
                Ok(list) => {
                    let items = brackets::records(list, hint, self.bare.quantity);
                    pending.extend(items.into_iter().map(record));
                }
                Err(error) => pending.push_back(Record::of(Err(error.clone()))),
            }
        } else if let Some(fields) = Fields::take_block(lines) {
            pending.push_back(named::record(Ok(fields), hint));
        } else {
            pending.extend(self.bare.take(lines, hint)?);
        }
        Ok(())
    }

    /// Whether a fault in reading may have cut the record short, and so should take the blame.
    fn is_cut_short(&mut self, record: &Record) -> bool {
        record.board.is_err() && self.lines.fault.is_some() && self.lines.peek(0).is_none()
    }

    fn instance(&mut self, record: Record) -> Instance {
        self.count += 1;
        let boards = record.board.and_then(|board| {
            let goal = self.goals.settle(record.goal, board.size())?;
            Ok((board, goal))
        });
        Instance {
            id: record.id.unwrap_or_else(|| self.count.to_string()),
            line: self.line,
            boards,
            expected: record.expected,
            fields: record.fields,
        }
    }
}

/// Whether a line is part of a record, in a file that may have a header.
fn is_data(text: &str, header: Option<&CsvHeader>) -> bool {
    let Some(header) = header else {
        return !bare::holds_no_data(text);
    };
    if text.trim_start_matches([' ', '"']).starts_with('#') {
        return header.is_row(text);
    }
    !bare::is_code_fence(text) && !tokens::is_empty(text)
}

impl Iterator for Reader<'_> {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Result<Instance>> {
        if self.failed {
            return None;
        }
        let own_fault = match self.next_record() {
            Ok(Some(record)) if !self.is_cut_short(&record) => {
                return Some(Ok(self.instance(record)));
            }
            other => other.err(),
        };
        let fault = self.lines.fault.take().or(own_fault)?;
        self.failed = true;
        Some(Err(fault))
    }
}
