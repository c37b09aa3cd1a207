//! Packed tables: a whole table file as one zstd stream.

use super::{Header, Table, header::CHUNK, table::check_chunk};
use crate::{
    control::{Control, machine},
    error::{Error, IoContext, Result},
    store::Draft,
};
use std::{
    fs::File,
    io::{BufReader, Read, Write},
    os::unix::fs::FileExt,
    path::Path,
};

pub(super) fn is_packed(file: &File) -> bool {
    let mut magic = [0; 4];
    file.read_exact_at(&mut magic, 0).is_ok()
        && u32::from_le_bytes(magic) == zstd::zstd_safe::MAGICNUMBER
}

/// A packed table whose header has been read.
pub(super) struct Packed<'a> {
    pub header: Header,
    stream: zstd::Decoder<'static, BufReader<&'a File>>,
    path: &'a Path,
}

fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::damaged(path, format!("truncated or damaged: {error}"))
}

impl<'a> Packed<'a> {
    pub fn open(file: &'a File, path: &'a Path) -> Result<Packed<'a>> {
        let mut stream = zstd::Decoder::new(file).doing("read", path)?;
        let mut bytes = Vec::new();
        (&mut stream)
            .take(Header::PREFIX as u64)
            .read_to_end(&mut bytes)
            .map_err(unreadable(path))?;
        let rest =
            Header::measure(&bytes).map_err(|cause| Error::damaged(path, cause))? - bytes.len();
        (&mut stream)
            .take(rest as u64)
            .read_to_end(&mut bytes)
            .map_err(unreadable(path))?;
        Ok(Packed {
            header: Header::parse(&bytes).map_err(|cause| Error::damaged(path, cause))?,
            stream,
            path,
        })
    }

    /// Hands over the payload a checked chunk at a time, and never more of it than the header states.
    pub fn payload(&mut self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let total = Header::payload_bytes(self.header.pattern);
        let mut buffer = vec![0; total.min(CHUNK)];
        for index in 0..total.div_ceil(CHUNK) {
            let chunk = &mut buffer[..(total - index * CHUNK).min(CHUNK)];
            self.stream
                .read_exact(chunk)
                .map_err(unreadable(self.path))?;
            check_chunk(&self.header, index, chunk, self.path)?;
            take(chunk)?;
        }
        match self.stream.read(&mut [0]).map_err(unreadable(self.path))? {
            0 => Ok(()),
            _ => Err(Error::damaged(
                self.path,
                "damaged: it unpacks past the size that its header states",
            )),
        }
    }
}

/// Checks the table at `from`, and compresses it into `to`.
pub fn pack(
    from: &Path,
    to: &Path,
    replace: bool,
    threads: usize,
    control: &Control,
) -> Result<()> {
    if is_packed(&File::open(from).doing("read", from)?) {
        return Err(Error::input(format!(
            "{} is packed already",
            from.display()
        )));
    }
    let draft = Draft::new(
        to,
        if replace {
            crate::Existing::Replace
        } else {
            crate::Existing::Refuse
        },
    )?;
    let table = machine::pool(threads)?.install(|| Table::open(from))?;
    let mut stream =
        zstd::Encoder::new(draft.file(), zstd::DEFAULT_COMPRESSION_LEVEL).doing("write", to)?;
    stream
        .set_pledged_src_size(Some(Header::file_bytes(table.pattern())))
        .doing("write", to)?;
    stream
        .write_all(&table.header.to_bytes())
        .doing("write", to)?;
    for chunk in table.payload().chunks(CHUNK) {
        control.check()?;
        stream.write_all(chunk).doing("write", to)?;
    }
    stream.finish().doing("write", to)?;
    draft.publish()
}

/// Unpacks the table at `from` into `to`, checking it on the way.
pub fn unpack(from: &Path, to: &Path, replace: bool, control: &Control) -> Result<()> {
    let file = File::open(from).doing("read", from)?;
    if !is_packed(&file) {
        return Err(Error::damaged(from, "not a packed table"));
    }
    let mut packed = Packed::open(&file, from)?;
    let draft = Draft::new(
        to,
        if replace {
            crate::Existing::Replace
        } else {
            crate::Existing::Refuse
        },
    )?;
    draft
        .file()
        .write_all(&packed.header.to_bytes())
        .doing("write", to)?;
    packed.payload(|chunk| {
        control
            .check()
            .and_then(|()| draft.file().write_all(chunk).doing("write", to))
    })?;
    draft.publish()
}
