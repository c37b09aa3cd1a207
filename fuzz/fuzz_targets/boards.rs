//! Any bytes are instances or errors under any options, and a board that was read reads back as
//! itself.
#![no_main]

use slidetile::{Board, Columns, FieldChoice, Goal, Notation, ReadOptions, Reader, Size};

const COLUMNS: [&str; 7] = [
    "board,goal",
    "size,board,goal",
    "id,board,length,...",
    "id,moves,length",
    "_,board,moves,...",
    "id,board",
    "board,size",
];
const FIELDS: [&str; 3] = ["board=q", "moves=q", "_=id"];
/// A few compressed bytes can hold a great many.
const MOST_INSTANCES: usize = 1000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The moduli have no common factor, so every mix of options comes up.
    let mut options = ReadOptions::default();
    options.size = Size::new(2, bytes.len() % 5).ok();
    let columns = COLUMNS.get(bytes.len() % 17);
    options.columns = columns.map(|columns| columns.parse().unwrap());
    let field = FIELDS.get(bytes.len() % 19);
    options
        .fields
        .extend(field.map(|field| field.parse::<FieldChoice>().unwrap()));

    let reader =
        || Reader::new(bytes, options.clone()).on_remark(|remark| drop(remark.to_string()));
    let instances: Vec<_> = reader().take(MOST_INSTANCES).collect();
    let is_plain_text = bytes.is_ascii() && bytes.first().is_some_and(u8::is_ascii_alphanumeric);
    assert!(
        instances.len() <= bytes.len() || !is_plain_text,
        "it reads on the spot"
    );
    for instance in instances.into_iter().flatten() {
        instance.claim(Notation::Blank).ok();
        if let Ok((board, _)) = instance.boards {
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }
    }
    reader().start_and_goal().ok();
    let text = String::from_utf8_lossy(bytes);
    text.parse::<Board>().ok();
    text.parse::<Goal>().ok();
    text.parse::<Columns>().ok();
    text.parse::<FieldChoice>().ok();
});
