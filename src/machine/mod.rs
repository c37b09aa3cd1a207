//! The machine: its threads, its memory and its instruction sets.

mod cores;
mod cpu;
mod lanes;
mod memory;
mod resources;
mod threads;

pub(crate) use cores::Cores;
#[cfg(target_arch = "x86_64")]
pub(crate) use cpu::Level;
pub(crate) use cpu::{Kernel, copy_past_cache, prefetch, prefetch_all, prefetch_one};
pub(crate) use lanes::{ByteTable, LaneSet, LaneWork, Lanes, MAX_LANES};
pub use resources::Resources;
pub(crate) use resources::available_threads;
pub(crate) use threads::{Pool, into_inner, lock, read, spawn, write};
