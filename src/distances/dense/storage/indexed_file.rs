//! The part of a shard's file that all versions share: an index, and a checksum for each frame.

use super::{
    files::{Files, ShardName},
    fill::Fill,
};
use crate::{
    error::{Error, Result},
    store::{StoredFile, checksum},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;
use zstd::bulk::Decompressor;

/// The checksum of a file's index, with [`FILE_BIT`] set. For a shard that needs no file, a
/// manifest has the number of its [`Fill`] instead.
pub(crate) type ShardChecksum = u64;
const FILE_BIT: ShardChecksum = 4;

pub(crate) fn index_checksum(index: &[impl Pod]) -> ShardChecksum {
    checksum(bytemuck::cast_slice(index)) | FILE_BIT
}

/// The fill of a whole shard, if that is what a manifest's checksum stands for.
pub(crate) fn fill_of_checksum(checksum: ShardChecksum) -> Option<Fill> {
    let mut uniform = [Fill::Empty, Fill::Full].into_iter();
    uniform.find(|&fill| fill as ShardChecksum == checksum)
}

/// Where a frame is in its file.
#[derive(Clone, Copy)]
pub(crate) struct FrameExtent {
    pub offset: u64,
    /// The length in the file, which [tells the fill](Fill::of_length).
    pub bytes: u32,
    pub checksum: u64,
}

impl FrameExtent {
    pub fn end(self) -> u64 {
        self.offset.saturating_add(self.bytes.into())
    }

    fn fill(self) -> Fill {
        Fill::of_length(self.bytes)
    }
}

/// A thread's buffers for reading frames.
#[derive(Default)]
pub(crate) struct Decoder {
    decompressor: Decompressor<'static>,
    stored: Vec<u8>,
}

/// A file whose index has an `Entry` for each frame.
pub(crate) struct IndexedFile<'a, Entry> {
    pub files: &'a Files<'a>,
    pub name: ShardName,
    pub frames: Range<usize>,
    pub index: Vec<Entry>,
    stored_file: Box<dyn StoredFile>,
}

impl<'a, Entry: Pod + Into<FrameExtent>> IndexedFile<'a, Entry> {
    /// Fails unless the index has the `checksum`, and every frame is inside the file.
    pub fn open(
        files: &'a Files,
        name: ShardName,
        frames: Range<usize>,
        checksum: ShardChecksum,
    ) -> Result<Self> {
        let stored_file = files.directory.open(&name.to_string())?;
        let size = stored_file.size()?;
        let mut index = vec![Entry::zeroed(); frames.len()];
        if size >= size_of_val(&index[..]) as u64 {
            stored_file.read_at(0, bytemuck::cast_slice_mut(&mut index))?;
        }
        let file = IndexedFile {
            files,
            name,
            frames,
            index,
            stored_file,
        };
        let is_inside = |frame| file.extent(frame).end() <= size;
        if index_checksum(&file.index) != checksum || !file.partial_frames().all(is_inside) {
            return Err(file.damaged("truncated or damaged: it does not match the manifest"));
        }
        Ok(file)
    }

    pub fn entry(&self, frame: usize) -> Entry {
        self.index[frame - self.frames.start]
    }

    pub fn extent(&self, frame: usize) -> FrameExtent {
        self.entry(frame).into()
    }

    /// The frames that have bytes in the file.
    pub fn partial_frames(&self) -> impl Iterator<Item = usize> {
        let is_partial = |&frame: &usize| self.extent(frame).fill() == Fill::Partial;
        self.frames.clone().filter(is_partial)
    }

    /// Asks the system to prefetch some bytes that will be read.
    pub fn will_read(&self, bytes: Range<u64>) {
        self.stored_file.will_read(bytes);
    }

    /// Compares the checksum of every frame, and gives their fills.
    pub fn check(&self) -> Result<Vec<Fill>> {
        let mut frames: Vec<usize> = self.partial_frames().collect();
        frames.sort_unstable_by_key(|&frame| self.extent(frame).offset);
        let mut stored = Vec::new();
        for frame in frames {
            stored.resize(self.extent(frame).bytes as usize, 0);
            self.read_stored(frame, &mut stored)?;
        }
        let fill = |frame| self.extent(frame).fill();
        Ok(self.frames.clone().map(fill).collect())
    }

    /// Fills `stored` with a frame's bytes as the file has them.
    pub fn read_stored(&self, frame: usize, stored: &mut [u8]) -> Result<()> {
        let extent = self.extent(frame);
        self.stored_file.read_at(extent.offset, stored)?;
        self.files.note_read(stored.len());
        if checksum(stored) != extent.checksum {
            return Err(self.damaged_frame(frame));
        }
        Ok(())
    }

    /// Fills `plain` from a compressed frame.
    pub fn decompress(&self, frame: usize, plain: &mut [u8], decoder: &mut Decoder) -> Result<()> {
        let stored = &mut decoder.stored;
        stored.resize(self.extent(frame).bytes as usize, 0);
        self.read_stored(frame, stored)?;
        let made = decoder.decompressor.decompress_to_buffer(stored, plain);
        if made.ok() != Some(plain.len()) {
            return Err(self.damaged_frame(frame));
        }
        Ok(())
    }

    pub fn damaged_frame(&self, frame: usize) -> Error {
        let place = frame - self.frames.start;
        let flaw = format!("damaged: frame {place} does not match its checksum");
        self.damaged(&flaw)
    }

    fn damaged(&self, flaw: &str) -> Error {
        Error::damaged(&self.files.directory.path(&self.name.to_string()), flaw)
    }
}

/// A shard of a version 1 checkpoint, whose frames are compressed without being packed.
pub(crate) type OldShard<'a> = IndexedFile<'a, OldEntry>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct OldEntry {
    offset: u32,
    bytes: u32,
    checksum: u64,
}

impl From<OldEntry> for FrameExtent {
    fn from(entry: OldEntry) -> FrameExtent {
        FrameExtent {
            offset: entry.offset.into(),
            bytes: entry.bytes,
            checksum: entry.checksum,
        }
    }
}
