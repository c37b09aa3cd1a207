//! The reader: boards, goals and moves from text, in the forms that `docs/input.md` lists.
//!
//! A **record** is one board with whatever goes with it. Its values either have names, as in CSV
//! and JSON, or are **bare** numbers whose meaning follows from how they are laid out.

mod bare;
mod brackets;
mod cells;
mod columns;
mod csv_header;
mod fields;
mod goals;
mod grid;
mod instance;
mod layout;
mod lines;
mod named;
mod notation;
mod numbers;
mod parse;
mod reader;
mod record;
mod size_hint;
mod standalone;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use cells::guarded;
pub use columns::Columns;
pub use instance::{Claim, Instance};
pub(crate) use lines::decoded;
pub use notation::Notation;
pub use reader::{ReadOptions, Reader};
