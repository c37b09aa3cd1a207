//! Any file, packed or not, is a table or an error. The header's checksum is mended, to reach the checks behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, mut bytes) = (tempfile::NamedTempFile::new().unwrap(), bytes.to_vec());
    if bytes.len() >= 4096 && bytes.starts_with(b"SLIDEPDB") {
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..4088]);
        bytes[4088..4096].copy_from_slice(&checksum.to_le_bytes());
    }
    std::fs::write(file.path(), bytes).unwrap();
    slidetile::internal::inspect(file.path(), 1).ok();
});
