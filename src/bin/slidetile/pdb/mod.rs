//! `slidetile pdb`

mod build;
mod convert;
mod folder;
mod inspect;

pub use build::tile_group;

use crate::{
    console::Console,
    exit::{Exit, Result},
    flags::{FolderFlag, MachineFlags},
    values,
};
use build::BuildArgs;
use convert::{ConvertArgs, ExportArgs};
use slidetile::results::Format;
use std::path::PathBuf;

/// Build, list, check, pack and export pattern databases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile pdb build
  slidetile pdb build --size 5x5 --goal first --partition 5x5-large --plan
  slidetile pdb list")]
pub struct PdbArgs {
    #[command(subcommand)]
    command: PdbCommand,
    /// The form of the output
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    #[arg(global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum PdbCommand {
    /// Build the tables of a partition; an interrupted build goes on from its last checkpoint
    Build(BuildArgs),
    /// List the tables in the folder
    List(FolderFlag),
    /// Check a table's checksums, and print its header and histogram
    Info {
        /// The table
        path: PathBuf,
    },
    /// Rerun a table's search and compare every bit, then check a sample with plain moves
    Verify {
        /// The table
        path: PathBuf,
        #[command(flatten)]
        machine: MachineFlags,
    },
    /// Compress a table with zstd into PATH.zst; solvers use a packed table as it is
    Pack(ConvertArgs),
    /// Decompress a packed table
    Unpack(ConvertArgs),
    /// Write a table as a NumPy array, with a byte for each placement of its tiles
    Export(ExportArgs),
}

impl PdbArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let format = self.format;
        match self.command {
            PdbCommand::Build(args) => args.run(format, console)?,
            PdbCommand::List(flag) => inspect::list(&folder::required(&flag)?, format, console)?,
            PdbCommand::Info { path } => inspect::info(&path, format, console)?,
            PdbCommand::Verify { path, machine } => {
                inspect::verify(&path, machine.resources()?, format, console)?;
            }
            PdbCommand::Pack(args) => args.pack(console)?,
            PdbCommand::Unpack(args) => args.unpack(console)?,
            PdbCommand::Export(args) => args.run(console)?,
        }
        Ok(Exit::Done)
    }
}
