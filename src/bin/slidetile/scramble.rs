//! `slidetile scramble`

use crate::{
    console::Console,
    exit::{Exit, Failure, Result},
    flags::TableFlags,
    values,
};
use serde::Serialize;
use slidetile::{
    Board, Control, Event, Goal, GoalSet, Move, MoveStyle, Resources, Scrambler, Size, Solver,
    results::{Format, Sheet},
    units,
};
use std::{
    hash::{BuildHasher, RandomState},
    ops::RangeInclusive,
};

/// Output is gathered until it is this long.
const BUFFER_BYTES: usize = 1 << 16;
/// The boards whose moves are searched for at once.
const BOARDS_AT_ONCE: usize = 1024;

/// An empty line would be read as no board at all.
const NO_MOVES: &str = "[]";

const COLUMNS: [&str; 4] = ["id", "board", "goal", "size"];
const MOVE_COLUMNS: [&str; 2] = ["moves", "notation"];

/// Make solvable boards
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  slidetile scramble 4x4 --count 100 --seed 1
  slidetile scramble 8 --walk 36..40 --goal first
  slidetile scramble 4x4 --distance 40 --count 10
  slidetile scramble 4x4 --as-moves --notation tile")]
pub struct ScrambleArgs {
    /// ROWSxCOLUMNS, or one number for a square
    size: Size,
    /// The number of boards
    ///
    /// A larger count extends the same list.
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The random seed [default: a new one]
    ///
    /// A seed gives the same boards on every platform and in every release. A new seed is reported.
    #[arg(long)]
    seed: Option<u64>,
    /// Make each board by this many random moves
    ///
    /// The walk starts at the goal, and never undoes its last move. Without this flag, all solvable
    /// boards are equally likely.
    #[arg(long, value_name = "MOVES|MIN..MAX", value_parser = values::walk)]
    walk: Option<RangeInclusive<usize>>,
    /// Draw boards whose optimal length is this
    ///
    /// They are drawn uniformly where that is possible, and otherwise with a warning.
    #[arg(long, value_name = "MOVES", conflicts_with = "walk")]
    distance: Option<usize>,
    /// Give each board as moves from the goal
    ///
    /// They are the moves of its walk, or else a solution backwards.
    #[arg(long)]
    #[arg(hide_short_help = true)]
    as_moves: bool,
    /// How those moves are written: the blank's direction, the tile's direction, or the tile's
    /// number
    #[arg(long, default_value = "blank", requires = "as_moves")]
    #[arg(ignore_case = true, value_parser = values::notation())]
    #[arg(hide_short_help = true)]
    notation: MoveStyle,
    /// last, first, spiral, or a board
    #[arg(long, default_value = "last")]
    goal: String,
    /// Output format
    #[arg(long, ignore_case = true, default_value = "text", value_parser = values::format())]
    format: Format,
    #[command(flatten)]
    tables: TableFlags,
}

#[derive(Serialize)]
struct ScrambleRecord {
    id: String,
    board: String,
    goal: String,
    size: String,
    moves: Option<String>,
    notation: &'static str,
}

impl ScrambleArgs {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let goal = Goal::parse(&self.goal, Some(self.size))?.set(self.size)?;
        let seed = self.seed.unwrap_or_else(|| new_seed(console));
        let mut scrambler = Scrambler::new(goal.example(), seed);
        let mut list = ScrambleList::new(&self, &goal, console);
        match (self.distance, &self.walk) {
            (Some(distance), _) => self.draw_at(distance, seed, &mut list)?,
            (None, Some(lengths)) => {
                if self.as_moves {
                    let memory = Resources::new(None, self.tables.options().memory)?.memory();
                    self.notation
                        .check_fits(self.size, *lengths.end(), memory)?;
                }
                for _ in 0..self.count {
                    self.walk(&mut scrambler, lengths.clone(), &mut list)?;
                }
            }
            (None, None) => {
                let boards = (0..self.count).map(|_| scrambler.uniform());
                list.add_all(boards, &Solver::new(self.tables.options())?)?;
            }
        }
        list.print()?;
        Ok(Exit::Done)
    }

    fn walk(
        &self,
        scrambler: &mut Scrambler,
        lengths: RangeInclusive<usize>,
        list: &mut ScrambleList,
    ) -> Result<()> {
        let console = list.console;
        if !self.as_moves {
            return list.add(&console.interruptible(|| scrambler.walk(lengths))?, None);
        }
        let moves = console.interruptible(|| scrambler.walk_moves(lengths))?;
        list.add(&list.goal.example().play(&moves)?, Some(&moves))
    }

    fn draw_at(&self, distance: usize, seed: u64, list: &mut ScrambleList) -> Result<()> {
        let mut options = self.tables.options();
        options.optimal = true;
        let solver = Solver::new(options)?;
        let count = self.count as usize;
        let console = list.console.clone();
        let show = move |event: &Event| match *event {
            Event::Draw { boards, walked, .. } => console.status(|| {
                let drawn = format!(
                    "{} of {} drawn",
                    units::grouped(boards as u64),
                    units::counted(count as u64, "board")
                );
                match walked {
                    Some(walked) => {
                        format!("{drawn}, not uniformly; a walk is at {walked} of {distance}")
                    }
                    None => drawn,
                }
            }),
            _ => console.show(event),
        };
        let control = list.control.clone().on_event(show);
        let sample = solver.boards_at(list.goal, distance, seed, count, &control)?;
        if !sample.uniform {
            list.console.warn(&format!(
                "warning: these boards are at distance {distance}, but not uniform among those: \
                 there are too many to list, and too few to find among random boards"
            ));
        }
        list.add_all(sample.boards.into_iter(), &solver)
    }
}

