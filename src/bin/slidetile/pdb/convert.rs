//! `slidetile pdb pack`, `slidetile pdb unpack` and `slidetile pdb export`

use super::folder::shown;
use crate::{
    console::Console,
    exit::{Failure, Result},
    flags::MachineFlags,
    values,
};
use slidetile::{Resources, pdb};
use std::path::PathBuf;

const PACKED_ENDING: &str = "zst";

#[derive(clap::Args)]
pub struct ConvertArgs {
    /// The table, which is kept
    path: PathBuf,
    /// Where to write
    #[arg(short, long, value_name = "PATH", value_parser = values::table_file())]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
}

impl ConvertArgs {
    pub fn pack(self, console: &Console) -> Result<()> {
        let path = &self.path;
        let beside = || path.with_added_extension(PACKED_ENDING);
        let output = self.output.unwrap_or_else(beside);
        let existing = values::existing(self.force);
        let resources = Resources::default();
        pdb::pack(path, &output, existing, resources, &console.control())?;
        console.print(&format!("{}\n", shown(&output)))
    }

    pub fn unpack(self, console: &Console) -> Result<()> {
        let path = &self.path;
        let has_ending = path.extension().is_some_and(|end| end == PACKED_ENDING);
        let output = match self.output {
            Some(output) => output,
            None if has_ending => path.with_extension(""),
            None => {
                let path = path.display();
                let fault = format!("{path} does not end in .{PACKED_ENDING}: give --output");
                return Err(Failure::usage(fault));
            }
        };
        let existing = values::existing(self.force);
        pdb::unpack(path, &output, existing, &console.control())?;
        console.print(&format!("{}\n", shown(&output)))
    }
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The table
    path: PathBuf,
    /// Where to write
    #[arg(value_name = "FILE.npy")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

impl ExportArgs {
    pub fn run(self, console: &Console) -> Result<()> {
        let output = &self.output;
        if !values::has_ending(output, "npy") {
            let fault = format!(
                "{} would hold one NumPy array: end its name in .npy",
                output.display()
            );
            return Err(Failure::usage(fault));
        }
        let existing = values::existing(self.force);
        let resources = self.machine.resources()?;
        pdb::export(&self.path, output, existing, resources, &console.control())?;
        console.print(&format!("{}\n", shown(output)))
    }
}
