//! Whether a name still belongs to an open file.

use same_file::Handle;
use std::{fs::File, io, path::Path};

/// It is an error if nothing is at `path`.
pub(crate) fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    // Comparing opens what is there, and opening a FIFO that has taken a file's name would wait.
    if path.metadata()?.is_file() != file.metadata()?.is_file() {
        return Ok(false);
    }
    Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?)
}
