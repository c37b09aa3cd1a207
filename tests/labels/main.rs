//! Labels, scrambles at a distance, and the judging of solutions, against plain searches.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod library;
mod plain;
