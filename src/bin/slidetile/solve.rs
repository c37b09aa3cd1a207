//! `slidetile solve`

use crate::{console::Console, dialogue, exit::Exit, flags, input::Input};
use slidetile::{
    Algorithm, Board, Instance, Move, Notation, Outcome, Reader, Result, Solver,
    internal::{Draft, Format, Request, Row, RowStatus, player_page, printable, read_one, units},
};
use std::path::{Path, PathBuf};

/// Solve one board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile solve '1 2 3/4 0 5/7 8 6'
  slidetile solve '2831647 5' --goal spiral --algorithm bfs --steps
  slidetile scramble 10x10 | slidetile solve - --algorithm fast --html play.html")]
pub struct Args {
    /// The board, in any usual form, or - for standard input. Without it, asks for the start and the goal
    #[arg(conflicts_with = "file")]
    board: Vec<String>,
    /// Read the board from a file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Print every board on the way
    #[arg(long)]
    steps: bool,
    /// Write a page that plays the solution
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace that page if it exists
    #[arg(long, requires = "html")]
    force: bool,
    /// The form of the result
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    boards: flags::Boards,
    #[command(flatten)]
    search: flags::Search,
}

impl Args {
    /// The instance, and whether it came from the dialogue.
    fn instance(&self, console: &Console) -> Result<(Instance, bool)> {
        let (text, options) = (self.board.join(" "), self.boards.options());
        match self
            .file
            .as_deref()
            .or((text == "-").then_some(Path::new("-")))
        {
            Some(path) => {
                let input = Input::open(path, console)?;
                self.html
                    .iter()
                    .try_for_each(|page| input.check_apart(page))?;
                Ok((Reader::new(input, options).only()?, false))
            }
            None if self.board.is_empty() => {
                dialogue::ask(options, self.format == Format::Text, console)
            }
            None => Ok((read_one(&text, options)?, false)),
        }
    }
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let request = args.search.request();
    let solver = Solver::new(request.options.clone())?;
    let (instance, asked) = args.instance(console)?;
    let page = args
        .html
        .as_deref()
        .map(|path| {
            Draft::new(
                path,
                if args.force {
                    slidetile::Existing::Replace
                } else {
                    slidetile::Existing::Refuse
                },
            )
        })
        .transpose()?;
    let (row, table) = (request.blank_row(&instance, 1), Row::table(args.format));
    let print_row = |row: &Row| console.print(&(table.header() + &row.clone().line(&table)));
    let (board, goal) = match instance.boards {
        Err(error) if args.format != Format::Text => return print_row(&row).and(Err(error)),
        boards => boards?,
    };
    let outcome = solver.solve(&board, &goal, &console.control())?;
    let row = request.answered(row, &outcome);
    console.clear();
    match outcome.moves() {
        _ if args.format != Format::Text => print_row(&row)?,
        Some(moves) if args.steps || asked => print_steps(&board, moves, &request, &row, console)?,
        _ => console.print(&summary(&row, &outcome, request.notation))?,
    }
    if let Some((page, moves)) = page.zip(outcome.moves()) {
        let title = if row.id == "1" {
            format!("A {} board", board.size())
        } else {
            format!("Board {}", row.id)
        };
        let summary = format!(
            "{}. Goal {}; {}.",
            verdict(&row),
            goal_in_brief(&row),
            notation_in_words(request.notation)
        );
        page.publish_bytes(&player_page(
            &title,
            &summary,
            (&board, &goal),
            moves,
            request.notation,
        ))?;
    }
    if outcome.algorithm == Algorithm::Fast
        && request.options.algorithm == Algorithm::Auto
        && !outcome.optimal
    {
        console
            .notice("this answer is not proven optimal; --algorithm idastar proves an optimum, but may take very long");
    }
    if let Some(contradiction) = row.contradiction() {
        console.warn(&contradiction);
        return Ok(Exit::Contradiction);
    }
    Ok(match row.status {
        RowStatus::Unsolvable => Exit::Unsolvable,
        RowStatus::Limit => Exit::Limit,
        _ => Exit::Done,
    })
}

