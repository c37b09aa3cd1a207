//! Reads zstd as its own tools write it.

use std::io::{self, BufReader, Read};
use zstd::zstd_safe::{MAGIC_SKIPPABLE_MASK, MAGIC_SKIPPABLE_START, MAGICNUMBER};

/// The window of `zstd --long=31`, which is the format's largest. A decoder refuses any over 2^27
/// unless told otherwise. It takes no more memory than the contents do.
const MAX_WINDOW_LOG: u32 = 31;

/// Whether some first bytes are those of a zstd stream. One from `pzstd` starts with a frame that
/// is to be skipped.
pub(crate) fn is_zstd(start: &[u8]) -> bool {
    let Some(&magic) = start.first_chunk() else {
        return false;
    };
    let magic = u32::from_le_bytes(magic);
    magic == MAGICNUMBER || magic & MAGIC_SKIPPABLE_MASK == MAGIC_SKIPPABLE_START
}

pub(crate) fn zstd_decoder<R: Read>(source: R) -> io::Result<zstd::Decoder<'static, BufReader<R>>> {
    let mut decoder = zstd::Decoder::new(source)?;
    decoder.window_log_max(MAX_WINDOW_LOG)?;
    Ok(decoder)
}
