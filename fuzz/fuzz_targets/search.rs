//! A search goes on from any manifest, or refuses it. The manifest's checksum is mended, to reach
//! the checks behind it.
#![no_main]

use slidetile::{Board, Control, Goal, Options, Partition, Solver};
use std::{fs, sync::LazyLock};

/// Sixteen hexadecimal digits and a line end.
const CHECKSUM_BYTES: usize = 17;
/// That of `tests/fixtures/v1/search`.
const BOARD: &str = "12 11 8 5/15 10 6 9/7 14 0 1/4 2 3 13";

static SOLVER: LazyLock<Solver> = LazyLock::new(|| {
    let mut options = Options::default();
    options.partition = Some(Partition::named("5-5-5").unwrap());
    options.node_limit = Some(10_000);
    options.threads = Some(1);
    Solver::new(options).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let body = &bytes[..bytes.len().saturating_sub(CHECKSUM_BYTES)];
    let checksum = format!("{:016x}\n", xxhash_rust::xxh3::xxh3_64(body));
    let manifest = [body, checksum.as_bytes()].concat();
    fs::write(folder.join("manifest"), manifest).unwrap();
    let board: Board = BOARD.parse().unwrap();
    let goal = Goal::Last.board(board.size()).unwrap();
    let control = Control::new();
    SOLVER.solve_resumably(&board, &goal, folder, &control).ok();
});
