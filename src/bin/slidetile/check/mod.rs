//! `slidetile check`

mod verdict;

use crate::{
    console::Console,
    exit::{Exit, Mishaps},
    failure::{Failure, Result},
    flags::BoardFlags,
    source::Source,
    values,
};
use serde::Serialize;
use slidetile::{
    Goal, Reader,
    results::{Format, Sheet, printable},
    units,
};
use std::path::{Path, PathBuf};
use verdict::{ReadIn, Verdict, judge, replay};

/// Replay moves, and say whether they reach the goal
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile check '1 2 3/4 0 5/7 8 6' RD
  slidetile check --file results.csv")]
pub struct CheckArgs {
    /// The board, in any usual form
    #[arg(required_unless_present = "file", requires = "moves")]
    board: Option<String>,
    /// The moves: RD, "r d", "Right, Down" or R2D
    moves: Vec<String>,
    /// Replay every solution in the output of solve or batch; - is standard input
    #[arg(long, value_name = "RESULTS", conflicts_with = "board")]
    file: Option<PathBuf>,
    /// The form of the verdicts
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    boards: BoardFlags,
}

impl CheckArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let verdicts = match &self.file {
            Some(path) => self.check_file(path, console)?,
            None => self.check_moves(console)?,
        };
        let mishaps = Mishaps {
            contradicted: verdicts.wrong,
            invalid: verdicts.invalid,
            ..Mishaps::default()
        };
        Ok(mishaps.exit())
    }

    fn check_file<'a>(&self, path: &Path, console: &'a Console) -> Result<VerdictList<'a>> {
        let instances = Reader::new(Source::open(path, console)?, self.boards.options());
        let mut verdicts = VerdictList::begin(self.format, console)?;
        for instance in console.remarking(instances) {
            let instance = instance?;
            let verdict = judge(&instance, self.boards.notation);
            verdicts.add(&instance.id, &instance.id, &verdict)?;
        }
        let VerdictList {
            right,
            skipped,
            wrong,
            invalid,
            ..
        } = verdicts;
        if right + skipped + wrong + invalid == 0 {
            let fault = format!("{} holds no results", path.display());
            return Err(Failure::usage(fault));
        }
        console.notice(&format!(
            "{right} replayed to the goal, {wrong} wrong, {invalid} unreadable, {skipped} with no \
             solution"
        ));
        Ok(verdicts)
    }

    fn check_moves<'a>(&self, console: &'a Console) -> Result<VerdictList<'a>> {
        let text = self.board.as_deref().unwrap_or_default();
        let reader = Reader::typed(text, self.boards.options());
        let instance = console.remarking(reader).start_and_goal()?;
        let (board, goal) = instance.boards?;
        let notation = self.boards.notation;
        let moves = notation.read(&self.moves.join(" "))?;
        let size = board.size();
        let label = format!("{size}, goal {}, {notation} notation", Goal::of(&goal));

        let mut verdicts = VerdictList::begin(self.format, console)?;
        let verdict = replay(&board, &goal, &moves, ReadIn::ByFlag(notation));
        verdicts.add(&instance.id, &label, &verdict)?;
        Ok(verdicts)
    }
}

#[derive(Serialize)]
struct VerdictRecord<'a> {
    id: &'a str,
    status: &'static str,
    length: Option<usize>,
    error: Option<&'a str>,
}

/// Prints verdicts, and counts those of each kind.
struct VerdictList<'a> {
    sheet: Sheet,
    console: &'a Console,
    right: u64,
    skipped: u64,
    wrong: u64,
    invalid: u64,
}

impl<'a> VerdictList<'a> {
    fn begin(format: Format, console: &'a Console) -> Result<Self> {
        let sheet = Sheet::new(format, ["id", "status", "length", "error"]);
        if format != Format::Text {
            console.print(&sheet.header())?;
        }
        Ok(VerdictList {
            sheet,
            console,
            right: 0,
            skipped: 0,
            wrong: 0,
            invalid: 0,
        })
    }

    /// Text shows `label` in place of `id`.
    fn add(&mut self, id: &str, label: &str, verdict: &Verdict) -> Result<()> {
        let (status, count) = match verdict {
            Verdict::Reaches { .. } => ("solved", &mut self.right),
            Verdict::Skipped(_) => ("skipped", &mut self.skipped),
            Verdict::Wrong(_) => ("wrong", &mut self.wrong),
            Verdict::Invalid(_) => ("invalid", &mut self.invalid),
        };
        *count += 1;
        let mut record = VerdictRecord {
            id,
            status,
            length: None,
            error: None,
        };
        let words = match verdict {
            Verdict::Reaches { length } => {
                record.length = Some(*length);
                let moves = units::counted(*length as u64, "move");
                format!("reaches the goal in {moves}")
            }
            Verdict::Skipped(reason) | Verdict::Wrong(reason) | Verdict::Invalid(reason) => {
                record.error = Some(reason);
                reason.clone()
            }
        };
        self.console.print(&match self.sheet.format() {
            Format::Text => format!("{}: {}\n", printable(label), printable(&words)),
            _ => self.sheet.line(&record),
        })
    }
}
