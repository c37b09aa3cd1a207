//! A file that a flag names, or standard output if its name is `-`.

use crate::{console::Console, exit::Result, values::STANDARD_STREAM};
use slidetile::{Error, Existing, results::Draft};
use std::{io::Write, path::Path};

pub enum OutputFile {
    Draft(Draft),
    StandardOutput(Box<Console>),
}

impl OutputFile {
    /// If it takes standard output, whatever else would be printed goes to standard error.
    pub fn new(path: &Path, existing: Existing, console: &Console) -> Result<OutputFile> {
        if path == STANDARD_STREAM {
            console.print_to_standard_error();
            return Ok(OutputFile::StandardOutput(Box::new(console.clone())));
        }
        Ok(OutputFile::Draft(Draft::new(path, existing)?))
    }

    pub fn append(&self, text: &str) -> slidetile::Result<()> {
        match self {
            OutputFile::Draft(draft) => draft.append(text.as_bytes()),
            OutputFile::StandardOutput(console) => {
                let written = console.as_ref().write_all(text.as_bytes());
                written.map_err(|error| Error::io("write", Path::new("the output"), error))
            }
        }
    }

    /// Writes the last of its `text`. Only then does a file get its name.
    pub fn finish(self, text: &str) -> Result<()> {
        match self {
            OutputFile::Draft(draft) => Ok(draft.publish_bytes(text)?),
            stream => Ok(stream.append(text)?),
        }
    }
}
