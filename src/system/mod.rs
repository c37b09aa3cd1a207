//! What differs between operating systems. No other module of the library asks which one it is on.
//!
//! `unix` and `windows` offer the same items. The hints in `huge` and `read_ahead` are heeded by
//! Linux alone.

pub(crate) mod huge;
mod limits;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

use std::{fs::File, ops::Range};

/// Hints that some `bytes` of a file will soon be read.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn read_ahead(file: &File, bytes: Range<u64>) {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Advice, fadvise};
        let length = std::num::NonZero::new(bytes.end - bytes.start);
        fadvise(file, bytes.start, length, Advice::WillNeed).ok();
    }
}
