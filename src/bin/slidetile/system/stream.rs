//! The places that output goes to as it is made.

use std::{fs::File, sync::Arc};

/// A file, a pipe or a terminal that is open for writing.
#[derive(Clone)]
pub enum Stream {
    StandardOutput,
    StandardError,
    Opened(Arc<File>),
}
