//! `solve` with no board: asks for the start and the goal.

use crate::{
    console::Console,
    exit::{Failure, Result, cannot},
    source::Source,
};
use slidetile::{Instance, ReadOptions, Reader, results::Format};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

/// The most that is read as answers.
const MAX_BYTES: u64 = 64 << 20;
/// The prompt names the 15-puzzle, unless a size is given.
const USUAL_TILES: usize = 15;
/// A 2x2 on one line looks just like the first row of a 4x4.
const AMBIGUOUS_CELLS: usize = 4;
const GOAL_PROMPT: &str = "Enter ending state by rows (0 for blank): ";

/// An instance, and how it was given.
pub enum GivenBoard {
    /// As one board.
    Directly(Instance),
    /// As the answers to both questions.
    InDialogue(Instance),
}

impl GivenBoard {
    pub fn instance(&self) -> &Instance {
        match self {
            GivenBoard::Directly(instance) | GivenBoard::InDialogue(instance) => instance,
        }
    }
}

pub struct Dialogue<'a> {
    input: BufReader<io::Take<Source>>,
    is_on_terminal: bool,
    options: ReadOptions,
    /// The format of the result, which a prompt must not spoil.
    format: Format,
    console: &'a Console,
}

impl<'a> Dialogue<'a> {
    pub fn open(options: ReadOptions, format: Format, console: &'a Console) -> Result<Self> {
        Ok(Dialogue {
            input: BufReader::new(Source::standard_input(console)?.take(MAX_BYTES)),
            is_on_terminal: io::stdin().is_terminal(),
            options,
            format,
            console,
        })
    }

    pub fn ask(mut self) -> Result<GivenBoard> {
        let size = self.options.size;
        let tiles = size.map_or(USUAL_TILES, |size| size.cells() - 1);
        let prompt = format!("Enter {tiles}-puzzle starting state by rows (0 for blank): ");
        if self.is_on_terminal {
            self.ask_person(&prompt)
        } else {
            self.ask_pipe(&prompt)
        }
    }

    fn ask_person(&mut self, prompt: &str) -> Result<GivenBoard> {
        let options = self.options.clone();
        let start = self.ask_until_valid(prompt, |answer| {
            let instance = Instance::parse(answer, options.clone())?;
            instance.boards.clone()?;
            Ok(instance)
        })?;
        let instance =
            self.ask_until_valid(GOAL_PROMPT, |answer| with_goal(&start, answer, &options))?;
        Ok(GivenBoard::InDialogue(instance))
    }

    /// Asks until `accept` takes an answer.
    fn ask_until_valid<T>(
        &mut self,
        prompt: &str,
        accept: impl Fn(&str) -> Result<T>,
    ) -> Result<T> {
        loop {
            self.prompt(prompt)?;
            let line = self.read_line()?;
            match accept(&String::from_utf8_lossy(&line)) {
                Err(_) if line.is_empty() => {
                    return Err(Failure::usage("the input ended before a board was given"));
                }
                Err(failure) => self.console.warn(&format!("{failure}; try again")),
                accepted => return accepted,
            }
        }
    }

    fn ask_pipe(&mut self, prompt: &str) -> Result<GivenBoard> {
        self.prompt(prompt)?;
        let first = self.read_line()?;
        // The writer may be waiting for the next prompt, so no more is read than need be.
        match self.whole_board(&String::from_utf8_lossy(&first)) {
            Some(start) => self.ask_pipe_for_goal(&start),
            None => {
                let all = self.read_rest(first)?;
                self.divide(&all)
            }
        }
    }

    /// The board on a line, if that is plainly not just a grid's first row.
    fn whole_board(&self, line: &str) -> Option<Instance> {
        let instance = Instance::parse(line, self.options.clone()).ok()?;
        let (board, _) = instance.boards.as_ref().ok()?;
        let mut numbers = line.split(|letter: char| !letter.is_ascii_digit());
        let shows_blank = numbers.any(|number| number == "0");
        let could_be_row = board.size().cells() == AMBIGUOUS_CELLS || !shows_blank;
        (line.contains('/') || !could_be_row).then_some(instance)
    }

    fn ask_pipe_for_goal(&mut self, start: &Instance) -> Result<GivenBoard> {
        self.prompt(GOAL_PROMPT)?;
        let line = self.read_line()?;
        if line.is_empty() {
            return Ok(GivenBoard::Directly(start.clone()));
        }
        if let Ok(instance) = with_goal(start, &String::from_utf8_lossy(&line), &self.options) {
            return Ok(GivenBoard::InDialogue(instance));
        }
        // The goal may be a grid.
        let grid = self.read_rest(line)?;
        with_goal(start, &String::from_utf8_lossy(&grid), &self.options).map(GivenBoard::InDialogue)
    }

    /// Takes a whole input as one board, or else as a start and a goal.
    fn divide(&self, all: &[u8]) -> Result<GivenBoard> {
        let reader = || Reader::new(all, self.options.clone());
        let alone = reader().only();
        if alone.as_ref().is_ok_and(|instance| instance.boards.is_ok()) {
            return Ok(GivenBoard::Directly(
                self.console.remarking(reader()).only()?,
            ));
        }
        self.prompt(GOAL_PROMPT)?;

        let mut instances = reader();
        if let (Some(Ok(start)), Some(Ok(end)), None) =
            (instances.next(), instances.next(), instances.next())
            && let Ok((goal, _)) = &end.boards
        {
            return with_goal(&start, &goal.to_string(), &ReadOptions::default())
                .map(GivenBoard::InDialogue);
        }
        // Of just two lines, the second may name the goal.
        if let Some((start, goal)) = String::from_utf8_lossy(all).trim_end().split_once('\n')
            && !goal.contains('\n')
        {
            let start = Instance::parse(start, self.options.clone())?;
            return with_goal(&start, goal, &self.options).map(GivenBoard::InDialogue);
        }
        Ok(GivenBoard::Directly(alone?))
    }

    fn prompt(&self, text: &str) -> Result<()> {
        match self.format {
            // A terminal echoes the answer's line break, and a pipe does not.
            Format::Text if self.is_on_terminal => self.console.print(text),
            Format::Text => self.console.print(&format!("{text}\n")),
            _ if self.is_on_terminal => io::stderr()
                .write_all(text.as_bytes())
                .map_err(cannot("write", "a prompt")),
            _ => Ok(()),
        }
    }

    /// The next line, which is empty at the end of the input.
    fn read_line(&mut self) -> Result<Vec<u8>> {
        let mut line = Vec::new();
        let read = self.input.read_until(b'\n', &mut line);
        read.map_err(cannot("read", "standard input"))?;
        Ok(line)
    }

    /// `begun`, and all that follows it.
    fn read_rest(&mut self, mut begun: Vec<u8>) -> Result<Vec<u8>> {
        let read = self.input.read_to_end(&mut begun);
        read.map_err(cannot("read", "standard input"))?;
        Ok(begun)
    }
}

/// The instance with another goal. An empty answer leaves it the one that it has.
fn with_goal(instance: &Instance, answer: &str, options: &ReadOptions) -> Result<Instance> {
    let (board, _) = instance.boards.clone()?;
    let mut instance = instance.clone();
    if !answer.trim().is_empty() {
        let goal = options.read_goal(answer.trim_end_matches(['\r', '\n']), board.size())?;
        goal.check(&board)?;
        instance.boards = Ok((board, goal));
    }
    Ok(instance)
}
