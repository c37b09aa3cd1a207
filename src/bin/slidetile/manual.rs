//! `slidetile completions` and `slidetile man`, both made from the definitions that parse the flags.

use crate::{console::Console, exit::Exit};
use slidetile::{Result, internal::IoContext};
use std::path::{Path, PathBuf};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  slidetile completions bash > ~/.local/share/bash-completion/completions/slidetile"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  slidetile man | man -l -\n  slidetile man --out ~/.local/share/man/man1"
)]
pub struct Man {
    /// Write a page for every command into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(
    args: Completions,
    mut command: clap::Command,
    console: &Console,
) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "slidetile", &mut script);
    console
        .print(&String::from_utf8_lossy(&script))
        .map(|()| Exit::Done)
}

pub fn man(args: Man, command: clap::Command, mut console: &Console) -> Result<Exit> {
    match args.out {
        Some(folder) => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .doing("write in", &folder),
        None => clap_mangen::Man::new(command)
            .render(&mut console)
            .doing("write", Path::new("the output")),
    }
    .map(|()| Exit::Done)
}
