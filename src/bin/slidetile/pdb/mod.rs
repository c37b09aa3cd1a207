//! `slidetile pdb`

mod build;
mod convert;
mod folder;
mod inspect;
mod remove;

pub use build::tile_group;

use crate::{
    console::Console,
    exit::{Exit, Result},
    flags::{FolderFlag, MachineFlags},
    values,
};
use build::BuildArgs;
use convert::{ConvertArgs, ExportArgs};
use remove::RemoveArgs;
use slidetile::results::Format;
use std::path::PathBuf;

/// Build, list, remove, check and export pattern databases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile pdb build
  slidetile pdb build --size 5x5 --partition auto --plan
  slidetile pdb list
  slidetile pdb remove --all")]
pub struct PdbArgs {
    #[command(subcommand)]
    command: PdbCommand,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    #[arg(global = true)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum PdbCommand {
    /// Build the tables of a partition
    ///
    /// An interrupted build resumes from its last checkpoint.
    Build(BuildArgs),
    /// List the tables, and the partitions that use each
    List(FolderFlag),
    /// Remove tables, to free the disk
    Remove(RemoveArgs),
    /// Check a table's checksums, and print its header and histogram
    Info {
        /// The table
        path: PathBuf,
    },
    /// Build a table again, and compare every bit
    ///
    /// It then checks a sample of states with plain moves.
    Verify {
        /// The table
        path: PathBuf,
        #[command(flatten)]
        machine: MachineFlags,
    },
    /// Compress a table with zstd into PATH.zst
    ///
    /// Solvers can use the compressed table as it is.
    Pack(ConvertArgs),
    /// Decompress a packed table
    Unpack(ConvertArgs),
    /// Write a table as a NumPy array
    ///
    /// The array has a byte for each placement of the tiles.
    Export(ExportArgs),
}

impl PdbArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let format = self.format;
        match self.command {
            PdbCommand::Build(args) => args.run(format, console)?,
            PdbCommand::List(flag) => inspect::list(&folder::required(&flag)?, format, console)?,
            PdbCommand::Remove(args) => args.run(console)?,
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
