//! A count's folder, and the names of the shards' files in it.

use crate::store::Directory;
use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The purpose of a layer's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// Spills and checkpoints.
    Count,
    /// The spills of a count that is made again, beside the checkpoint of the first.
    Recount,
    /// A checkpoint of version 1.
    Version1,
}

impl FileKind {
    const ALL: [FileKind; 3] = [FileKind::Count, FileKind::Recount, FileKind::Version1];

    fn extension(self) -> &'static str {
        match self {
            FileKind::Count => "packed",
            FileKind::Recount => "again",
            FileKind::Version1 => "bits",
        }
    }
}

/// A shard of a layer. It prints as the name of the shard's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ShardName {
    pub kind: FileKind,
    pub depth: usize,
    pub shard: usize,
}

impl ShardName {
    pub fn parse(name: &str) -> Option<ShardName> {
        let (numbers, extension) = name.strip_prefix("layer-")?.split_once('.')?;
        let (depth, shard) = numbers.split_once("-shard-")?;
        let mut kinds = FileKind::ALL.into_iter();
        Some(ShardName {
            kind: kinds.find(|kind| kind.extension() == extension)?,
            depth: depth.parse().ok()?,
            shard: shard.parse().ok()?,
        })
    }
}

impl fmt::Display for ShardName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ShardName { kind, depth, shard } = self;
        write!(f, "layer-{depth}-shard-{shard}.{}", kind.extension())
    }
}

/// A count's folder, with a tally of the bytes moved.
pub(crate) struct Files<'a> {
    pub directory: &'a dyn Directory,
    read: AtomicU64,
    written: AtomicU64,
}

impl<'a> Files<'a> {
    pub fn new(directory: &'a dyn Directory) -> Self {
        Files {
            directory,
            read: 0.into(),
            written: 0.into(),
        }
    }

    pub fn note_read(&self, bytes: usize) {
        self.read.fetch_add(bytes as u64, Relaxed);
    }

    pub fn note_written(&self, bytes: usize) {
        self.written.fetch_add(bytes as u64, Relaxed);
    }

    /// The bytes read, and the bytes written.
    pub fn moved(&self) -> (u64, u64) {
        (self.read.load(Relaxed), self.written.load(Relaxed))
    }
}
