//! Any file is resumed as a batch's output, or is refused and left as it is.
#![no_main]

use slidetile::{
    Options, ReadOptions, Reader, Solver,
    batch::{Batch, LimitedRows},
    results::Format,
};

const BOARDS: &[u8] = include_bytes!("../../tests/fixtures/v1/boards.txt");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let solver = Solver::new(Options::default()).unwrap();
    let batch = Batch::new(&solver);
    for &format in Format::ALL {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        let boards = Reader::new(BOARDS, ReadOptions::default());
        let resumed = batch.resume(file.path(), format, boards, LimitedRows::Retry);
        if resumed.is_err() {
            assert_eq!(std::fs::read(file.path()).unwrap(), bytes);
        }
    }
});
