//! Bytes to numbered lines, whatever the encoding and the line ends.

use crate::error::{Error, IoContext, Location, Result};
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
    /// Whether the last line ended in a carriage return, which a line feed may follow.
    after_return: bool,
    ended: bool,
    pub fault: Option<Error>,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl BufRead + Send + 'a) -> Self {
        Lines {
            source: Box::new(source),
            ahead: VecDeque::new(),
            ahead_bytes: 0,
            count: 0,
            after_return: false,
            ended: false,
            fault: None,
        }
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

    /// The text of the line `index` places on.
    pub fn text(&mut self, index: usize) -> Option<&str> {
        Some(&self.peek(index)?.text)
    }

    pub fn skip(&mut self, count: usize) {
        for _ in 0..count {
            self.next();
        }
    }

    /// The next line's bytes, without its end.
    fn read(&mut self) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer.doing("read", Path::new("the input"))?,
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
