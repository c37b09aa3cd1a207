//! The `slidetile` command. It is the only code that prints, prompts or exits.

mod advice;
mod batch;
mod check;
mod compare;
mod console;
mod dialogue;
mod distances;
mod evaluate;
mod exit;
mod flags;
mod input;
mod job;
mod manual;
mod pdb;
mod scramble;
mod solve;
mod values;

use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use exit::Exit;
use job::Job;
use slidetile::Result;
use std::process::ExitCode;

const AFTER_HELP: &str = "\
Examples:
  slidetile solve '8 6 7/2 5 4/3 0 1'
  slidetile scramble 4x4 --count 100 --seed 1 | slidetile batch -
  slidetile distances 3x4 --plot 3x4.svg

Exit codes:
  0 done; 1 a file, table or system fault; 2 bad usage or input; 3 the board cannot reach the goal;
  4 a limit; 5 an answer contradicts what was expected; 130 and 143 stopped by SIGINT and SIGTERM.

Environment:
  SLIDETILE_CACHE   the folder for tables
  SLIDETILE_KERNEL  portable, avx2 or avx512, in place of the fastest that the processor has
  NO_COLOR          turns colour off";

/// Solves sliding-tile puzzles, builds their pattern databases and counts their states
#[derive(Parser)]
#[command(name = "slidetile", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print no progress, notices or summaries; errors still show
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Batch(batch::Args),
    Evaluate(evaluate::Args),
    Scramble(scramble::Args),
    Check(check::Args),
    Pdb(pdb::Args),
    Distances(distances::Args),
    Compare(compare::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn run(command: Command, job: &Job, console: &Console) -> Result<Exit> {
    match command {
        Command::Batch(args) => batch::run(args, job, console),
        Command::Distances(args) => distances::run(args, job, console),
        // The other commands are one process's work.
        _ if !job.leads() => Ok(Exit::Done),
        Command::Solve(args) => solve::run(args, console),
        Command::Evaluate(args) => evaluate::run(args, console),
        Command::Scramble(args) => scramble::run(args, console),
        Command::Check(args) => check::run(args, console),
        Command::Pdb(args) => pdb::run(args, console),
        Command::Compare(args) => compare::run(args, console),
        Command::Completions(args) => manual::completions(args, Cli::command(), console),
        Command::Man(args) => manual::man(args, Cli::command(), console),
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.quiet);
    let code = match Job::join(
        matches!(cli.command, Command::Batch(_) | Command::Distances(_)),
        &console,
    ) {
        Err(error) => console.fail(&error),
        Ok(job) => match run(cli.command, &job, &console) {
            Ok(exit) => exit as u8,
            Err(error) => job.abandon(console.fail(&error)),
        },
    };
    console.clear();
    ExitCode::from(code)
}
