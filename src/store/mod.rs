//! Memory maps, files that survive crashes, locks and checkpoints. No other module maps memory.

mod arena;
mod checkpoint_timer;
mod compressed;
mod directory;
mod lease;
mod lock;
mod manifest;
mod map;
mod publish;
#[cfg(test)]
pub(crate) mod simulated;
mod syncer;

pub(crate) use crate::system::huge::Copying;
pub(crate) use arena::{Arena, ArenaBlock};
pub(crate) use checkpoint_timer::CheckpointTimer;
pub(crate) use compressed::{is_zstd, zstd_decoder};
pub(crate) use directory::{Directory, Folder, StoredFile};
pub(crate) use lock::{Lock, is_named};
pub(crate) use manifest::{
    MANIFEST, MANIFEST_DRAFT, ManifestKind, checksum, checksum_of_file, commit, load,
};
pub(crate) use map::{BitArray, MappedFile, SharedWords};
pub use publish::{Draft, Existing};
pub(crate) use publish::{folder_of, free_space};
pub(crate) use syncer::Syncer;
