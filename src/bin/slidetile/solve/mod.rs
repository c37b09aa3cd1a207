//! `slidetile solve`

mod answer;
mod dialogue;

use crate::{
    advice::{proof_advice, unchecked_length},
    console::Console,
    exit::{Exit, Result},
    flags::{BoardFlags, FieldsFlag, SearchFlags},
    launch::Launch,
    output_file::OutputFile,
    plan::{Planner, is_unsolvable},
    player::Playback,
    source::Source,
    values::{self, STANDARD_STREAM},
};
use answer::Answer;
use dialogue::{Dialogue, GivenBoard};
use slidetile::{
    Algorithm, Instance, Limit, Reader, Solver, Status,
    batch::Batch,
    results::{Format, Row, RowStatus, Sheet},
};
use std::path::{Path, PathBuf};

/// The one board is the first of its input.
const POSITION: u64 = 1;

/// Solve one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile solve '1 2 3/4 0 5/7 8 6'
  slidetile solve '2831647 5' --goal spiral --algorithm bfs --steps
  slidetile scramble 10x10 | slidetile solve - --html play.html
  slidetile scramble 5x5 | slidetile solve - --optimal")]
pub struct SolveArgs {
    /// The board, or - for standard input
    ///
    /// Any usual way of writing a board will do. Without a board, the command asks for the start
    /// and the goal.
    #[arg(conflicts_with = "file")]
    board: Vec<String>,
    /// Read the board from a file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Print every board on the way
    #[arg(long)]
    steps: bool,
    /// Write a page that plays the solution
    #[arg(long, value_name = "FILE", value_parser = values::non_array_file())]
    html: Option<PathBuf>,
    /// Replace the page if it exists
    #[arg(long, requires = "html")]
    #[arg(hide_short_help = true)]
    force: bool,
    /// Save the search in this folder every few seconds, and resume from it
    #[arg(long, value_name = "DIR", value_parser = values::folder())]
    #[arg(hide_short_help = true)]
    dir: Option<PathBuf>,
    /// Forecast the nodes and time of each bound, without searching
    #[arg(long, conflicts_with_all = ["dir", "html", "steps", "fields"])]
    #[arg(hide_short_help = true)]
    plan: bool,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    fields: FieldsFlag,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl SolveArgs {
    pub fn run(mut self, launch: &Launch, console: &Console) -> Result<Exit> {
        self.search.provide(&self.fields);
        if self.plan || self.dir.is_some() {
            self.search.prefer_idastar();
        }
        if !launch.leads() {
            return self.help(launch, console);
        }
        let solver = self.search.solver(console)?;
        if self.plan {
            return self.print_plan(&solver, console);
        }
        let options = solver.options();
        let style = self.search.style(self.boards.notation);
        let sheet = self.sheet(&solver)?;
        let given = self.read_board(console)?;
        let instance = given.instance();
        let existing = values::existing(self.force);
        let page = self
            .html
            .as_deref()
            .map(|path| OutputFile::new(path, existing, console));
        let page = page.transpose()?;

        let boards @ (board, goal) = match &instance.boards {
            Ok(boards) => boards,
            Err(error) => {
                // A script gets a row even so.
                if let Some(sheet) = &sheet {
                    print_row(
                        &style.blank_row(options, instance, POSITION),
                        sheet,
                        console,
                    )?;
                }
                return Err(error.clone().into());
            }
        };
        if let Some(notice) = unchecked_length(instance, options) {
            console.notice(&notice);
        }
        let outcome = launch.solve(&solver, boards, self.dir.as_deref(), &console.control())?;
        console.clear();
        let answer = Answer {
            board,
            goal,
            outcome: &outcome,
            row: style.row(options, instance, POSITION, &outcome),
            notation: self.boards.notation,
        };

        let wants_steps = self.steps || matches!(given, GivenBoard::InDialogue(_));
        match (&sheet, outcome.moves()) {
            (Some(sheet), _) => print_row(&answer.row, sheet, console)?,
            (None, Some(moves)) if wants_steps && outcome.limit != Some(Limit::Cancelled) => {
                answer.print_steps(moves, console)?
            }
            _ => console.print(&answer.summary())?,
        }
        if let (Some(page), Some(moves)) = (page, outcome.moves()) {
            let playback = Playback {
                id: &instance.id,
                board,
                goal,
                moves,
                metric: options.metric,
                style: answer.notation,
                verdict: &answer.length_in_words(),
                wasted: &[],
                better_moves: None,
            };
            page.finish(&playback.page()?)?;
        }
        let fell_back =
            options.algorithm == Algorithm::Auto && outcome.algorithm == Algorithm::Fast;
        if fell_back && outcome.status == Status::Solved && !outcome.optimal {
            let remedy = proof_advice(options);
            console.notice(&format!("this answer is not proven optimal; {remedy}"));
        }
        if outcome.limit == Some(Limit::Cancelled) {
            console.check()?;
        }
        Ok(exit_for(&answer.row, console))
    }

    /// The part of a rank that does not lead.
    fn help(&self, launch: &Launch, console: &Console) -> Result<Exit> {
        if !self.plan && launch.ranks() > 1 {
            console.silence();
            let solver = self.search.solver(console)?;
            launch.follow(&Batch::new(&solver), &console.control())?;
        }
        Ok(Exit::Done)
    }

    fn print_plan(&self, solver: &Solver, console: &Console) -> Result<Exit> {
        let given = self.read_board(console)?;
        match Planner::new(solver, self.format, console).print(given.instance())? {
            None => Ok(Exit::Done),
            Some(fault) if is_unsolvable(&fault) => Ok(Exit::Unsolvable),
            Some(fault) => Err(fault.into()),
        }
    }

    fn read_board(&self, console: &Console) -> Result<GivenBoard> {
        let text = self.board.join(" ");
        let instance = match &self.file {
            Some(path) => self.read(path, console)?,
            None if text == STANDARD_STREAM => self.read(Path::new(&text), console)?,
            None if self.board.is_empty() => {
                return Dialogue::open(self.boards.options(), self.format, console)?.ask();
            }
            None => {
                let reader = Reader::typed(&text, self.boards.options());
                console.remarking(reader).start_and_goal()?
            }
        };
        Ok(GivenBoard::Directly(instance))
    }

    fn read(&self, path: &Path, console: &Console) -> Result<Instance> {
        let source = Source::open(path, console)?;
        if let Some(page) = &self.html {
            source.check_apart(page)?;
        }
        let reader = Reader::new(source, self.boards.options());
        Ok(console.remarking(reader).start_and_goal()?)
    }

    /// The sheet of the answer, unless that is to be in words.
    fn sheet(&self, solver: &Solver) -> Result<Option<Sheet>> {
        let batch = Batch::new(solver).style(self.search.style(self.boards.notation));
        let whole = || (self.format != Format::Text).then(|| batch.sheet(self.format));
        Ok(self.fields.of_rows(self.format)?.or_else(whole))
    }
}

fn print_row(row: &Row, sheet: &Sheet, console: &Console) -> Result<()> {
    console.print(&(sheet.header() + &row.line(sheet)))
}

fn exit_for(row: &Row, console: &Console) -> Exit {
    if let Some(contradiction) = row.contradiction() {
        console.warn(&contradiction);
        return Exit::Contradiction;
    }
    match row.status {
        RowStatus::Unsolvable => Exit::Unsolvable,
        RowStatus::Limit => Exit::Limit,
        _ => Exit::Done,
    }
}
