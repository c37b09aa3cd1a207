//! Mapped memory, on huge pages where the system has them.
#![allow(unsafe_code)]

use crate::{
    control::units,
    error::{Error, Result},
};
use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};
use std::{fs::File, io};

const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory that becomes resident only where it is written.
pub(crate) struct BitArray {
    map: MmapMut,
    len: usize,
}

impl BitArray {
    pub fn zeroed(bytes: usize) -> Result<BitArray> {
        // Linux aligns a map to huge pages if its length is a multiple of them.
        let mapped = if bytes < HUGE_PAGE {
            bytes.max(1)
        } else {
            bytes.next_multiple_of(HUGE_PAGE)
        };
        let map = MmapMut::map_anon(mapped).map_err(|error| {
            Error::limit(format!(
                "cannot get {} of memory: {error}",
                units::bytes(bytes as u64)
            ))
        })?;
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(BitArray { map, len: bytes })
    }

    #[inline(always)]
    pub fn words<W: Pod>(&self) -> &[W] {
        bytemuck::cast_slice(&self.map[..self.len])
    }

    #[inline(always)]
    pub fn words_mut<W: Pod>(&mut self) -> &mut [W] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len])
    }
}

/// A published file, mapped read-only.
pub(crate) struct MappedFile(Mmap);

impl MappedFile {
    pub fn new(file: &File) -> io::Result<MappedFile> {
        // SAFETY: a published file is replaced by renaming and never written in place, so the mapped bytes stay as
        // they are. No content of theirs is trusted as an index or a length without a check.
        let map = unsafe { Mmap::map(file)? };
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(MappedFile(map))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}
