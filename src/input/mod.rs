//! The reader: boards, goals and moves from text, by the rules of `docs/input.md`.
//!
//! A **record** is one board with whatever goes with it. Its values either have names, as in CSV
//! and JSON, or are **bare** numbers whose meaning follows from how they are laid out.
//!
//! Bytes become `lines`, and those become `records`. The `reader` hands them out as instances, with
//! a `remark` on whatever it has inferred or passed over, and a `remedy` if it can read none.

mod bare;
mod brackets;
mod cells;
mod characters;
mod columns;
mod csv_header;
mod fields;
mod gaps;
mod goals;
mod grid;
mod instance;
mod labels;
mod layout;
mod line_forms;
mod line_words;
mod lines;
mod margins;
mod move_style;
mod named;
mod names;
mod naming;
mod notation;
mod npy;
mod numbers;
mod opening;
mod options;
mod pairing;
mod parse;
mod reader;
mod record;
mod records;
mod remark;
mod remedy;
mod scanner;
mod shapes;
mod size_hint;
mod spread;
mod standalone;
#[cfg(test)]
mod tests;
mod tokens;
mod unpack;

pub(crate) use cells::guarded;
pub use columns::Columns;
pub use instance::{Claim, Instance};
pub(crate) use lines::decoded;
pub use move_style::MoveStyle;
pub use names::FieldChoice;
pub use notation::Notation;
pub use options::ReadOptions;
pub use reader::Reader;
pub use remark::Remark;
