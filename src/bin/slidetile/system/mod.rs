//! What differs between operating systems. No other module of the command asks which one it is on.
//!
//! `unix` and `windows` offer the same items.

mod stream;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod unix_signals;
#[cfg(windows)]
mod windows;

pub use stream::Stream;
#[cfg(windows)]
pub use windows::*;
#[cfg(unix)]
pub use {unix::*, unix_signals::*};