/// The output, a board at a time.
struct ScrambleList<'a> {
    goal: &'a GoalSet,
    /// The notation of the moves, if moves are wanted.
    style: Option<MoveStyle>,
    sheet: Sheet,
    /// The text that is yet to be printed.
    text: String,
    boards: u64,
    console: &'a Console,
    control: Control,
}

impl<'a> ScrambleList<'a> {
    fn new(args: &ScrambleArgs, goal: &'a GoalSet, console: &'a Console) -> Self {
        let further = MOVE_COLUMNS.into_iter().filter(|_| args.as_moves);
        let sheet = Sheet::new(args.format, COLUMNS.into_iter().chain(further));
        ScrambleList {
            goal,
            style: args.as_moves.then_some(args.notation),
            text: match args.format {
                Format::Text => goal_line(goal),
                _ => sheet.header(),
            },
            sheet,
            boards: 0,
            console,
            control: console.control(),
        }
    }

    /// If their moves are wanted, `solver` finds them.
    fn add_all(&mut self, mut boards: impl Iterator<Item = Board>, solver: &Solver) -> Result<()> {
        if self.style.is_none() {
            return boards.try_for_each(|board| self.add(&board, None));
        }
        loop {
            let some: Vec<Board> = boards.by_ref().take(BOARDS_AT_ONCE).collect();
            if some.is_empty() {
                return Ok(());
            }
            let outcomes = solver.solve_all(&some, self.goal.example(), &self.control)?;
            for (board, outcome) in some.iter().zip(outcomes) {
                let unsolved = || Failure::Limit(outcome.reason.clone().unwrap_or_default());
                let solution = outcome.moves().filter(|_| outcome.limit.is_none());
                let mut moves = solution.ok_or_else(unsolved)?.to_vec();
                Move::retrace(&mut moves);
                self.add(board, Some(&moves))?;
            }
        }
    }

    /// `moves` lead from the goal to `board`.
    fn add(&mut self, board: &Board, moves: Option<&[Move]>) -> Result<()> {
        self.boards += 1;
        let style = self.style.unwrap_or_default();
        let moves = moves
            .map(|moves| style.write(self.goal.example(), moves))
            .transpose()?;
        let line = match (self.sheet.format(), moves) {
            (Format::Text, Some(moves)) if moves.is_empty() => format!("{NO_MOVES}\n"),
            (Format::Text, Some(moves)) => moves + "\n",
            (Format::Text, None) => format!("{board}\n"),
            (_, moves) => self.sheet.line(&ScrambleRecord {
                id: self.boards.to_string(),
                board: board.to_string(),
                goal: self.goal.to_string(),
                size: board.size().to_string(),
                moves,
                notation: style.name(),
            }),
        };
        self.text += &line;
        self.console.check()?;
        if self.text.len() >= BUFFER_BYTES {
            self.print()?;
        }
        Ok(())
    }

    fn print(&mut self) -> Result<()> {
        self.console.print(&self.text)?;
        self.text.clear();
        Ok(())
    }
}

/// The line that a list of boards starts with. The default goal needs none.
pub fn goal_line(goal: &GoalSet) -> String {
    match Goal::of(goal) {
        Goal::Last => String::new(),
        other => format!("# goal: {other}\n"),
    }
}

/// Draws a seed that is short enough to type, and reports it.
pub fn new_seed(console: &Console) -> u64 {
    let seed = RandomState::new().hash_one(()) as u32;
    console.warn(&format!("seed {seed}; --seed {seed} repeats these boards"));
    seed.into()
}
