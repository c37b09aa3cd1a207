//! Any file is resumed as a batch's output, or is refused and left as it is.
#![no_main]

use slidetile::{
    Notation, Options, ReadOptions, Reader,
    internal::{Format, Journal, Request, Shard},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let request = Request {
        options: Options::default(),
        notation: Notation::Blank,
        compact: false,
    };
    for format in [Format::Text, Format::Json, Format::Csv] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        let boards = Reader::new(
            &include_bytes!("../../tests/fixtures/v1/boards.txt")[..],
            ReadOptions::default(),
        );
        if Journal::resume(file.path(), format, (&request, Shard::ALL), boards, true).is_err() {
            assert_eq!(std::fs::read(file.path()).unwrap(), bytes);
        }
    }
});
