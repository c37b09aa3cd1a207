//! Bytes to numbered lines, whatever the encoding and the line ends.

use crate::error::{Error, Location, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

/// The longest line or record. A 255x255 board takes less, with its goal and the longest solution
/// that we write.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
/// The first lines are kept for trying other options on, up to so many, and so long in all.
const FIRST_LINES: usize = 64;
const FIRST_LINES_BYTES: usize = 1 << 18;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Turns UTF-16 into UTF-8 and drops a byte-order mark. Other bytes pass as they are.
pub(crate) fn decoded<'a>(source: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let mut source = BufReader::new(source);
    // Without a mark, UTF-16 shows in the zero half of the first character, which is ASCII. An
    // error here comes again on reading.
    let unmarked = match source.fill_buf().unwrap_or_default() {
        [1..0x80, 0, ..] => Some(UTF_16LE),
        [0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    builder
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true);
    Box::new(builder.build(source))
}

#[derive(Clone)]
pub(super) struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

/// Lines with look-ahead. A fault in reading ends them, and is kept for the caller.
pub(super) struct Lines<'a> {
    source: Box<dyn BufRead + Send + 'a>,
    /// The lines that have been read and not taken.
    ahead: VecDeque<Line>,
    ahead_bytes: usize,
    /// The lines read.
    count: usize,
    first_lines: Vec<String>,
    /// Whether the last line ended in a carriage return, which a line feed may follow.
    after_return: bool,
    ended: bool,
    fault: Option<Error>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl BufRead + Send + 'a) -> Self {
        Lines {
            source: Box::new(source),
            ahead: VecDeque::new(),
            ahead_bytes: 0,
            count: 0,
            first_lines: Vec::new(),
            after_return: false,
            ended: false,
            fault: None,
        }
    }

    /// The lines of a source that could not be opened.
    pub fn failed(error: io::Error) -> Self {
        Lines {
            ended: true,
            fault: Some(unreadable(error)),
            ..Lines::new(io::empty())
        }
    }

    /// The number of the last line taken.
    pub fn taken(&self) -> usize {
        self.count - self.ahead.len()
    }

    /// The start of the input, as far as it has been looked at.
    pub fn first_lines(&self) -> &[String] {
        &self.first_lines
    }

    /// The fault that ended the lines, once those before it are taken.
    pub fn take_fault(&mut self) -> Option<Error> {
        self.fault.take_if(|_| self.ahead.is_empty())
    }

    pub fn next(&mut self) -> Option<Line> {
        self.peek(0)?;
        let line = self.ahead.pop_front()?;
        self.ahead_bytes -= line.text.len();
        Some(line)
    }

    /// The line `index` places on. Looking ahead stops once [`MAX_LINE_BYTES`] are held.
    pub fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.ahead.len() <= index && !self.ended && self.ahead_bytes < MAX_LINE_BYTES {
            match self.read() {
                Ok(Some(bytes)) => {
                    let text = to_text(bytes);
                    self.keep_if_first(&text);
                    self.count += 1;
                    self.ahead_bytes += text.len();
                    self.ahead.push_back(Line {
                        number: self.count,
                        text,
                    });
                }
                other => {
                    self.ended = true;
                    self.fault = other.err();
                }
            }
        }
        self.ahead.get(index)
    }

    fn keep_if_first(&mut self, text: &str) {
        let is_among_first = self.count < FIRST_LINES && self.count == self.first_lines.len();
        let kept_bytes = || self.first_lines.iter().map(String::len).sum::<usize>();
        if is_among_first && kept_bytes() + text.len() <= FIRST_LINES_BYTES {
            self.first_lines.push(text.into());
        }
    }

    /// The text of the line `index` places on.
    pub fn text(&mut self, index: usize) -> Option<&str> {
        Some(&self.peek(index)?.text)
    }

    pub fn skip(&mut self, count: usize) {
        for _ in (0..count).map_while(|_| self.next()) {}
    }

    /// The next line's bytes, without its end.
    fn read(&mut self) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer.map_err(unreadable)?,
            };
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            }
            if buffer.is_empty() {
                return Ok((!bytes.is_empty()).then_some(bytes));
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let length = end.unwrap_or(buffer.len());
            append(&mut bytes, &buffer[..length])
                .map_err(|error| error.at(Location::Line(self.count + 1)))?;
            if let Some(end) = end {
                self.after_return = buffer[end] == b'\r';
                self.source.consume(end + 1);
                return Ok(Some(bytes));
            }
            self.source.consume(length);
        }
    }
}

fn unreadable(error: io::Error) -> Error {
    Error::io("read", Path::new("the input"), error)
}

fn append(line: &mut Vec<u8>, piece: &[u8]) -> Result<()> {
    if line.len() + piece.len() > MAX_LINE_BYTES || line.try_reserve(piece.len()).is_err() {
        return Err(Error::input(
            "it is too long: the limit is 64 MiB, or the memory at hand",
        ));
    }
    if piece.contains(&0) {
        return Err(Error::input(
            "it holds a zero byte, so this is not a text file",
        ));
    }
    line.extend_from_slice(piece);
    Ok(())
}

fn to_text(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let (text, _) = WINDOWS_1252.decode_without_bom_handling(error.as_bytes());
        text.into_owned()
    });
    // Joined files have a mark at each seam.
    match text.strip_prefix(BYTE_ORDER_MARK) {
        Some(rest) => rest.into(),
        None => text,
    }
}
