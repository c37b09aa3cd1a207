//! The reader: every form of `docs/input.md`, files as people save them, and random layouts.

#[path = "../common/mod.rs"]
mod common;
mod files;
mod forms;
mod random;
