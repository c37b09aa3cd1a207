//! A count resumes from any manifest and any shard, or refuses them. The manifest's checksum is
//! mended, to reach the checks behind it.
#![no_main]

use slidetile::{Control, DistanceOptions, Goal};
use std::{fs, path::Path};

/// Sixteen hexadecimal digits and a line end.
const CHECKSUM_BYTES: usize = 17;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let (sample, shard) = match bytes.len() % 2 {
        0 => ("v1/count", "layer-12-shard-0.bits"),
        _ => ("v2/count", "layer-20-shard-0.packed"),
    };
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures");
    let sample = fixtures.join(sample);
    for file in sample.read_dir().unwrap().flatten() {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    if bytes.starts_with(b"slidetile") {
        let body = &bytes[..bytes.len().saturating_sub(CHECKSUM_BYTES)];
        let checksum = format!("{:016x}\n", xxhash_rust::xxh3::xxh3_64(body));
        let manifest = [body, checksum.as_bytes()].concat();
        fs::write(folder.join("manifest"), manifest).unwrap();
    } else {
        fs::write(folder.join(shard), bytes).unwrap();
    }
    let mut options = DistanceOptions::default();
    options.dir = Some(folder.into());
    options.threads = Some(1);
    let goal = Goal::Last.board("2x4".parse().unwrap()).unwrap();
    slidetile::distances(&goal, &options, &Control::new()).ok();
});
