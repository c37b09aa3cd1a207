//! Boards, moves, instance files and result rows, to and from text.

mod brackets;
mod fields;
mod grid;
mod instance;
mod layout;
mod line;
mod moves;
mod reader;
mod row;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use instance::{Instance, ReadOptions};
pub use layout::Columns;
pub use moves::Notation;
pub use reader::{Reader, check_goal, read_goal, read_one};
pub(crate) use row::Pass;
pub use row::{Row, RowStatus};
pub use table::{Format, Table, printable};
pub(crate) use text::decoded;
