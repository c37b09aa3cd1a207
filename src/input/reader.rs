//! The one reader of boards, for files and for single boards alike.

use super::{
    context::ReadOptions,
    decode::unreadable,
    instance::{Instance, Record, WrittenGoal},
    lines::Lines,
    records::Records,
    remark::{Remark, Topic},
    remedy::Remedy,
    tiles::{Known, no_size},
};
use crate::{
    error::{Detail, Error, Location, Result},
    puzzle::{Board, Goal, Size},
};
use std::{
    io::{Cursor, Read},
    str::FromStr,
};

/// Streams the instances of an input in any of the forms that `docs/input.md` lists.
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
    records: Records<'a>,
    /// Options that would mend the records so far, if all of those are faulty.
    remedy: Option<Remedy>,
    has_failed: bool,
}

impl<'a> Reader<'a> {
    /// Reads text in any usual encoding and with any line ends, or a NumPy array. Either may be
    /// compressed by gzip or zstd.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        let mut reader = Reader::typed("", options);
        reader.records.lines.error = reader.records.open(source).err().map(unreadable);
        reader
    }

    /// Reads a text that was typed, in which `\n` written out breaks a line too.
    pub fn typed(text: &str, options: ReadOptions) -> Self {
        let lines = Lines::new(Cursor::new(text.replace("\\n", "\n")));
        Reader {
            records: Records::new(lines, options),
            remedy: None,
            has_failed: false,
        }
    }

    /// Tells `listener` of whatever has to be inferred or is passed over, once each.
    ///
    /// ```
    /// use slidetile::{ReadOptions, Reader};
    ///
    /// let mut remarks = Vec::new();
    /// Reader::typed(r#"{"board": "1 2/0 3", "depth": 1, "seed": 7}"#, ReadOptions::default())
    ///     .on_remark(|remark| remarks.push(remark.to_string()))
    ///     .only()?;
    /// assert_eq!(remarks, [r#"taking "depth" as the optimal length; ignoring "seed""#]);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    #[must_use]
    pub fn on_remark(mut self, listener: impl FnMut(&Remark) + Send + 'a) -> Self {
        self.records.remarks.listener = Some(Box::new(listener));
        self
    }

    /// The instance of an input that should hold just one. Its bare numbers are taken as a whole
    /// board wherever they can be, and not as an id or a length.
    pub fn only(mut self) -> Result<Instance> {
        let first = self.first_record()?;
        let first = self.instance(first);
        self.last(first)
    }

    /// As [`only`](Self::only), but of an input that is just two grids, the second is the goal.
    pub fn start_and_goal(mut self) -> Result<Instance> {
        let record = self.first_record()?;
        let has_said_more = self.records.context.has_goal() || self.records.announcement.is_some();
        let may_have_goal = record.is_bare() && record.is_grid && !has_said_more;
        let mut first = self.instance(record);
        if may_have_goal
            && let Ok((board, goal)) = &mut first.boards
            && let Some(second) = self.records.next()?
        {
            let line = second.line;
            let is_goal = second.is_bare() && second.size() == Some(board.size());
            if !is_goal || self.records.next()?.is_some() {
                return Err(unwanted_second(line, second.board));
            }
            *goal = second.board?.board.into();
            let text = format!("taking the second board, on line {line}, as the goal");
            self.records.remarks.add(Topic::Other, text);
        }
        self.last(first)
    }

    fn first_record(&mut self) -> Result<Record> {
        self.records.layouts.expects_one = true;
        self.records.next()?.ok_or_else(|| no_size(0))
    }

    /// `instance`, unless another follows it.
    fn last(mut self, instance: Instance) -> Result<Instance> {
        // What follows a faulty board may be the rest of it.
        let second = self.next().filter(|_| instance.boards.is_ok());
        match second.transpose()? {
            None => Ok(instance),
            Some(second) => Err(unwanted_second(second.line, second.boards)),
        }
    }

    fn instance(&mut self, record: Record) -> Instance {
        let mut instance = self.records.context.instance(record, self.records.count);
        self.remedy = match (&instance.boards, self.records.count) {
            (Ok(_), _) => None,
            (Err(_), 1) => Remedy::find(&self.records),
            (Err(_), _) => self.remedy.take(),
        };
        if let (Err(fault), Some(remedy)) = (&mut instance.boards, &self.remedy) {
            *fault = remedy.offered_for(fault);
        }
        instance
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Result<Instance>> {
        let record = (!self.has_failed).then(|| self.records.next().transpose())??;
        self.has_failed = record.is_err();
        Some(record.map(|record| self.instance(record)))
    }
}

/// The error for a record on `line` that follows what should have been the only one.
fn unwanted_second<T>(line: usize, record: Result<T>) -> Error {
    match record {
        Ok(_) => Detail::SecondBoard { line }.into(),
        Err(error) => error.at(Location::Line(line)),
    }
}

impl Instance {
    /// Reads the [only](Reader::only) instance of a [typed](Reader::typed) text.
    pub fn parse(text: &str, options: ReadOptions) -> Result<Instance> {
        Reader::typed(text, options).only()
    }
}

impl Board {
    /// Reads a board in any form. `size` settles the shape of one that does not show its rows.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Board> {
        let defaults = ReadOptions::default();
        let options = ReadOptions { size, ..defaults };
        let (board, _) = Instance::parse(text, options)?.boards?;
        Ok(board)
    }
}

impl Goal {
    /// Reads a goal's name, or a board in any form. A board that does not show its rows gets the
    /// `likely` size, if it has that many cells.
    ///
    /// ```
    /// use slidetile::{Goal, Size};
    ///
    /// let size = Size::new(2, 3)?;
    /// assert_eq!(Goal::parse("0 1 2 3 4 5", Some(size))?.size(), Some(size));
    /// assert_eq!(Goal::parse("First", Some(size))?, Goal::First);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn parse(text: &str, likely: Option<Size>) -> Result<Goal> {
        let known = Known::default().preferring(likely);
        let WrittenGoal { goal, is_flat } = WrittenGoal::read(text, known)?;
        match goal.size().map(Size::cells) {
            Some(cells) if is_flat && known.size_of(cells).is_none() => Err(no_size(cells)),
            _ => Ok(goal),
        }
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        Board::parse(text, None)
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal> {
        Goal::parse(text, None)
    }
}
