//! A count resumes from any manifest and any shard, or refuses them. The manifest's checksum is mended.
#![no_main]

use slidetile::{Control, DistanceOptions, Goal};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/v1/count");
    for file in sample.read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    if bytes.starts_with(b"slidetile") {
        let body = &bytes[..bytes.len().saturating_sub(17)];
        let checksum = format!("{:016x}\n", xxhash_rust::xxh3::xxh3_64(body));
        std::fs::write(
            folder.path().join("manifest"),
            [body, checksum.as_bytes()].concat(),
        )
        .unwrap();
    } else {
        std::fs::write(folder.path().join("layer-12-shard-0.bits"), bytes).unwrap();
    }
    let mut options = DistanceOptions::default();
    (options.dir, options.threads) = (Some(folder.path().into()), Some(1));
    slidetile::distances(
        &Goal::Last.board("2x4".parse().unwrap()).unwrap(),
        &options,
        &Control::new(),
    )
    .ok();
});
