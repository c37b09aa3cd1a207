//! The module `slidetile._native`, a client of the library like any other. The Python files beside
//! it check and shape the arguments, and are all that users call.

mod arrays;
mod callback;
mod counts;
mod engine;
mod errors;
mod job;
mod labels;
mod moves;
mod problems;
mod reading;
mod settings;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        counts::{count, list_layers},
        engine::{Engine, OpenTables},
        job::Job,
        reading::Reading,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
