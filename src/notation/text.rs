//! Bytes to numbered lines, whatever the encoding and the line ends.

use crate::error::{Error, IoContext, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

/// The longest line or record. A 255x255 board with its goal and the longest solution that we write takes less.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;

/// Turns UTF-16 into UTF-8 and drops a byte-order mark. Other bytes pass as they are.
pub(crate) fn decoded<'a>(source: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    let mut source = BufReader::new(source);
    // Without a mark, UTF-16 shows in the zero half of the first character. An error here comes again on reading.
    let unmarked = match source.fill_buf().unwrap_or_default() {
        [1..0x80, 0, ..] => Some(UTF_16LE),
        [0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    };
    Box::new(
        DecodeReaderBytesBuilder::new()
            .encoding(unmarked)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source),
    )
}

#[derive(Clone)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// Lines with look-ahead. A fault in reading ends them, and is kept for the caller.
pub(super) struct Lines<'a> {
    source: Box<dyn BufRead + Send + 'a>,
    ahead: VecDeque<Line>,
    ahead_bytes: usize,
    count: usize,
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
        self.ahead
            .pop_front()
            .inspect(|line| self.ahead_bytes -= line.text.len())
    }

    /// The line `index` places on. Looking ahead stops once [`MAX_LINE_BYTES`] are held.
    pub fn peek(&mut self, index: usize) -> Option<&Line> {
        while self.ahead.len() <= index && !self.ended && self.ahead_bytes < MAX_LINE_BYTES {
            match self.read() {
                Ok(Some(text)) => {
                    self.count += 1;
                    self.ahead_bytes += text.len();
                    self.ahead.push_back(Line {
                        number: self.count,
                        text,
                    });
                }
                other => (self.ended, self.fault) = (true, other.err()),
            }
        }
        self.ahead.get(index)
    }

    pub fn skip(&mut self, count: usize) {
        (0..count).for_each(|_| drop(self.next()));
    }

    fn read(&mut self) -> Result<Option<String>> {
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
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let (piece, is_over) = (
                &buffer[..end.unwrap_or(buffer.len())],
                end.is_some() || buffer.is_empty(),
            );
            let fault = if bytes.len() + piece.len() > MAX_LINE_BYTES
                || bytes.try_reserve(piece.len()).is_err()
            {
                Some("it is too long: the limit is 64 MiB, or the memory at hand")
            } else {
                piece
                    .contains(&0)
                    .then_some("it holds a zero byte, so this is not a text file")
            };
            if let Some(fault) = fault {
                return Err(Error::input(format!("line {}: {fault}", self.count + 1)));
            }
            bytes.extend_from_slice(piece);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = piece.len() + usize::from(end.is_some());
            self.source.consume(used);
            if is_over {
                let legacy = |error: std::string::FromUtf8Error| {
                    WINDOWS_1252
                        .decode_without_bom_handling(error.as_bytes())
                        .0
                        .into_owned()
                };
                let text = String::from_utf8(bytes).unwrap_or_else(legacy);
                // Joined files have a mark at each seam.
                return Ok(Some(
                    text.strip_prefix('\u{feff}')
                        .map(String::from)
                        .unwrap_or(text),
                ));
            }
        }
    }
}

/// Text short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!(
        "{short:?}{}",
        if short.len() < text.len() { "..." } else { "" }
    )
}
