//! The module `slidetile._native`, a client of the library like any other. The Python files beside
//! it check and shape the arguments, and are all that users call.

mod arrays;
mod counts;
mod engine;
mod errors;
mod layers;
mod settings;
mod watch;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arrays::{read_board, read_size},
        counts::count,
        engine::Engine,
        layers::LayerStream,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
