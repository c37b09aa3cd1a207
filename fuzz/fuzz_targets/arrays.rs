//! Any header and values of a NumPy array are instances or errors. The preamble is made right, to
//! reach the checks behind it.
#![no_main]

use slidetile::{ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = bytes.split_inclusive(|&byte| byte == b'\n').next();
    let length = header.map_or(0, <[u8]>::len) as u16;
    let file = [b"\x93NUMPY\x01\x00", &length.to_le_bytes()[..], bytes].concat();
    Reader::new(&file[..], ReadOptions::default()).for_each(drop);
});
