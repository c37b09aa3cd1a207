//! Huge pages, and how a mapped file is moved onto them while it is being read.
//!
//! Whether the system's cache has a file in huge pages depends on how the file got there. Linux can
//! be asked to move it onto huge pages, which serves every process and lasts. Where it cannot, a
//! private copy takes the file's place at the same addresses.
#![allow(unsafe_code)]

use std::ops::Range;

pub(crate) const HUGE_PAGE: usize = 2 << 20;
/// The bytes that are moved at once, which takes about 10 ms.
pub(crate) const PIECE: usize = 8 * HUGE_PAGE;

/// Whether a process may have its own copy of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Copying {
    Allowed,
    Forbidden,
}

/// Asks that fresh memory be on huge pages.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn advise_memory(map: &memmap2::MmapMut) {
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
}

/// Asks that a file be read into huge pages.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn advise_file(map: &memmap2::Mmap) {
    #[cfg(target_os = "linux")]
    map.advise(memmap2::Advice::HugePage).ok();
}

/// The piece of that `number` among those which cover the whole huge pages of `bytes`.
pub(crate) fn piece(bytes: &[u8], number: usize) -> Option<Range<usize>> {
    let first = bytes.as_ptr().align_offset(HUGE_PAGE);
    let last = first + bytes.len().checked_sub(first)? / HUGE_PAGE * HUGE_PAGE;
    let start = first + number * PIECE;
    (start < last).then(|| start..last.min(start + PIECE))
}

/// Puts a [`piece`] of a mapped file on huge pages, if there is a way.
#[cfg(target_os = "linux")]
pub(crate) fn enlarge(map: &memmap2::Mmap, piece: Range<usize>, copying: Copying) {
    if linux::collapse(&map[piece.clone()]).is_err() && copying == Copying::Allowed {
        linux::replace_by_copy(map, piece).ok();
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn enlarge(_: &memmap2::Mmap, _: Range<usize>, _: Copying) {}

#[cfg(target_os = "linux")]
mod linux {
    use super::HUGE_PAGE;
    use memmap2::{Advice, Mmap, MmapMut};
    use std::{fs, io, ops::Range};

    /// Linux has it from 6.1, and grants it for an ordinary file from 6.8. The C libraries do not
    /// all name it.
    const MADV_COLLAPSE: libc::c_int = 25;
    /// Lists the policies for anonymous memory, with the one in force in brackets.
    const POLICIES: &str = "/sys/kernel/mm/transparent_hugepage/enabled";

    pub fn collapse(bytes: &[u8]) -> io::Result<()> {
        let address = bytes.as_ptr().cast_mut().cast();
        // SAFETY: this advice changes no contents, and the range is mapped.
        match unsafe { libc::madvise(address, bytes.len(), MADV_COLLAPSE) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn replace_by_copy(map: &Mmap, piece: Range<usize>) -> io::Result<()> {
        if fs::read_to_string(POLICIES)?.contains("[never]") {
            return Err(io::ErrorKind::Unsupported.into());
        }
        swap_in_copy(map, piece)
    }

    pub(super) fn swap_in_copy(map: &Mmap, piece: Range<usize>) -> io::Result<()> {
        let original = &map[piece];
        let length = original.len();
        // Older kernels do not align a map to huge pages.
        let mut room = MmapMut::map_anon(length + HUGE_PAGE)?;
        room.advise(Advice::HugePage).ok();
        let start = room.as_ptr().align_offset(HUGE_PAGE);
        room[start..start + length].copy_from_slice(original);
        let room = room.make_read_only()?;

        let copy = room[start..].as_ptr().cast_mut().cast();
        let place = original.as_ptr().cast_mut().cast::<libc::c_void>();
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        // SAFETY: both ranges lie within maps that outlive the call. Readers of `map` wait while
        // the kernel swaps its pages for read-only ones with the same bytes, and `map` unmaps those
        // in the end. Nothing refers to the copy at its old address.
        if unsafe { libc::mremap(copy, length, length, flags, place) } == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // Another thread may be given the hole that is left, so only the margins are unmapped.
        std::mem::forget(room);
        let first = copy.wrapping_byte_sub(start);
        let beyond = copy.wrapping_byte_add(length);
        // SAFETY: the margins are what is left of `room`, which is never used or dropped.
        unsafe {
            libc::munmap(first, start);
            libc::munmap(beyond, HUGE_PAGE - start);
        }
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use std::{io::Write, os::unix::fs::FileExt};

    const LENGTH: usize = PIECE + 3 * HUGE_PAGE + 5;

    #[test]
    fn a_copy_takes_the_place_of_the_file_under_a_reader() {
        let bytes: Vec<u8> = (0..LENGTH).map(|index| (index % 251) as u8).collect();
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&bytes).unwrap();
        // SAFETY: the file is this test's own, and is not cut short.
        let map = unsafe { memmap2::Mmap::map(&file) }.unwrap();
        let pieces: Vec<_> = (0..).map_while(|number| piece(&map, number)).collect();
        assert_eq!(pieces.len(), 2);
        assert!(LENGTH - pieces[1].end < HUGE_PAGE);

        std::thread::scope(|scope| {
            scope.spawn(|| assert!((0..20).all(|_| map[..] == bytes)));
            for piece in &pieces {
                linux::swap_in_copy(&map, piece.clone()).unwrap();
            }
        });
        file.write_all_at(b"other", pieces[1].start as u64).unwrap();
        assert!(map[..] == bytes);
    }
}
