//! Mapped memory, on huge pages where the system has them.
#![allow(unsafe_code)]

use crate::error::{Detail, Result};
use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};
use std::{fs::File, io};

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory that becomes resident only where it is written.
pub(crate) struct BitArray {
    map: MmapMut,
    bytes: usize,
}

impl BitArray {
    pub fn zeroed(bytes: usize) -> Result<BitArray> {
        // A map cannot be empty, and Linux aligns one to huge pages if it is a multiple of them.
        let mapped = match bytes {
            ..HUGE_PAGE => bytes.max(1),
            _ => bytes.next_multiple_of(HUGE_PAGE),
        };
        let map = MmapMut::map_anon(mapped).map_err(|error| Detail::MemoryRefused {
            needed: bytes as u64,
            message: error.to_string(),
        })?;
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(BitArray { map, bytes })
    }

    #[inline(always)]
    pub fn words<W: Pod>(&self) -> &[W] {
        bytemuck::cast_slice(&self.map[..self.bytes])
    }

    #[inline(always)]
    pub fn words_mut<W: Pod>(&mut self) -> &mut [W] {
        bytemuck::cast_slice_mut(&mut self.map[..self.bytes])
    }

    /// Something that takes the array's contents a piece at a time, in order.
    pub fn filler(&mut self) -> impl FnMut(&[u8]) -> Result<()> {
        let mut filled = 0;
        move |piece| {
            self.words_mut()[filled..][..piece.len()].copy_from_slice(piece);
            filled += piece.len();
            Ok(())
        }
    }
}

/// A published file, mapped read-only.
pub(crate) struct MappedFile(Mmap);

impl MappedFile {
    pub fn new(file: &File) -> io::Result<MappedFile> {
        // SAFETY: a published file is replaced by renaming and never written in place, so the
        // mapped bytes stay as they are. None is trusted as an index or a length without a check.
        let map = unsafe { Mmap::map(file)? };
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(MappedFile(map))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
