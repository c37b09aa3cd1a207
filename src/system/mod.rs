//! What differs between operating systems. No other module of the library asks which one it is on.
//!
//! `unix` and `windows` offer the same items. The hints in `huge` and `read_ahead` are followed by
//! Linux alone.

pub(crate) mod huge;
mod limits;
mod refusals;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use os::*;
pub(crate) use refusals::{
    SystemLock, rename_without_replacing, sync_file, sync_folder, try_set_permissions,
};
#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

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
