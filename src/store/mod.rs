//! Memory maps, files that survive crashes, locks and checkpoints. No other module maps memory.

mod checkpoint;
mod lock;
mod map;
mod publish;
#[cfg(test)]
pub(crate) mod simulated;
mod volume;

pub(crate) use checkpoint::{Cadence, MANIFEST, MANIFEST_DRAFT, commit, load};
pub(crate) use lock::Lock;
pub(crate) use map::{BitArray, MappedFile};
pub use publish::Draft;
pub(crate) use publish::{folder_of, free_space};
pub(crate) use volume::{Blob, Folder, Volume};

/// The checksum of every stored format: XXH3, 64 bits.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}
