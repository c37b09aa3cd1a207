//! Tests of the library through its public interface. They are one program, which compiles faster
//! than many.

mod costs;
mod documented_formats;
mod golden_tables;
mod input_forms;
mod input_random;
mod interface;
mod labels;
mod memory;
mod partial_goals;
mod plain;
mod sharing;
mod solver;
