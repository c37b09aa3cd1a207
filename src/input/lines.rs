//! Stage 1: cuts text into numbered lines, whatever their ends.

use super::{decode::unreadable, tokens::Line};
use crate::error::{Error, Location, Result};
use std::{
    collections::VecDeque,
    io::{self, BufRead},
    sync::Arc,
};

/// The longest line. It has room for the longest sequence of moves, written as numbers.
pub(super) const MAX_LINE_BYTES: usize = 1 << 30;
/// Looking ahead stops once the lines held are this many, or this long.
const MAX_AHEAD_LINES: usize = 1 << 17;
const MAX_AHEAD_BYTES: usize = 64 << 20;
/// The most lines of words above a board.
pub(super) const MAX_HEADING_LINES: usize = 32;
/// The first lines are kept for trying other options on: at most so many, and so long in all.
const FIRST_LINES: usize = 64;
const FIRST_LINES_BYTES: usize = 1 << 18;
/// Joined files have one at each seam.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line with data that has not been taken yet.
#[derive(Clone)]
pub(super) struct Ahead {
    pub line: Arc<Line>,
    /// The coming lines up to and including it.
    pub end: usize,
    /// Whether an empty line comes before it. Comments and rules do not count.
    pub after_gap: bool,
}

impl Ahead {
    pub fn width(&self) -> usize {
        self.line.row().len()
    }
}

/// Lines with look-ahead. An error in reading ends them, and is kept for the caller.
#[derive(Default)]
pub(super) struct Lines<'a> {
    /// `None` once it has ended.
    source: Option<Box<dyn BufRead + Send + 'a>>,
    ahead: VecDeque<Arc<Line>>,
    ahead_bytes: usize,
    lines_read: usize,
    bytes_read: usize,
    /// Whether the last line ended in a carriage return, which a line feed may follow.
    after_return: bool,
    pub first_lines: Vec<Arc<Line>>,
    pub error: Option<Error>,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl BufRead + Send + 'a) -> Self {
        Lines {
            source: Some(Box::new(text)),
            ..Lines::default()
        }
    }

    /// The error that ended the lines, once all lines before it are taken.
    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take_if(|_| self.ahead.is_empty())
    }

    pub fn next(&mut self) -> Option<Arc<Line>> {
        self.peek(0)?;
        let line = self.ahead.pop_front()?;
        self.ahead_bytes -= line.text.len();
        Some(line)
    }

    /// Takes so many lines, and gives the number of the last.
    pub fn skip(&mut self, count: usize) -> usize {
        let taken = (0..count).map_while(|_| self.next());
        taken.last().map_or(0, |line| line.number)
    }

    /// Puts a line in front of the others.
    pub fn put_back(&mut self, line: Arc<Line>) {
        self.ahead_bytes += line.text.len();
        self.ahead.push_front(line);
    }

    /// The next line with data, from the line `from` places on.
    pub fn data_from(&mut self, from: usize) -> Option<Ahead> {
        let mut after_gap = false;
        for end in from + 1..MAX_AHEAD_LINES {
            let line = self.peek(end - 1)?;
            if line.has_data() {
                return Some(Ahead {
                    line,
                    end,
                    after_gap,
                });
            }
            after_gap |= line.is_empty();
        }
        None
    }

    /// The first line from `from` on that is not words. With `or_label`, a label is such a line
    /// too.
    pub fn below_words(&mut self, from: usize, or_label: bool) -> Option<Ahead> {
        let is_wanted = |line: &Line| !line.is_words() || (or_label && line.label().is_some());
        let mut ahead = self.data_from(from)?;
        while !is_wanted(&ahead.line) && ahead.end < MAX_HEADING_LINES {
            ahead = self.data_from(ahead.end)?;
        }
        Some(ahead)
    }

    /// The line `index` places on.
    pub fn peek(&mut self, index: usize) -> Option<Arc<Line>> {
        while self.ahead.len() <= index && self.ahead_bytes < MAX_AHEAD_BYTES {
            let mut source = self.source.take()?;
            let text = self.read(&mut source);
            let text = text.map_err(|error| self.error = Some(error)).ok()??;
            self.source = Some(source);
            self.lines_read += 1;
            self.ahead_bytes += text.len();
            let line = Arc::new(Line::new(self.lines_read, text));
            self.bytes_read += line.text.len();
            if self.lines_read <= FIRST_LINES && self.bytes_read <= FIRST_LINES_BYTES {
                self.first_lines.push(line.clone());
            }
            self.ahead.push_back(line);
        }
        self.ahead.get(index).cloned()
    }

    /// The next line's text, without its end.
    fn read(&mut self, source: &mut dyn BufRead) -> Result<Option<String>> {
        let refuse = |fault| Err(Error::input(fault).at(Location::Line(self.lines_read + 1)));
        let mut bytes = Vec::new();
        loop {
            let buffer = match source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer.map_err(unreadable)?,
            };
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                source.consume(1);
                continue;
            }
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, buffer);
            let length = end.unwrap_or(buffer.len());
            if bytes.len() + length > MAX_LINE_BYTES || bytes.try_reserve(length).is_err() {
                return refuse("it is too long: the limit is 1 GiB, or the memory at hand");
            }
            if buffer.get(length) == Some(&0) {
                return refuse("this is not a text file, or is UTF-16 with no byte-order mark");
            }
            bytes.extend_from_slice(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            let is_whole = end.is_some() || buffer.is_empty();
            source.consume(end.map_or(length, |end| end + 1));
            if is_whole {
                if bytes.starts_with(BYTE_ORDER_MARK) {
                    bytes.drain(..BYTE_ORDER_MARK.len());
                }
                return String::from_utf8(bytes).map(Some).map_err(Error::input);
            }
        }
    }
}
