//! `slidetile check`

use crate::{console::Console, exit::Exit, flags, input::Input, values};
use serde_json::json;
use slidetile::{
    Board, Error, Goal, Instance, Move, Notation, Reader, Result,
    internal::{Format, Table, printable, read_one, units},
};
use std::path::PathBuf;

/// Replay moves, and say whether they reach the goal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  slidetile check '1 2 3/4 0 5/7 8 6' RD\n  slidetile check --file results.csv"
)]
pub struct Args {
    /// The board, in any usual form
    #[arg(required_unless_present = "file", requires = "moves")]
    board: Option<String>,
    /// The moves: RD, "r d", "Right, Down" or R2D
    moves: Vec<String>,
    /// Replay every solution in the output of solve or batch; - is standard input
    #[arg(long, value_name = "RESULTS", conflicts_with = "board")]
    file: Option<PathBuf>,
    /// Whose way a move's letter names, where the results do not say
    #[arg(long, default_value = "blank", ignore_case = true, value_parser = values::notation())]
    notation: Notation,
    /// The form of the verdicts
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    boards: flags::Boards,
}

/// What came of one record. All but `Reaches` say why.
enum Verdict {
    Reaches(usize),
    Skipped(String),
    Wrong(String),
    Invalid(String),
}

fn replay((board, goal): &(Board, Board), moves: &[Move], notation: Notation) -> Verdict {
    let fault = match board.play(moves) {
        Ok(end) if end == *goal => return Verdict::Reaches(moves.len()),
        Ok(end) if end.size().cells() <= 100 => {
            format!("the moves miss the goal, and end at {end}")
        }
        Ok(_) => "the moves miss the goal".into(),
        Err(error) => error.to_string(),
    };
    let reversed: Vec<Move> = moves.iter().map(|way| way.opposite()).collect();
    let other = if notation == Notation::Blank {
        Notation::Tile
    } else {
        Notation::Blank
    };
    Verdict::Wrong(
        match (
            board.play(&reversed),
            board.play(moves).map(|end| Goal::of(&end)),
        ) {
            (Ok(end), _) if end == *goal => {
                format!("{fault}; --notation {} reaches it", other.name())
            }
            (_, Ok(named @ (Goal::Last | Goal::First | Goal::Spiral))) => {
                format!("{fault}; they reach --goal {named}")
            }
            _ => fault,
        },
    )
}

fn judge_result(instance: &Instance, notation: Notation) -> Result<Verdict> {
    let (status, solutions) = (instance.field("status"), instance.solutions(notation)?);
    let boards = match (status, &instance.boards) {
        (Some(status @ ("invalid" | "limit")), _) => {
            return Ok(Verdict::Skipped(format!(
                "no solution to replay ({status})"
            )));
        }
        (_, boards) => boards.as_ref().map_err(Error::clone)?,
    };
    if status == Some("unsolvable") {
        let wrong = boards
            .0
            .can_reach(&boards.1)
            .then(|| Verdict::Wrong("it is called unsolvable, but can reach the goal".into()));
        return Ok(wrong.unwrap_or_else(|| Verdict::Skipped("unsolvable, as it says".into())));
    }
    let claimed = instance
        .field("length")
        .and_then(|length| length.parse::<usize>().ok());
    let verdicts = solutions
        .iter()
        .map(|moves| match (replay(boards, moves, notation), claimed) {
            (Verdict::Reaches(length), Some(claimed)) if length != claimed => {
                Verdict::Wrong(format!("it has {length} moves, not {claimed}"))
            }
            (verdict, _) => verdict,
        });
    verdicts
        .min_by_key(|verdict| matches!(verdict, Verdict::Reaches(_)))
        .ok_or_else(|| Error::input("the record has no moves"))
}

struct Report<'a> {
    table: Table,
    console: &'a Console,
    /// Of each kind of verdict, in its order.
    counts: [u64; 4],
}

impl Report<'_> {
    fn add(&mut self, instance: &Instance, verdict: Verdict, label: &str) -> Result<()> {
        let (kind, length, reason) = match verdict {
            Verdict::Reaches(length) => (0, Some(length), None),
            Verdict::Skipped(reason) => (1, None, Some(reason)),
            Verdict::Wrong(reason) => (2, None, Some(reason)),
            Verdict::Invalid(reason) => (3, None, Some(reason)),
        };
        self.counts[kind] += 1;
        if self.table.format != Format::Text {
            let status = ["solved", "skipped", "wrong", "invalid"][kind];
            return self.console.print(&self.table.line(
                json!({ "id": instance.id, "status": status, "length": length, "error": reason }),
            ));
        }
        let text = reason.unwrap_or_else(|| {
            format!(
                "reaches the goal in {}",
                units::counted(length.unwrap_or(0) as u64, "move")
            )
        });
        self.console
            .print(&format!("{}: {}\n", printable(label), printable(&text)))
    }
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let table = Table {
        format: args.format,
        columns: vec!["id", "status", "length", "error"],
    };
    let header = if args.format == Format::Text {
        String::new()
    } else {
        table.header()
    };
    let mut report = Report {
        table,
        console,
        counts: [0; 4],
    };
    if let Some(path) = &args.file {
        let instances = Reader::new(Input::open(path, console)?, args.boards.options());
        console.print(&header)?;
        for instance in instances {
            let instance = instance?;
            let verdict = judge_result(&instance, args.notation).unwrap_or_else(|error| {
                Verdict::Invalid(format!("line {}: {error}", instance.line))
            });
            report.add(&instance, verdict, &instance.id)?;
        }
        let [right, skipped, wrong, invalid] = report.counts;
        if right + skipped + wrong + invalid == 0 {
            return Err(Error::input(format!("{} holds no results", path.display())));
        }
        console.notice(&format!(
            "{right} replayed to the goal, {wrong} wrong, {invalid} unreadable, {skipped} with no solution"
        ));
    } else {
        let instance = read_one(args.board.as_deref().unwrap_or(""), args.boards.options())?;
        let (boards, moves) = (
            instance.boards.clone()?,
            args.notation.read(&args.moves.join(" "))?,
        );
        let label = format!(
            "{}, goal {}, {} notation",
            boards.0.size(),
            Goal::of(&boards.1),
            args.notation.name()
        );
        console.print(&header)?;
        report.add(&instance, replay(&boards, &moves, args.notation), &label)?;
    }
    Ok(Exit::of_many(report.counts[2], report.counts[3], 0))
}
