//! Memory maps, files that survive crashes, locks and checkpoints. No other module maps memory.

mod arena;
mod cadence;
mod checksum;
mod compressed;
mod identity;
mod lock;
mod manifest;
mod map;
mod publish;
#[cfg(test)]
pub(crate) mod simulated;
mod syncer;
mod tenure;
mod volume;

pub(crate) use crate::system::huge::Copying;
pub(crate) use arena::{Arena, Loan};
pub(crate) use cadence::Cadence;
pub(crate) use checksum::{checksum, checksum_of_file};
pub(crate) use compressed::{is_zstd, zstd_decoder};
pub(crate) use identity::is_named;
pub(crate) use lock::Lock;
pub(crate) use manifest::{MANIFEST, MANIFEST_DRAFT, ManifestKind, commit, load};
pub(crate) use map::{BitArray, MappedFile};
pub use publish::{Draft, Existing};
pub(crate) use publish::{folder_of, free_space};
pub(crate) use syncer::Syncer;
pub(crate) use volume::{Blob, Folder, Volume};
