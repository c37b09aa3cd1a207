//! A shard of a version 1 checkpoint, whose frames are compressed without being packed.

use super::indexed_file::{FrameExtent, IndexedFile};
use bytemuck::{Pod, Zeroable};

pub(super) type OldShard<'a> = IndexedFile<'a, OldEntry>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct OldEntry {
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
