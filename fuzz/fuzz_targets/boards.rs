//! Any bytes are instances or errors, and a board that was read reads back as itself.
#![no_main]

use slidetile::{Board, Goal, Notation, ReadOptions, Reader, Size};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.size = Size::new(2, bytes.len() % 5).ok();
    for instance in Reader::new(bytes, options).flatten() {
        instance.claim(Notation::Blank).ok();
        if let Ok((board, _)) = instance.boards {
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }
    }
    let text = String::from_utf8_lossy(bytes);
    text.parse::<Board>().ok();
    text.parse::<Goal>().ok();
});
