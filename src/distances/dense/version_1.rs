//! Reads a shard of a version 1 checkpoint, whose frames are compressed without being packed.

use super::{
    files::{Files, ShardName},
    fill::Fill,
    geometry::Geometry,
    shard_file::{Decoder, Seal, damaged_frame, open_indexed},
};
use crate::{
    error::Result,
    store::{Blob, checksum},
};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldEntry {
    offset: u32,
    /// The length in the file, which [tells the fill](Fill::of_length).
    bytes: u32,
    checksum: u64,
}

pub(super) struct OldShard<'a> {
    files: &'a Files<'a>,
    name: ShardName,
    file: Box<dyn Blob>,
    first_frame: usize,
    index: Vec<OldEntry>,
    decoder: Decoder,
}

impl<'a> OldShard<'a> {
    pub fn open(
        files: &'a Files,
        geometry: &Geometry,
        name: ShardName,
        seal: Seal,
    ) -> Result<Self> {
        let frames = geometry.frames(name.shard, name.depth);
        let end_of = |_, entry: &OldEntry| match Fill::of_length(entry.bytes) {
            Fill::Partial => Some(u64::from(entry.offset) + u64::from(entry.bytes)),
            _ => Some(0),
        };
        let (file, index) = open_indexed(files, name, frames.clone(), seal, end_of)?;
        Ok(OldShard {
            files,
            name,
            file,
            first_frame: frames.start,
            index,
            decoder: Decoder::default(),
        })
    }

    /// Compares the checksum of every frame, and gives their fills.
    pub fn check(&mut self) -> Result<Vec<Fill>> {
        let entries = self.index.iter();
        let fills: Vec<Fill> = entries.map(|entry| Fill::of_length(entry.bytes)).collect();
        for (place, &fill) in fills.iter().enumerate() {
            if fill == Fill::Partial {
                self.read_stored(place)?;
            }
        }
        Ok(fills)
    }

    /// Fills `words` from a partial frame.
    pub fn read(&mut self, frame: usize, words: &mut [u8]) -> Result<()> {
        let place = frame - self.first_frame;
        self.read_stored(place)?;
        let Decoder {
            decompressor,
            stored,
        } = &mut self.decoder;
        if decompressor.decompress_to_buffer(stored, words).ok() != Some(words.len()) {
            return Err(damaged_frame(self.files, self.name, place));
        }
        Ok(())
    }

    fn read_stored(&mut self, place: usize) -> Result<()> {
        let entry = self.index[place];
        let stored = &mut self.decoder.stored;
        stored.resize(entry.bytes as usize, 0);
        self.file.read_at(entry.offset.into(), stored)?;
        self.files.note_read(stored.len());
        if checksum(stored) != entry.checksum {
            return Err(damaged_frame(self.files, self.name, place));
        }
        Ok(())
    }
}