fn text(field: &Option<String>) -> &str {
    field.as_deref().unwrap_or("")
}

fn notation_in_words(notation: Notation) -> String {
    format!("moves name the way the {} goes", notation.name())
}

fn goal_in_brief(row: &Row) -> &str {
    Some(text(&row.goal_name))
        .filter(|goal| goal.len() <= 80)
        .unwrap_or("as given")
}

/// `31 moves, optimal`
fn verdict(row: &Row) -> String {
    let length = units::counted(row.length.unwrap_or(0) as u64, "move");
    match row.lower_bound.filter(|_| !row.optimal) {
        Some(bound) => format!(
            "{length}, not proven optimal (the lower bound is {})",
            units::grouped(bound as u64)
        ),
        None => format!("{length}, optimal"),
    }
}

/// `idastar with pdb (7-8)`
fn method(row: &Row) -> String {
    let mut method = text(&row.algorithm).to_string();
    method.extend(
        row.heuristic
            .iter()
            .map(|heuristic| format!(" with {heuristic}")),
    );
    method.extend(
        row.partition
            .iter()
            .map(|partition| format!(" ({})", printable(partition))),
    );
    method
}

/// Lines of `Name: value`, which `check --file` reads back.
fn summary(row: &Row, outcome: &Outcome, notation: Notation) -> String {
    let mut lines = vec![
        ("Board", text(&row.board).to_string()),
        ("Size", text(&row.size).into()),
        ("Goal", text(&row.goal_name).into()),
    ];
    match (row.status, &row.error) {
        (RowStatus::Unsolvable, Some(reason)) => {
            lines.push(("Status", format!("unsolvable, {reason}")))
        }
        (_, Some(reason)) => lines.push(("Status", format!("limit, {reason}"))),
        _ => lines.extend([
            ("Status", format!("solved, {}", verdict(row))),
            (
                "Notation",
                format!("{}, {}", notation.name(), notation_in_words(notation)),
            ),
            ("Moves", text(&row.moves).into()),
        ]),
    }
    if let Some(solutions) = &row.solutions {
        lines.extend([
            (
                "Count",
                units::counted(solutions.len() as u64, "optimal solution"),
            ),
            ("Solutions", solutions.join(" ")),
        ]);
    }
    if row.algorithm.is_some() {
        let (expanded, generated) = (
            units::counted(outcome.expanded, "node"),
            units::grouped(outcome.generated),
        );
        lines.push((
            "Search",
            format!(
                "{}, {expanded} expanded, {generated} generated, {:.3} s",
                method(row),
                outcome.time.as_secs_f64()
            ),
        ));
    }
    lines
        .into_iter()
        .map(|(name, value)| format!("{:10}{value}\n", format!("{name}: ")))
        .collect()
}

fn print_steps(
    start: &Board,
    moves: &[Move],
    request: &Request,
    row: &Row,
    console: &Console,
) -> Result<()> {
    let action = if request.notation == Notation::Tile {
        "Slide a tile"
    } else {
        "Swap the blank"
    };
    console.print(&format!("Solution:\nStart\n{start:#}\n{action}\n"))?;
    let mut board = start.clone();
    for &way in moves {
        console.check()?;
        board = board.play(&[way])?;
        console.print(&format!(
            "{}\n{board:#}\n",
            request.notation.translate(way).word()
        ))?;
    }
    row.solutions.iter().try_for_each(|all| {
        console.print(&format!("Every optimal solution: {}\n", all.join(" ")))
    })?;
    let (expanded, size) = (
        units::counted(row.expanded.unwrap_or(0), "node"),
        start.size(),
    );
    let setting = format!(
        "{size}, goal {}, {} notation",
        goal_in_brief(row),
        request.notation.name()
    );
    console.print(&format!(
        "{}: {}; {expanded} expanded ({setting})\nFinished!\n",
        method(row),
        verdict(row)
    ))
}
