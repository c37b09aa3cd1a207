//! One map of memory, from which blocks of any length are allocated.
//!
//! A general allocator would hand freed memory back to the system and fault it in again, and could
//! not promise a limit. Here what is resident is never more than the map.
#![allow(unsafe_code)]

use super::map::anonymous;
use crate::{error::Result, machine::lock};
use memmap2::MmapRaw;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{Deref, DerefMut, Range},
    sync::Mutex,
};

/// Blocks start on cache lines, so that no two threads write to one.
const ALIGNMENT: usize = 64 / size_of::<u32>();

pub(crate) struct Arena {
    map: MmapRaw,
    /// Invariant: the holes and the blocks are disjoint, and lie within the map.
    holes: Mutex<Holes>,
}

/// The runs that are not allocated. No two touch.
#[derive(Default)]
struct Holes {
    length_by_start: BTreeMap<usize, usize>,
    /// Each hole's length and start.
    by_length: BTreeSet<(usize, usize)>,
}

impl Holes {
    fn insert(&mut self, hole: Range<usize>) {
        if !hole.is_empty() {
            self.length_by_start.insert(hole.start, hole.len());
            self.by_length.insert((hole.len(), hole.start));
        }
    }

    /// Removes the hole that starts at `start`, if there is one, and returns its end.
    fn remove(&mut self, start: usize) -> Option<usize> {
        let length = self.length_by_start.remove(&start)?;
        self.by_length.remove(&(length, start));
        Some(start + length)
    }

    /// Cuts a run from the smallest hole that has room, so that untouched memory is used last.
    fn take(&mut self, length: usize) -> Option<usize> {
        let &(_, start) = self.by_length.range((length, 0)..).next()?;
        let end = self.remove(start)?;
        self.insert(start + length..end);
        Some(start)
    }

    fn give_back(&mut self, mut run: Range<usize>) {
        if let Some(end) = self.remove(run.end) {
            run.end = end;
        }
        if let Some((&start, &length)) = self.length_by_start.range(..run.start).next_back()
            && start + length == run.start
        {
            self.remove(start);
            run.start = start;
        }
        self.insert(run);
    }
}

/// The room that a block of some length takes.
fn room_for(length: usize) -> usize {
    length.max(1).next_multiple_of(ALIGNMENT)
}

impl Arena {
    /// The arena's memory becomes resident only where it is written.
    pub fn new(bytes: usize) -> Result<Arena> {
        let mut holes = Holes::default();
        holes.insert(0..bytes / size_of::<u32>());
        Ok(Arena {
            map: anonymous(bytes)?.into(),
            holes: Mutex::new(holes),
        })
    }

    /// Allocates so many numbers, with whatever values they last had, if there is room.
    pub fn allocate(&self, length: usize) -> Option<ArenaBlock<'_>> {
        let start = lock(&self.holes).take(room_for(length))?;
        Some(ArenaBlock {
            arena: self,
            start,
            length,
        })
    }
}

/// Numbers that belong to their holder until it is dropped.
pub(crate) struct ArenaBlock<'a> {
    arena: &'a Arena,
    start: usize,
    length: usize,
}

impl ArenaBlock<'_> {
    #[inline(always)]
    fn first(&self) -> *mut u32 {
        let numbers = self.arena.map.as_mut_ptr().cast::<u32>();
        numbers.wrapping_add(self.start)
    }
}

impl Deref for ArenaBlock<'_> {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        // SAFETY: by the arena's invariant the run is in the map, and no other block has any of it.
        // A map is aligned to a page, and starts as zeros.
        unsafe { std::slice::from_raw_parts(self.first(), self.length) }
    }
}

impl DerefMut for ArenaBlock<'_> {
    fn deref_mut(&mut self) -> &mut [u32] {
        // SAFETY: as for `deref`, and the block itself is borrowed uniquely.
        unsafe { std::slice::from_raw_parts_mut(self.first(), self.length) }
    }
}

impl Drop for ArenaBlock<'_> {
    fn drop(&mut self) {
        let run = self.start..self.start + room_for(self.length);
        lock(&self.arena.holes).give_back(run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::mix;

    #[test]
    fn loans_never_overlap_and_all_their_room_comes_back() {
        const NUMBERS: usize = 4096;
        const LONGEST: u64 = 500;

        let arena = Arena::new(NUMBERS * size_of::<u32>()).unwrap();
        let mut blocks: Vec<(u32, ArenaBlock)> = Vec::new();
        let mut refusals = 0;
        for mark in 0..2000 {
            let noise = mix(mark.into());
            if let Some(mut block) = arena.allocate((noise % LONGEST) as usize) {
                block.fill(mark);
                blocks.push((mark, block));
            } else {
                refusals += 1;
                let (mark, block) = blocks.swap_remove(noise as usize % blocks.len());
                assert!(block.iter().all(|&number| number == mark));
            }
        }
        assert!(refusals > 500);
        drop(blocks);
        assert!(arena.allocate(NUMBERS + 1).is_none());
        assert!(arena.allocate(NUMBERS).is_some());
    }
}
