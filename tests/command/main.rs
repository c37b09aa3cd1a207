//! Tests that run the command. They are one program, which compiles faster than many.

mod basics;
mod common;
mod comparisons;
mod costs;
mod fast;
mod faults;
mod formats;
mod guide;
mod input_files;
mod labels;
mod long;
mod multi_tile;
mod optimal;
mod partial_goals;
#[expect(dead_code, reason = "the library's tests use the rest")]
#[path = "../library/plain.rs"]
mod plain;
mod published;
mod resume;
mod screens;
mod slurm;
mod tables;
