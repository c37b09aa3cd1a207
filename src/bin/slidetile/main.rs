//! The `slidetile` command. It is a client of the library like any other, and the only code that
//! prints, prompts, exits or names a flag.

mod advice;
mod aligned;
mod batch;
mod canvas;
mod check;
mod compare;
mod console;
mod distances;
mod evaluate;
mod exit;
mod flags;
mod interruptible;
mod launch;
mod manual;
mod output_file;
mod pdb;
mod plan;
mod player;
mod quantities;
mod scramble;
mod signals;
mod solve;
mod source;
mod system;
mod values;

use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use exit::{Exit, Result};
use launch::{Launch, Unjoined};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  slidetile solve '8 6 7/2 5 4/3 0 1'
  slidetile scramble 4x4 --count 100 --seed 1 | slidetile batch -
  slidetile distances 3x4 --plot 3x4.svg";

const CODES_AND_VARIABLES: &str = "\
Exit codes:
  0  done
  1  a fault in a file, a table or the system
  2  bad usage or input
  3  the board cannot reach the goal
  4  a limit was reached
  5  an answer contradicts the expected one
  129, 130, 143  stopped by SIGHUP, SIGINT or SIGTERM

Environment:
  SLIDETILE_CACHE   the folder for tables
  SLIDETILE_KERNEL  portable, avx2 or avx512 [default: the fastest]
  NO_COLOR          turns colour off";

/// Solve sliding-tile puzzles, build pattern databases and count state spaces
#[derive(Parser)]
#[command(name = "slidetile", version, max_term_width = 110)]
#[command(after_help = EXAMPLES, after_long_help = format!("{EXAMPLES}\n\n{CODES_AND_VARIABLES}"))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only results and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::SolveArgs),
    Batch(batch::BatchArgs),
    Evaluate(evaluate::EvaluateArgs),
    Scramble(scramble::ScrambleArgs),
    Check(check::CheckArgs),
    Pdb(pdb::PdbArgs),
    Distances(distances::DistancesArgs),
    Compare(compare::CompareArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    /// Joins the other ranks, if there are any and they can share the work.
    fn launch(&self, console: &Console) -> Result<Launch> {
        match self {
            Command::Batch(args) if args.is_sharded() => Launch::together(console, Unjoined::GoOn),
            Command::Batch(_) | Command::Distances(_) => Launch::together(console, Unjoined::Stop),
            Command::Solve(_) => Launch::together(console, Unjoined::LeaveToFirst),
            _ => Ok(Launch::apart(console)),
        }
    }

    fn run(self, launch: &Launch, console: &Console) -> Result<Exit> {
        match self {
            Command::Solve(args) => args.run(launch, console),
            Command::Batch(args) => args.run(launch, console),
            Command::Distances(args) => args.run(launch, console),
            // The other commands are one process's work.
            _ if !launch.leads() => Ok(Exit::Done),
            Command::Evaluate(args) => args.run(console),
            Command::Scramble(args) => args.run(console),
            Command::Check(args) => args.run(console),
            Command::Pdb(args) => args.run(console),
            Command::Compare(args) => args.run(console),
            Command::Completions(args) => args.run(Cli::command(), console),
            Command::Man(args) => args.run(Cli::command(), console),
        }
    }
}

fn main() -> ExitCode {
    system::explain_crashes();
    let cli = Cli::parse_from(values::arguments());
    let console = Console::new(cli.quiet);
    let exit = match cli.command.launch(&console) {
        Err(failure) => console.fail(&failure),
        Ok(launch) => cli
            .command
            .run(&launch, &console)
            .unwrap_or_else(|failure| {
                let exit = console.fail(&failure);
                launch.abort_job(exit);
                exit
            }),
    };
    console.clear();
    if let Exit::Signal(number) = exit {
        console.signals().pass_on(number);
    }
    ExitCode::from(exit.code())
}
