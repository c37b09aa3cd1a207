//! The checksum of every stored format: XXH3, with 64 bits.

use super::volume::Blob;
use crate::error::Result;
use std::hash::Hasher;
use twox_hash::XxHash3_64;

/// A file is read in pieces of this size.
const PIECE_BYTES: usize = 4 << 20;

pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

pub(crate) fn checksum_of_file(file: &dyn Blob) -> Result<u64> {
    let size = file.size()?;
    let mut hasher = XxHash3_64::new();
    let mut buffer = vec![0; PIECE_BYTES];
    for offset in (0..size).step_by(PIECE_BYTES) {
        let length = (size - offset).min(PIECE_BYTES as u64);
        let piece = &mut buffer[..length as usize];
        file.read_at(offset, piece)?;
        hasher.write(piece);
    }
    Ok(hasher.finish())
}
