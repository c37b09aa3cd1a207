//! One shard of one layer on disk: an index, and then packed frames in any order.
//!
//! While the layer is made, the file takes the slabs that memory has no room for. A checkpoint adds
//! the rest.

use super::{
    files::{Files, ShardName},
    fill::Fill,
    geometry::Geometry,
    tags::{self, PackedFrame},
};
use crate::{
    error::{Error, Result},
    store::{Blob, Syncer, checksum},
};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;
use zstd::bulk::{Compressor, Decompressor};

const ZSTD_LEVEL: i32 = 1;

/// What is known of a shard's file: the checksum of its index, with [`FILE_BIT`] set. A manifest
/// gives a shard that needs no file the number of its [`Fill`] instead.
pub(super) type Seal = u64;
const FILE_BIT: Seal = 4;

pub(super) fn seal_of(index: &[impl Pod]) -> Seal {
    checksum(bytemuck::cast_slice(index)) | FILE_BIT
}

/// The fill of a whole shard, if that is what a manifest's seal stands for.
pub(super) fn fill_of_seal(seal: Seal) -> Option<Fill> {
    let mut uniform = [Fill::Empty, Fill::Full].into_iter();
    uniform.find(|&fill| fill as Seal == seal)
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct IndexEntry {
    pub offset: u64,
    /// The length in the file, which [tells the fill](Fill::of_length).
    pub bytes: u32,
    /// The length of the packed frame. If that is more than `bytes`, zstd has been at it.
    pub units: u32,
    checksum: u64,
}

impl IndexEntry {
    pub fn end(&self) -> u64 {
        self.offset.saturating_add(self.bytes.into())
    }

    fn is_compressed(&self) -> bool {
        self.bytes as usize != self.units as usize * size_of::<u32>()
    }
}

/// Frames as they go into a file.
#[derive(Default)]
pub(super) struct Encoder {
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

/// What a thread needs to read frames.
#[derive(Default)]
pub(super) struct Decoder {
    pub decompressor: Decompressor<'static>,
    pub stored: Vec<u8>,
}

pub(super) struct ShardWriter<'a> {
    files: &'a Files<'a>,
    file: Box<dyn Blob>,
    first_frame: usize,
    index: Vec<IndexEntry>,
    end: u64,
}

impl<'a> ShardWriter<'a> {
    pub fn create(files: &'a Files, geometry: &Geometry, name: ShardName) -> Result<Self> {
        let frames = geometry.frames(name.shard, name.depth);
        Ok(ShardWriter {
            files,
            file: files.volume.create(&name.to_string())?,
            first_frame: frames.start,
            index: vec![IndexEntry::default(); frames.len()],
            end: (frames.len() * size_of::<IndexEntry>()) as u64,
        })
    }

    /// Goes on with a file that no manifest vouches for.
    pub fn extend(reader: ShardReader<'a>) -> Result<Self> {
        let file = reader.files.volume.reopen(&reader.name.to_string())?;
        Ok(ShardWriter {
            files: reader.files,
            first_frame: reader.first_frame,
            index: reader.index,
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
    pub fn finish(mut self, fills: &[Fill], syncer: &Syncer) -> Result<Seal> {
        for (entry, &fill) in self.index.iter_mut().zip(fills) {
            if fill == Fill::Full {
                entry.bytes = Fill::FULL_LENGTH;
            }
        }
        self.file.write_at(0, bytemuck::cast_slice(&self.index))?;
        self.files.note_written(size_of_val(&self.index[..]));
        syncer.sync(self.file);
        Ok(seal_of(&self.index))
    }
}

/// Opens a shard's file of any version, and reads an index that has the `seal`. `end_of` gives
/// where a frame's bytes end, or nothing if its entry is absurd.
pub(super) fn open_indexed<Entry: Pod>(
    files: &Files,
    name: ShardName,
    frames: Range<usize>,
    seal: Seal,
    end_of: impl Fn(usize, &Entry) -> Option<u64>,
) -> Result<(Box<dyn Blob>, Vec<Entry>)> {
    let file = files.volume.open(&name.to_string())?;
    let size = file.size()?;
    let mut index = vec![Entry::zeroed(); frames.len()];
    if size >= size_of_val(&index[..]) as u64 {
        file.read_at(0, bytemuck::cast_slice_mut(&mut index))?;
    }
    let is_inside = |(frame, entry)| end_of(frame, entry).is_some_and(|end| end <= size);
    if seal_of(&index) != seal || !frames.zip(&index).all(is_inside) {
        let flaw = "truncated or damaged: it does not match the manifest";
        return Err(Error::damaged(&files.volume.path(&name.to_string()), flaw));
    }
    Ok((file, index))
}

/// The error for a shard's frame, by its place in the index.
pub(super) fn damaged_frame(files: &Files, name: ShardName, place: usize) -> Error {
    let flaw = format!("damaged: frame {place} does not match its checksum");
    Error::damaged(&files.volume.path(&name.to_string()), flaw)
}

pub(super) struct ShardReader<'a> {
    files: &'a Files<'a>,
    geometry: &'a Geometry,
    name: ShardName,
    file: Box<dyn Blob>,
    first_frame: usize,
    index: Vec<IndexEntry>,
}

impl<'a> ShardReader<'a> {
    pub fn open(
        files: &'a Files,
        geometry: &'a Geometry,
        name: ShardName,
        seal: Seal,
    ) -> Result<Self> {
        let end_of = |frame, entry: &IndexEntry| {
            if Fill::of_length(entry.bytes) != Fill::Partial {
                return Some(0);
            }
            let lines = tags::lines_for(geometry.frame_bytes(frame, name.depth));
            (entry.units as usize <= tags::most_units(lines)).then(|| entry.end())
        };
        let frames = geometry.frames(name.shard, name.depth);
        let (file, index) = open_indexed(files, name, frames.clone(), seal, end_of)?;
        Ok(ShardReader {
            files,
            geometry,
            name,
            file,
            first_frame: frames.start,
            index,
        })
    }

    pub fn entry(&self, frame: usize) -> &IndexEntry {
        &self.index[frame - self.first_frame]
    }

    /// Has the system start on some bytes that will be read.
    pub fn will_read(&self, bytes: Range<u64>) {
        self.file.will_read(bytes);
    }

    /// Compares the checksum of every frame, and gives their fills.
    pub fn check(&self) -> Result<Vec<Fill>> {
        let fill = |entry: &IndexEntry| Fill::of_length(entry.bytes);
        let mut frames: Vec<usize> = (self.first_frame..).take(self.index.len()).collect();
        frames.retain(|&frame| fill(self.entry(frame)) == Fill::Partial);
        frames.sort_unstable_by_key(|&frame| self.entry(frame).offset);
        let mut stored = Vec::new();
        for frame in frames {
            stored.resize(self.entry(frame).bytes as usize, 0);
            self.read_stored(frame, &mut stored)?;
        }
        Ok(self.index.iter().map(fill).collect())
    }

    /// Fills `units`, which has the length that the frame's entry gives.
    pub fn read(&self, frame: usize, units: &mut [u32], decoder: &mut Decoder) -> Result<()> {
        let entry = self.entry(frame);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(units);
        if entry.is_compressed() {
            decoder.stored.resize(entry.bytes as usize, 0);
            self.read_stored(frame, &mut decoder.stored)?;
            let made = decoder
                .decompressor
                .decompress_to_buffer(&decoder.stored, bytes);
            if made.ok() != Some(bytes.len()) {
                return Err(self.damaged(frame));
            }
        } else {
            self.read_stored(frame, bytes)?;
        }
        let lines = tags::lines_for(self.geometry.frame_bytes(frame, self.name.depth));
        if !PackedFrame::is_well_formed(units, lines) {
            return Err(self.damaged(frame));
        }
        Ok(())
    }

    fn read_stored(&self, frame: usize, stored: &mut [u8]) -> Result<()> {
        let entry = self.entry(frame);
        self.file.read_at(entry.offset, stored)?;
        self.files.note_read(stored.len());
        if checksum(stored) != entry.checksum {
            return Err(self.damaged(frame));
        }
        Ok(())
    }

    fn damaged(&self, frame: usize) -> Error {
        damaged_frame(self.files, self.name, frame - self.first_frame)
    }
}
