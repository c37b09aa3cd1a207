//! One shard of one layer on disk: an index, then the partial frames, each compressed by itself.

use super::fill::Fill;
use crate::{
    error::{Error, Result},
    store::{Blob, Volume, checksum},
};
use bytemuck::{Pod, Zeroable};
use std::{
    ops::Range,
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const LEVEL: i32 = 1;
const WRITE_BYTES: usize = 1 << 20;

/// What a manifest says of a shard: [`Fill::Empty`] or [`Fill::Full`] if it is that throughout and
/// has no file, or else the checksum of its file's index, with bit 2 set.
pub(super) type Seal = u64;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct IndexEntry {
    offset: u32,
    /// 0 for an empty frame, and `u32::MAX` for a full one.
    bytes: u32,
    checksum: u64,
}

fn seal_of(index: &[IndexEntry]) -> Seal {
    checksum(bytemuck::cast_slice(index)) | 4
}

fn file_name(depth: usize, shard: usize) -> String {
    format!("layer-{depth}-shard-{shard}.bits")
}

/// The layer that a file belongs to, if it is a shard's.
pub(super) fn depth_of(name: &str) -> Option<usize> {
    let (depth, shard) = name
        .strip_prefix("layer-")?
        .strip_suffix(".bits")?
        .split_once("-shard-")?;
    shard.parse::<usize>().ok().and(depth.parse().ok())
}

/// A run's folder, with a count of the bytes moved.
pub(super) struct Files<'a> {
    pub volume: &'a dyn Volume,
    pub read: AtomicU64,
    pub written: AtomicU64,
}

pub(super) struct ShardWriter<'a> {
    files: &'a Files<'a>,
    name: String,
    file: Option<Box<dyn Blob>>,
    first_frame: usize,
    index: Vec<IndexEntry>,
    compressor: zstd::bulk::Compressor<'static>,
    packed: Vec<u8>,
    pending: Vec<u8>,
    /// Where `pending` goes.
    offset: usize,
}

impl<'a> ShardWriter<'a> {
    pub fn new(files: &'a Files, depth: usize, shard: usize, frames: Range<usize>) -> Result<Self> {
        Ok(ShardWriter {
            files,
            name: file_name(depth, shard),
            file: None,
            first_frame: frames.start,
            index: vec![IndexEntry::default(); frames.len()],
            compressor: zstd::bulk::Compressor::new(LEVEL).map_err(Error::system)?,
            packed: Vec::new(),
            pending: Vec::new(),
            offset: frames.len() * size_of::<IndexEntry>(),
        })
    }

    pub fn add(&mut self, frame: usize, bytes: &[u8]) -> Result<()> {
        self.packed.clear();
        self.packed
            .reserve(zstd::zstd_safe::compress_bound(bytes.len()));
        self.compressor
            .compress_to_buffer(bytes, &mut self.packed)
            .map_err(Error::system)?;
        let (offset, bytes) = (
            (self.offset + self.pending.len()) as u32,
            self.packed.len() as u32,
        );
        self.index[frame - self.first_frame] = IndexEntry {
            offset,
            bytes,
            checksum: checksum(&self.packed),
        };
        self.pending.extend_from_slice(&self.packed);
        if self.pending.len() >= WRITE_BYTES {
            self.flush().map(drop)
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<&dyn Blob> {
        let file = match self.file.take() {
            Some(file) => file,
            None => self.files.volume.create(&self.name)?,
        };
        file.write_at(self.offset as u64, &self.pending)?;
        self.offset += self.pending.len();
        self.pending.clear();
        Ok(&**self.file.insert(file))
    }

    /// Writes the index and syncs the file, if the shard needs one.
    pub fn finish(mut self, fills: &[Fill]) -> Result<Seal> {
        if let Some(uniform) = [Fill::Empty, Fill::Full]
            .into_iter()
            .find(|uniform| fills.iter().all(|fill| fill == uniform))
        {
            return Ok(uniform as Seal);
        }
        let mut index = std::mem::take(&mut self.index);
        index
            .iter_mut()
            .zip(fills)
            .filter(|(_, fill)| **fill == Fill::Full)
            .for_each(|(entry, _)| entry.bytes = u32::MAX);
        let file = self.flush()?;
        file.write_at(0, bytemuck::cast_slice(&index))?;
        file.sync()?;
        self.files.written.fetch_add(self.offset as u64, Relaxed);
        Ok(seal_of(&index))
    }
}

pub(super) struct ShardReader<'a> {
    files: &'a Files<'a>,
    path: PathBuf,
    file: Box<dyn Blob>,
    first_frame: usize,
    index: Vec<IndexEntry>,
    decompressor: zstd::bulk::Decompressor<'static>,
    packed: Vec<u8>,
}

impl<'a> ShardReader<'a> {
    pub fn has_file(seal: Seal) -> bool {
        seal > Fill::Full as Seal
    }

    /// Opens a shard that [has a file](Self::has_file).
    pub fn open(
        files: &'a Files,
        depth: usize,
        shard: usize,
        frames: Range<usize>,
        seal: Seal,
    ) -> Result<Self> {
        let name = file_name(depth, shard);
        let (path, mut index) = (
            files.volume.path(&name),
            vec![IndexEntry::default(); frames.len()],
        );
        let file = files.volume.open(&name)?;
        let size = file.size()?;
        if size >= size_of_val(&index[..]) as u64 {
            file.read_at(0, bytemuck::cast_slice_mut(&mut index))?;
        }
        let inside = |entry: &IndexEntry| {
            entry.bytes == u32::MAX || u64::from(entry.offset) + u64::from(entry.bytes) <= size
        };
        if seal_of(&index) != seal || !index.iter().all(inside) {
            return Err(Error::damaged(
                &path,
                "truncated or damaged: it does not match the manifest",
            ));
        }
        let decompressor = zstd::bulk::Decompressor::new().map_err(Error::system)?;
        Ok(ShardReader {
            files,
            path,
            file,
            first_frame: frames.start,
            index,
            decompressor,
            packed: Vec::new(),
        })
    }

    pub fn fills(&self) -> impl Iterator<Item = Fill> {
        self.index.iter().map(|entry| match entry.bytes {
            0 => Fill::Empty,
            u32::MAX => Fill::Full,
            _ => Fill::Partial,
        })
    }

    /// Reads a partial frame and compares its checksum.
    pub fn check(&mut self, frame: usize) -> Result<()> {
        let entry = self.index[frame - self.first_frame];
        self.packed.resize(entry.bytes as usize, 0);
        self.file.read_at(entry.offset.into(), &mut self.packed)?;
        self.files.read.fetch_add(entry.bytes.into(), Relaxed);
        if checksum(&self.packed) == entry.checksum {
            Ok(())
        } else {
            Err(self.fault(frame))
        }
    }

    pub fn read(&mut self, frame: usize, into: &mut [u8]) -> Result<()> {
        self.check(frame)?;
        match self.decompressor.decompress_to_buffer(&self.packed, into) {
            Ok(bytes) if bytes == into.len() => Ok(()),
            _ => Err(self.fault(frame)),
        }
    }

    fn fault(&self, frame: usize) -> Error {
        Error::damaged(
            &self.path,
            format!(
                "damaged: frame {} does not match its checksum",
                frame - self.first_frame
            ),
        )
    }
}
