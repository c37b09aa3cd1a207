//! Any file, packed or not, is a table or an error. The header's checksum is mended, to reach the
//! checks behind it.
#![no_main]

use slidetile::{Resources, pdb::Table};

const HEADER_BYTES: usize = 4096;
/// It ends the header.
const CHECKSUM_AT: usize = HEADER_BYTES - size_of::<u64>();

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    if bytes.len() >= HEADER_BYTES && bytes.starts_with(b"SLIDEPDB") {
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..CHECKSUM_AT]);
        bytes[CHECKSUM_AT..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let one_thread = Resources::new(Some(1), None).unwrap();
    Table::open(file.path(), one_thread).ok();
});
