//! `slidetile completions` and `slidetile man`, both made from the definitions of the flags.

use crate::{
    console::Console,
    exit::{Exit, Result, cannot},
};
use std::path::PathBuf;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  slidetile completions bash > ~/.local/share/bash-completion/completions/slidetile")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut command: clap::Command, console: &Console) -> Result<Exit> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "slidetile", &mut script);
        console.print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile man | man -l -
  slidetile man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write a page for every command into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self, command: clap::Command, mut console: &Console) -> Result<Exit> {
        if let Some(folder) = &self.out {
            let unwritable = cannot("write in", folder);
            std::fs::create_dir_all(folder).map_err(&unwritable)?;
            clap_mangen::generate_to(command, folder).map_err(&unwritable)?;
        } else {
            let page = clap_mangen::Man::new(command);
            page.render(&mut console)
                .map_err(cannot("write", "the output"))?;
        }
        Ok(Exit::Done)
    }
}
