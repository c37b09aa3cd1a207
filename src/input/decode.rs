//! Stage 1: decompresses bytes, and turns them into UTF-8.

use crate::{
    error::Error,
    store::{is_zstd, zstd_decoder},
};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, ErrorKind::*, Read};
use std::path::Path;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// No board is shorter, so waiting for this many bytes delays no answer.
const MAGIC_BYTES: usize = 4;
/// The most bytes from which the encoding is told.
const SAMPLE_BYTES: usize = 1 << 18;

/// A source whose first bytes have been read, to tell its format.
pub(crate) struct Bytes<'a> {
    pub start: Vec<u8>,
    rest: Box<dyn Read + Send + 'a>,
}

impl<'a> Bytes<'a> {
    pub fn new(mut source: impl Read + Send + 'a) -> io::Result<Self> {
        let mut start = vec![0; SAMPLE_BYTES];
        let mut filled = 0;
        while filled < MAGIC_BYTES {
            match source.read(&mut start[filled..]) {
                Ok(0) => break,
                Err(error) if error.kind() == Interrupted => {}
                count => filled += count?,
            }
        }
        start.truncate(filled);
        let rest = Box::new(source);
        Ok(Bytes { start, rest })
    }

    pub fn into_reader(self) -> impl Read + Send + 'a {
        Cursor::new(self.start).chain(self.rest)
    }

    /// The contents of gzip or zstd data. Other data stays as it is.
    pub fn decompressed(self) -> io::Result<Self> {
        if self.start.starts_with(GZIP_MAGIC) {
            Bytes::new(flate2::read::MultiGzDecoder::new(self.into_reader()))
        } else if is_zstd(&self.start) {
            Bytes::new(zstd_decoder(self.into_reader())?)
        } else if self.start.starts_with(ZIP_MAGIC) {
            let fault = "this is a zip archive, as .npz and .xlsx are: save it as .npy or as CSV";
            Err(io::Error::other(Error::input(fault)))
        } else {
            Ok(self)
        }
    }

    /// The text in UTF-8, and the name of the source's encoding if that is a guess.
    pub fn into_text(self) -> (impl Read + Send + 'a, Option<&'static str>) {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.start, false);
        let encoding = detector.guess(None, Utf8Detection::Allow);
        let is_guess = encoding != UTF_8 && Encoding::for_bom(&self.start).is_none();
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .build(self.into_reader());
        (text, is_guess.then(|| encoding.name()))
    }
}

/// The error for a failed read. One that is neither the system's nor this crate's is a decoder's.
pub(super) fn unreadable(error: io::Error) -> Error {
    let is_ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
    let is_of_data = [UnexpectedEof, InvalidData, InvalidInput, Other].contains(&error.kind());
    if is_of_data && !is_ours && error.raw_os_error().is_none() {
        return Error::input(format!("the data is truncated or damaged: {error}"));
    }
    Error::io("read", Path::new("the input"), error)
}
