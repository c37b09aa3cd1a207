//! `solve` with no board: asks for the start and the goal.

use crate::{console::Console, input::Input};
use slidetile::{
    Board, Error, Instance, ReadOptions, Reader, Result,
    internal::{IoContext, read_goal, read_one},
};
use std::{
    io::{self, BufRead, BufReader, IsTerminal, Read},
    path::Path,
};

/// The most that is read as answers.
const MAX_BYTES: u64 = 64 << 20;

struct Dialogue<'a> {
    input: BufReader<io::Take<Input>>,
    on_terminal: bool,
    /// Whether the prompts go to standard output, where they would spoil JSON and CSV.
    prompts: bool,
    console: &'a Console,
}

/// The instance, and whether both questions were answered; if not, the input was just one board.
pub fn ask(options: ReadOptions, prompts: bool, console: &Console) -> Result<(Instance, bool)> {
    let input = BufReader::new(Input::open(Path::new("-"), console)?.take(MAX_BYTES));
    let mut dialogue = Dialogue {
        input,
        on_terminal: io::stdin().is_terminal(),
        prompts,
        console,
    };
    let name = options.size.map_or(15, |size| size.cells() - 1);
    let start = format!("Enter {name}-puzzle starting state by rows (0 for blank): ");
    if dialogue.on_terminal {
        dialogue
            .typed(&start, options)
            .map(|instance| (instance, true))
    } else {
        dialogue.piped(&start, options)
    }
}

const GOAL_PROMPT: &str = "Enter ending state by rows (0 for blank): ";

/// Gives the instance another goal. An empty answer leaves it the one that it has.
fn aim(instance: &mut Instance, answer: &str) -> Result<()> {
    let board = instance.boards.clone()?.0;
    if !answer.trim().is_empty() {
        let goal = read_goal(answer.trim_end_matches(['\r', '\n']), Some(board.size()))?
            .board(board.size())?;
        instance.boards = Ok((board, goal));
    }
    Ok(())
}

impl Dialogue<'_> {
    fn prompt(&self, text: &str) -> Result<()> {
        match (self.prompts, self.on_terminal) {
            // A terminal echoes the answer's line break; a pipe does not.
            (true, on_terminal) => self
                .console
                .print(&format!("{text}{}", if on_terminal { "" } else { "\n" })),
            (false, true) => io::Write::write_all(&mut io::stderr(), text.as_bytes())
                .doing("write", Path::new("a prompt")),
            (false, false) => Ok(()),
        }
    }

    fn line(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.input
            .read_until(b'\n', &mut bytes)
            .doing("read", Path::new("standard input"))
            .map(|_| bytes)
    }

    fn rest(&mut self, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
        self.input
            .read_to_end(&mut bytes)
            .doing("read", Path::new("standard input"))
            .map(|_| bytes)
    }

    /// Asks until `accept` takes an answer.
    fn insist<T>(&mut self, prompt: &str, mut accept: impl FnMut(&str) -> Result<T>) -> Result<T> {
        loop {
            self.prompt(prompt)?;
            let line = self.line()?;
            match accept(&String::from_utf8_lossy(&line)) {
                Err(_) if line.is_empty() => {
                    return Err(Error::input("the input ended before a board was given"));
                }
                Err(error) => self.console.warn(&format!("{error}; try again")),
                accepted => return accepted,
            }
        }
    }

    fn typed(&mut self, start: &str, options: ReadOptions) -> Result<Instance> {
        let read = |text: &str| {
            read_one(text, options.clone())
                .and_then(|instance| instance.boards.clone().map(|_| instance))
        };
        let mut instance = self.insist(start, read)?;
        self.insist(GOAL_PROMPT, |answer| aim(&mut instance, answer))
            .map(|()| instance)
    }

    fn piped(&mut self, start: &str, options: ReadOptions) -> Result<(Instance, bool)> {
        self.prompt(start)?;
        let first = self.line()?;
        let first_text = String::from_utf8_lossy(&first).into_owned();
        // A line that is plainly a whole board is answered at once, since the writer may be waiting for the next prompt.
        let is_whole = |(board, _): &(Board, Board)| {
            let could_be_row = board.size().cells() == 4
                || !first_text
                    .split(|letter: char| !letter.is_ascii_digit())
                    .any(|number| number == "0");
            first_text.contains('/') || !could_be_row
        };
        if let Some(mut instance) = read_one(&first_text, options.clone())
            .ok()
            .filter(|instance| instance.boards.as_ref().is_ok_and(is_whole))
        {
            self.prompt(GOAL_PROMPT)?;
            let second = self.line()?;
            if aim(&mut instance, &String::from_utf8_lossy(&second)).is_err() {
                // The goal may be a grid.
                aim(
                    &mut instance,
                    &String::from_utf8_lossy(&self.rest(second.clone())?),
                )?;
            }
            return Ok((instance, !second.is_empty()));
        }
        let all = self.rest(first)?;
        let alone = Reader::new(&all[..], options.clone()).only();
        if alone.as_ref().is_ok_and(|instance| instance.boards.is_ok()) {
            return Ok((alone?, false));
        }
        self.prompt(GOAL_PROMPT)?;
        let instances: Vec<Instance> = Reader::new(&all[..], options.clone())
            .take(3)
            .collect::<Result<_>>()
            .unwrap_or_default();
        match (
            &instances[..],
            String::from_utf8_lossy(&all).trim_end().split_once('\n'),
        ) {
            (
                [
                    start,
                    Instance {
                        boards: Ok((goal, _)),
                        ..
                    },
                ],
                _,
            ) => {
                let mut instance = start.clone();
                aim(&mut instance, &goal.to_string()).map(|()| (instance, true))
            }
            (_, Some((start, goal))) if !goal.contains('\n') => {
                let mut instance = read_one(start, options)?;
                aim(&mut instance, goal).map(|()| (instance, true))
            }
            _ => Ok((alone?, false)),
        }
    }
}
