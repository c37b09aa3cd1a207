//! The one reader of boards, for files and for single boards alike.

use super::{
    instance::Instance,
    lines::{Lines, decoded},
    options::ReadOptions,
    record::Record,
    records::Records,
    remark::Remark,
    remedy::Remedy,
    standalone::{unwanted_second, with_line_breaks},
    unpack::unpacked,
};
use crate::error::{Error, Result};
use std::io::{BufReader, Cursor, Read};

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
    on_remark: Box<dyn FnMut(&Remark) + Send + 'a>,
    progress: ReadProgress,
}

enum ReadProgress {
    Unread,
    /// Every record so far is faulty, and these options would mend them.
    Misread(Remedy),
    Reading,
    Failed,
}

impl<'a> Reader<'a> {
    /// Reads UTF-8, UTF-16 or Windows-1252 with any line ends, or a NumPy array, and sees through
    /// gzip and zstd.
    pub fn new(source: impl Read + Send + 'a, options: ReadOptions) -> Self {
        let lines = match unpacked(source) {
            Ok(text) => Lines::new(BufReader::new(decoded(text))),
            Err(error) => Lines::failed(error),
        };
        Reader::from_lines(lines, options)
    }

    /// Reads a text that was typed, in which `\n` written out breaks a line too.
    pub fn typed(text: &str, options: ReadOptions) -> Self {
        Reader::from_lines(Lines::new(Cursor::new(with_line_breaks(text))), options)
    }

    fn from_lines(lines: Lines<'a>, options: ReadOptions) -> Self {
        Reader {
            records: Records::new(lines, options),
            on_remark: Box::new(|_| {}),
            progress: ReadProgress::Unread,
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
    pub fn on_remark(self, listener: impl FnMut(&Remark) + Send + 'a) -> Self {
        Reader {
            on_remark: Box::new(listener),
            ..self
        }
    }

    /// The instance of an input that should hold just one. Its bare numbers are taken as a whole
    /// board wherever they can be, and not as an id or a length.
    pub fn only(mut self) -> Result<Instance> {
        let first = self.first_record()?;
        let first = self.instance(first);
        self.last(first)
    }

    /// As [`only`](Self::only), but if the input is two grids and nothing more, the second is the
    /// goal.
    pub fn start_and_goal(mut self) -> Result<Instance> {
        let record = self.first_record()?;
        let may_have_goal = record.is_bare_grid() && self.records.leaves_goal_open();
        let mut first = self.instance(record);
        if may_have_goal
            && let Ok((board, goal)) = &mut first.boards
            && let Some(second) = self.next_record()?
        {
            let line = second.line;
            let is_goal = second.is_bare() && second.size() == Some(board.size());
            if !is_goal || self.next_record()?.is_some() {
                return Err(unwanted_second(line, second.board));
            }
            *goal = second.board?;
            (self.on_remark)(&Remark::SecondIsGoal { line });
        }
        self.last(first)
    }

    fn first_record(&mut self) -> Result<Record> {
        self.records.expect_one();
        self.next_record()?
            .ok_or_else(|| Error::input("there is no board"))
    }

    /// `instance`, unless another follows it.
    fn last(mut self, instance: Instance) -> Result<Instance> {
        // What follows a faulty board may be the rest of it.
        match self
            .next()
            .filter(|_| instance.boards.is_ok())
            .transpose()?
        {
            None => Ok(instance),
            Some(second) => Err(unwanted_second(second.line, second.boards)),
        }
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        let record = self.records.next();
        for remark in self.records.scanner.remarks.take_new() {
            (self.on_remark)(remark);
        }
        record
    }

    fn instance(&mut self, record: Record) -> Instance {
        let mut instance = self.records.instance(record);
        let Err(fault) = &mut instance.boards else {
            self.progress = ReadProgress::Reading;
            return instance;
        };
        if let ReadProgress::Unread = self.progress {
            self.progress =
                Remedy::find(&self.records).map_or(ReadProgress::Reading, ReadProgress::Misread);
        }
        if let ReadProgress::Misread(remedy) = &self.progress {
            *fault = remedy.offered_for(fault);
        }
        instance
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Instance>;

    fn next(&mut self) -> Option<Result<Instance>> {
        if let ReadProgress::Failed = self.progress {
            return None;
        }
        match self.next_record() {
            Ok(record) => Some(Ok(self.instance(record?))),
            Err(fault) => {
                self.progress = ReadProgress::Failed;
                Some(Err(fault))
            }
        }
    }
}
