//! The reader of boards and goals, by the rules of `docs/input.md`.
//!
//! A **record** is one board with its id, goal and known length. Reading has four stages:
//!
//! 1. `decode` and `lines` turn bytes into lines of text.
//! 2. `tokens` cuts a line into numbers, blank marks and words, with a border between each two.
//! 3. `groups` and `lists` find the lines that belong together, by their shape alone.
//! 4. `layouts` says what a group means, and `tiles` makes a board of its tokens.
//!
//! `csv`, `npy` and JSON know where their records end, so they go straight to stage 4. `records`
//! drives the stages, and gives each board its `heading` and its goal.

mod columns;
mod context;
mod csv;
mod decode;
mod fields;
mod groups;
mod heading;
mod instance;
mod layouts;
mod lines;
mod lists;
mod names;
mod npy;
mod reader;
mod records;
mod remark;
mod remedy;
mod tiles;
mod tokens;

pub use columns::Columns;
pub use context::ReadOptions;
pub(crate) use decode::Bytes;
pub use instance::Instance;
pub use names::FieldChoice;
pub(crate) use names::FieldName;
pub use reader::Reader;
pub use remark::{Remark, Topic};
