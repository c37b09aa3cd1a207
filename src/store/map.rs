//! Mapped memory, on huge pages where the system has them.
#![allow(unsafe_code)]

use crate::{
    error::{Error, ErrorKind, Result},
    system::{
        FileState,
        huge::{self, Copying, HUGE_PAGE},
    },
    units,
};
use bytemuck::Pod;
use memmap2::{Mmap, MmapMut, MmapRaw};
use std::{
    alloc::{Layout, handle_alloc_error},
    fs::File,
    io,
    ops::Deref,
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

/// At least so many zeros, which belong to no file.
pub(super) fn anonymous(bytes: usize) -> Result<MmapMut> {
    // A map cannot be empty, and Linux aligns one to huge pages if it is a multiple of them.
    let mapped = match bytes {
        ..HUGE_PAGE => bytes.max(1),
        _ => bytes.next_multiple_of(HUGE_PAGE),
    };
    let map = MmapMut::map_anon(mapped).map_err(|error| {
        let fault = format!(
            "cannot get {} of memory: {error}",
            units::bytes(bytes as u64)
        );
        Error::new(ErrorKind::Limit, fault)
    })?;
    huge::advise_memory(&map);
    Ok(map)
}

/// Zeroed memory that becomes resident only where it is written.
pub(crate) struct BitArray {
    map: MmapMut,
    bytes: usize,
}

impl BitArray {
    pub fn zeroed(bytes: usize) -> Result<BitArray> {
        let map = anonymous(bytes)?;
        Ok(BitArray { map, bytes })
    }

    /// An array with the same bytes as a few `words`. Like any small allocation, it aborts if
    /// refused.
    pub fn copy_of<W: Pod>(words: &[W]) -> BitArray {
        let refused = |_| handle_alloc_error(Layout::for_value(words));
        let mut array = BitArray::zeroed(size_of_val(words)).unwrap_or_else(refused);
        array.words_mut().copy_from_slice(words);
        array
    }

    #[inline(always)]
    pub fn words<W: Pod>(&self) -> &[W] {
        bytemuck::cast_slice(&self.map[..self.bytes])
    }

    #[inline(always)]
    pub fn words_mut<W: Pod>(&mut self) -> &mut [W] {
        bytemuck::cast_slice_mut(&mut self.map[..self.bytes])
    }

    /// The words, for several threads to write.
    pub fn shared_words(&mut self) -> &[AtomicU64] {
        let words: &mut [u64] = self.words_mut();
        // SAFETY: an `AtomicU64` has the size and the bit patterns of a `u64`, and a map starts on
        // a page, which aligns it. The exclusive borrow keeps every other access out meanwhile.
        unsafe { std::slice::from_raw_parts(words.as_mut_ptr().cast(), words.len()) }
    }

    /// A function that takes the array's contents a piece at a time, in order.
    pub fn filler(&mut self) -> impl FnMut(&[u8]) -> Result<()> {
        let mut filled = 0;
        move |piece| {
            self.words_mut()[filled..][..piece.len()].copy_from_slice(piece);
            filled += piece.len();
            Ok(())
        }
    }
}

/// Zeroed words that several threads may write.
pub(crate) struct SharedWords {
    map: MmapRaw,
    count: usize,
}

impl SharedWords {
    pub fn zeroed(count: usize) -> Result<SharedWords> {
        let map = anonymous(count * size_of::<u64>())?.into();
        Ok(SharedWords { map, count })
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the map is writable, starts on a page, and has room for so many words. Any bits
        // are a valid `AtomicU64`, and nothing else reaches the map while `self` owns it.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.count) }
    }
}

/// A published file, mapped read-only.
pub(crate) struct MappedFile {
    map: Mmap,
    file: File,
    /// The file's state from before it was mapped.
    first: FileState,
    /// The pieces that have been put on huge pages.
    enlarged: AtomicUsize,
}

impl MappedFile {
    pub fn new(file: File) -> io::Result<MappedFile> {
        let first = FileState::of(&file.metadata()?);
        // SAFETY: this crate replaces a published file by renaming, and never writes it in place.
        // Another program can. So no mapped byte is trusted as an index or a length without a
        // check, and nothing is concluded from them without asking `has_changed` afterwards.
        let map = unsafe { Mmap::map(&file)? };
        huge::advise_file(&map);
        Ok(MappedFile {
            map,
            file,
            first,
            enlarged: AtomicUsize::new(0),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Puts another piece on huge pages, and says whether there was one left.
    pub fn enlarge_pages(&self, copying: Copying) -> bool {
        let Some(piece) = huge::piece(&self.map, self.enlarged.fetch_add(1, Relaxed)) else {
            return false;
        };
        huge::enlarge(&self.map, piece, copying);
        true
    }

    /// Whether the file may have been written to.
    pub fn has_changed(&self) -> bool {
        let now = self.file.metadata();
        now.map_or(true, |now| {
            FileState::of(&now).shows_write_since(&self.first)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{huge::PIECE, *};
    use crate::system::FileExt;
    use std::io::Write;

    #[test]
    fn a_file_that_may_not_be_copied_stays_shared() {
        let bytes = vec![1; PIECE + 3 * HUGE_PAGE];
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&bytes).unwrap();
        let mapped = MappedFile::new(file.try_clone().unwrap()).unwrap();
        let steps = (0..).take_while(|_| mapped.enlarge_pages(Copying::Forbidden));
        assert_eq!(steps.count(), 2);
        assert!(mapped.bytes() == bytes && !mapped.has_changed());

        file.write_all_at(b"other", PIECE as u64).unwrap();
        assert!(mapped.bytes()[PIECE..].starts_with(b"other"));
    }
}
