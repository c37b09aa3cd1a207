//! One shard of one layer on disk: an index, and then packed frames in any order.
//!
//! While the layer is made, the file takes the chunks that memory has no room for. A checkpoint
//! adds the rest.

use super::{
    files::{Files, ShardName},
    fill::Fill,
    indexed_file::{Decoder, FrameExtent, IndexedFile, ShardChecksum, index_checksum},
};
use crate::{
    distances::dense::{
        codec::{self, PackedFrame},
        layout::geometry::Geometry,
    },
    error::{Error, Result},
    store::{StoredFile, Syncer, checksum},
};
use bytemuck::{Pod, Zeroable};
use zstd::bulk::Compressor;

const ZSTD_LEVEL: i32 = 1;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct IndexEntry {
    offset: u64,
    bytes: u32,
    /// The length of the packed frame. If that is more than `bytes`, the frame is compressed.
    units: u32,
    checksum: u64,
}

impl From<IndexEntry> for FrameExtent {
    fn from(entry: IndexEntry) -> FrameExtent {
        FrameExtent {
            offset: entry.offset,
            bytes: entry.bytes,
            checksum: entry.checksum,
        }
    }
}

impl IndexEntry {
    fn is_compressed(&self) -> bool {
        self.bytes as usize != self.units as usize * size_of::<u32>()
    }
}

/// Frames as they go into a file.
#[derive(Default)]
pub(crate) struct Encoder {
    compressor: Option<Compressor<'static>>,
    compressed: Vec<u8>,
    bytes: Vec<u8>,
    /// Each frame, and its entry with an offset into `bytes`.
    entries: Vec<(usize, IndexEntry)>,
}

impl Encoder {
    /// Takes packed frames with their numbers, in place of the last ones.
    pub fn encode<'a>(
        &mut self,
        frames: impl Iterator<Item = (usize, &'a [u32])>,
        compresses: bool,
    ) -> Result<()> {
        self.bytes.clear();
        self.entries.clear();
        for (frame, units) in frames {
            let mut stored: &[u8] = bytemuck::cast_slice(units);
            if compresses && self.compress(stored)? < stored.len() {
                stored = &self.compressed;
            }
            let entry = IndexEntry {
                offset: self.bytes.len() as u64,
                bytes: stored.len() as u32,
                units: units.len() as u32,
                checksum: checksum(stored),
            };
            self.entries.push((frame, entry));
            self.bytes.extend_from_slice(stored);
        }
        Ok(())
    }

    fn compress(&mut self, plain: &[u8]) -> Result<usize> {
        let compressor = match &mut self.compressor {
            Some(compressor) => compressor,
            none => none.insert(Compressor::new(ZSTD_LEVEL).map_err(Error::system)?),
        };
        self.compressed.clear();
        let bound = zstd::zstd_safe::compress_bound(plain.len());
        self.compressed.reserve(bound);
        let length = compressor.compress_to_buffer(plain, &mut self.compressed);
        length.map_err(Error::system)
    }
}

pub(crate) struct ShardWriter<'a> {
    files: &'a Files<'a>,
    file: Box<dyn StoredFile>,
    first_frame: usize,
    index: Vec<IndexEntry>,
    end: u64,
}

impl<'a> ShardWriter<'a> {
    pub fn create(files: &'a Files, geometry: &Geometry, name: ShardName) -> Result<Self> {
        let frames = geometry.frames(name.shard, name.depth);
        Ok(ShardWriter {
            files,
            file: files.directory.create(&name.to_string())?,
            first_frame: frames.start,
            index: vec![IndexEntry::default(); frames.len()],
            end: (frames.len() * size_of::<IndexEntry>()) as u64,
        })
    }

    /// Goes on with a file that no manifest refers to.
    pub fn extend(reader: ShardReader<'a>) -> Result<Self> {
        let begun = reader.file;
        let file = begun.files.directory.reopen(&begun.name.to_string())?;
        Ok(ShardWriter {
            files: begun.files,
            first_frame: begun.frames.start,
            index: begun.index,
            end: file.size()?,
            file,
        })
    }

    pub fn append(&mut self, encoded: &Encoder) -> Result<()> {
        self.file.write_at(self.end, &encoded.bytes)?;
        self.files.note_written(encoded.bytes.len());
        for &(frame, mut entry) in &encoded.entries {
            entry.offset += self.end;
            self.index[frame - self.first_frame] = entry;
        }
        self.end += encoded.bytes.len() as u64;
        Ok(())
    }

    /// Writes the index, for the shard's `fills`, and has the file synced.
    pub fn finish(mut self, fills: &[Fill], syncer: &Syncer) -> Result<ShardChecksum> {
        for (entry, &fill) in self.index.iter_mut().zip(fills) {
            if fill == Fill::Full {
                entry.bytes = Fill::FULL_LENGTH;
            }
        }
        self.file.write_at(0, bytemuck::cast_slice(&self.index))?;
        self.files.note_written(size_of_val(&self.index[..]));
        syncer.sync(self.file);
        Ok(index_checksum(&self.index))
    }
}

pub(crate) struct ShardReader<'a> {
    geometry: &'a Geometry,
    pub file: IndexedFile<'a, IndexEntry>,
}

impl<'a> ShardReader<'a> {
    pub fn open(
        files: &'a Files,
        geometry: &'a Geometry,
        name: ShardName,
        checksum: ShardChecksum,
    ) -> Result<Self> {
        let frames = geometry.frames(name.shard, name.depth);
        let file = IndexedFile::open(files, name, frames, checksum)?;
        let reader = ShardReader { geometry, file };
        for frame in reader.file.partial_frames() {
            if reader.units(frame) > codec::most_units(reader.lines(frame)) {
                return Err(reader.file.damaged_frame(frame));
            }
        }
        Ok(reader)
    }

    /// The length of a packed frame.
    pub fn units(&self, frame: usize) -> usize {
        self.file.entry(frame).units as usize
    }

    /// The length of a frame once it is unpacked.
    fn lines(&self, frame: usize) -> usize {
        codec::lines_for(self.geometry.frame_bytes(frame, self.file.name.depth))
    }

    /// Fills as many `units` as the frame [has](Self::units).
    pub fn read(&self, frame: usize, units: &mut [u32], decoder: &mut Decoder) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(units);
        if self.file.entry(frame).is_compressed() {
            self.file.decompress(frame, bytes, decoder)?;
        } else {
            self.file.read_stored(frame, bytes)?;
        }
        if !PackedFrame::is_well_formed(units, self.lines(frame)) {
            return Err(self.file.damaged_frame(frame));
        }
        Ok(())
    }
}
