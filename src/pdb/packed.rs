//! Reads packed tables: a whole table file as one zstd stream.

use super::header::{self, CHUNK, Header};
use crate::{
    error::{Error, IoContext, Result},
    store::{is_zstd, zstd_decoder},
    system::FileExt,
};
use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

pub(super) fn is_packed(file: &File) -> bool {
    let mut magic = [0; size_of::<u32>()];
    file.read_exact_at(&mut magic, 0).is_ok() && is_zstd(&magic)
}

/// A packed table whose header has been read.
pub(super) struct Packed<'a> {
    pub header: Header,
    stream: zstd::Decoder<'static, BufReader<&'a File>>,
    path: &'a Path,
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::damaged(path, format!("truncated or damaged: {error}"))
}

impl<'a> Packed<'a> {
    pub fn open(file: &'a File, path: &'a Path) -> Result<Packed<'a>> {
        let mut stream = zstd_decoder(file).doing("read", path)?;
        let header = Header::read(&mut stream, path, unreadable(path))?;
        Ok(Packed {
            header,
            stream,
            path,
        })
    }

    /// Hands over the payload a checked chunk at a time, and never more than the header states.
    pub fn payload(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let total = header::payload_bytes(self.header.pattern);
        let mut buffer = vec![0; total.min(CHUNK)];
        for (index, start) in (0..total).step_by(CHUNK).enumerate() {
            let chunk = &mut buffer[..(total - start).min(CHUNK)];
            self.stream
                .read_exact(chunk)
                .map_err(unreadable(self.path))?;
            self.header.check_chunk(index, chunk, self.path)?;
            take(chunk)?;
        }
        let surplus = self.stream.read(&mut [0]).map_err(unreadable(self.path))?;
        if surplus > 0 {
            let flaw = "damaged: it unpacks past the size that its header states";
            return Err(Error::damaged(self.path, flaw));
        }
        Ok(())
    }
}
