//! Sees through gzip, zstd and `.npy`, which are known by their first bytes.

use super::npy;
use crate::{
    error::Error,
    store::{is_zstd, zstd_decoder},
};
use std::io::{self, BufReader, Cursor, Read};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// Enough to tell them all apart. No board is shorter, so waiting for these holds up no answer.
const MAGIC_BYTES: u64 = 4;

type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The text of a source that may be compressed, and may be an array.
pub(super) fn unpacked<'a>(source: impl Read + Send + 'a) -> io::Result<Bytes<'a>> {
    let (magic, source) = look_at(Box::new(source))?;
    let (magic, source) = if magic.starts_with(&GZIP_MAGIC) {
        let contents = flate2::read::MultiGzDecoder::new(source);
        look_at(Blaming::boxed("gzip", contents))?
    } else if is_zstd(&magic) {
        look_at(Blaming::boxed("zstd", zstd_decoder(source)?))?
    } else {
        (magic, source)
    };
    if magic == ZIP_MAGIC {
        let fault = "this is a zip archive, as .npz and .xlsx files are: save it as .npy or as CSV";
        return Err(io::Error::other(Error::input(fault)));
    }
    if magic.starts_with(&npy::MAGIC[..MAGIC_BYTES as usize]) {
        let blame = |error| blamed(".npy", error);
        let text = npy::as_text(BufReader::new(source)).map_err(blame)?;
        return Ok(Blaming::boxed(".npy", text));
    }
    Ok(source)
}

/// The first bytes of a source, and the whole of it.
fn look_at(mut source: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut magic = Vec::new();
    source.by_ref().take(MAGIC_BYTES).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(source))))
}

/// Makes a decoder's own errors faults of the input. The system's and this crate's pass through.
fn blamed(format: &str, error: io::Error) -> io::Error {
    let is_ours = error.get_ref().is_some_and(|inner| inner.is::<Error>());
    if is_ours || error.raw_os_error().is_some() {
        return error;
    }
    let fault = format!("the {format} data is truncated or damaged: {error}");
    io::Error::other(Error::input(fault))
}

struct Blaming<R> {
    format: &'static str,
    decoder: R,
}

impl<'a, R: Read + Send + 'a> Blaming<R> {
    fn boxed(format: &'static str, decoder: R) -> Bytes<'a> {
        Box::new(Blaming { format, decoder })
    }
}

impl<R: Read> Read for Blaming<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(bytes);
        read.map_err(|error| blamed(self.format, error))
    }
}
