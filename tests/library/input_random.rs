//! Random boards in random layouts are read back exactly or refused, and never as other boards.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use slidetile::{Board, Goal, ReadOptions, Reader, Scrambler, Size};

const CAPTIONS: [&str; 7] = [
    "Case {}",
    "Test case #{}:",
    "Puzzle {}",
    "--- board number {} ---",
    "Level {} (hard)",
    "easy_{}",
    "{}:",
];
const LABELS: [[&str; 2]; 5] = [
    ["Start", "Goal"],
    ["Start:", "Goal:"],
    ["Initial state", "Goal state"],
    ["START", "END"],
    ["The initial board is:", "Target"],
];
const BLANKS: [&str; 8] = ["0", "0", "_", "x", "*", "-1", "--", "."];
const BAD_TOKENS: [&str; 6] = ["q", "1O", "oops", "??", "7.5", "999"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Slashes,
    Semicolons,
    Flat,
    Commas,
    Nested,
    Characters,
    Grid,
    GridWithGap,
    Box,
    Cells,
    SizeLine,
    NestedRows,
}

const LAYOUTS: [Layout; 12] = {
    use Layout::*;
    [
        Slashes,
        Semicolons,
        Flat,
        Commas,
        Nested,
        Characters,
        Grid,
        GridWithGap,
        Box,
        Cells,
        SizeLine,
        NestedRows,
    ]
};

impl Layout {
    fn write(self, cells: &[String], size: Size) -> String {
        let rows = |cell: fn(&String) -> String, between_cells: &str, between_rows: &str| {
            let row = |row: &[String]| Vec::from_iter(row.iter().map(cell)).join(between_cells);
            Vec::from_iter(cells.chunks(size.columns()).map(row)).join(between_rows)
        };
        let padded = |cell: &String| format!("{cell:>3}");
        let gapped = |cell: &String| format!("{:>3}", if cell == "0" { "" } else { cell });
        let character = |cell: &String| {
            cell.parse()
                .map_or(cell.clone(), |it: u8| format!("{it:x}"))
        };
        match self {
            Layout::Slashes => rows(String::clone, " ", "/"),
            Layout::Semicolons => rows(String::clone, " ", "; "),
            Layout::Flat => cells.join(" "),
            Layout::Commas => cells.join(","),
            Layout::Nested => format!("[[{}]]", rows(String::clone, ", ", "], [")),
            Layout::NestedRows => format!("[[{}]]", rows(String::clone, ", ", "],\n [")),
            Layout::Characters => rows(character, "", "/"),
            Layout::Grid => rows(String::clone, " ", "\n"),
            Layout::GridWithGap => rows(gapped, " ", "\n"),
            Layout::Box => format!("+---+\n|{}|\n+---+", rows(gapped, "|", "|\n+---+\n|")),
            Layout::Cells => rows(String::clone, ",", "\n"),
            Layout::SizeLine => format!("{size}\n{}", rows(padded, " ", "\n")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Heading {
    None,
    Title,
    Count,
    Caption(&'static str),
    Labels([&'static str; 2]),
}

#[derive(Debug)]
struct File {
    size: Size,
    layout: Layout,
    heading: Heading,
    blank: &'static str,
    has_gaps: bool,
    boards: usize,
    seed: u64,
}

fn files() -> impl Strategy<Value = File> {
    let heading = prop_oneof![
        Just(Heading::None),
        Just(Heading::Title),
        Just(Heading::Count),
        select(&CAPTIONS).prop_map(Heading::Caption),
        select(&LABELS).prop_map(Heading::Labels),
    ];
    let size = (2..6usize, 2..6usize).prop_map(|(rows, columns)| Size::new(rows, columns).unwrap());
    let parts = (
        size,
        select(&LAYOUTS),
        heading,
        select(&BLANKS),
        any::<bool>(),
        1..4usize,
        any::<u64>(),
    );
    let file = |(size, layout, heading, blank, has_gaps, boards, seed)| File {
        size,
        layout,
        heading,
        blank,
        has_gaps,
        boards,
        seed,
    };
    let has_characters = |file: &File| file.size.cells() <= 16 && file.blank.len() == 1;
    parts
        .prop_map(file)
        .prop_filter("one character", move |file| {
            file.layout != Layout::Characters || has_characters(file)
        })
}

impl File {
    /// The text, and each board with its goal. A `fault` replaces one cell of one board.
    fn write(&self, fault: Option<(Index, Index, &str)>) -> (String, Vec<(Board, Board)>) {
        let last = Goal::Last.board(self.size).unwrap();
        let mut scrambler = Scrambler::new(&last, self.seed);
        let written = |board: &Board, fault: Option<(Index, &str)>| {
            let cell = |number| match number {
                0 => self.blank.to_string(),
                _ => format!("{number}"),
            };
            let mut cells = Vec::from_iter(board.tiles().iter().map(|tile| cell(tile.number())));
            if let Some((index, token)) = fault {
                *index.get_mut(&mut cells) = token.into();
            }
            self.layout.write(&cells, self.size) + if self.has_gaps { "\n\n" } else { "\n" }
        };
        let mut text = match self.heading {
            Heading::Title => "Boards for week 3\n\n".into(),
            Heading::Count => format!("{}\n", self.boards),
            _ => String::new(),
        };
        let mut pairs = Vec::new();
        for index in 0..self.boards {
            let board = scrambler.uniform();
            let own_fault = fault.filter(|(which, ..)| which.index(self.boards) == index);
            let body = written(&board, own_fault.map(|(_, cell, token)| (cell, token)));
            let mut goal = last.clone();
            text += &match self.heading {
                Heading::Caption(form) => {
                    format!("{}\n{body}", form.replace("{}", &format!("{}", index + 1)))
                }
                Heading::Labels([start, end]) => {
                    goal = scrambler.uniform();
                    format!("{start}\n{body}{end}\n{}", written(&goal, None))
                }
                _ => body,
            };
            pairs.push((board, goal));
        }
        (text, pairs)
    }

    /// The valid boards with their goals, and whether anything was refused.
    fn read(&self, text: &str) -> (Vec<(Board, Board)>, bool) {
        let mut options = ReadOptions::default();
        options.size = matches!(self.layout, Layout::Flat | Layout::Commas).then_some(self.size);
        let read = Vec::from_iter(Reader::new(text.as_bytes(), options).map(|it| it?.boards));
        let has_refusal = read.iter().any(Result::is_err);
        let pairs = read.into_iter().flatten();
        let pairs = pairs.map(|(board, goal)| (board, goal.example().clone()));
        (pairs.collect(), has_refusal)
    }

    /// Whether the file has a second meaning, so that refusing it is right.
    fn is_ambiguous(&self) -> bool {
        // A count may be the size, and a row of one tile may be a count.
        let is_count_like_size =
            matches!(self.heading, Heading::Count) && self.boards == self.size.columns();
        let has_short_rows =
            matches!(self.layout, Layout::GridWithGap | Layout::Box) && self.size.columns() == 2;
        is_count_like_size || has_short_rows
    }
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_global_rejects: cases,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn boards_are_read_back_exactly(file in files()) {
        let (text, written) = file.write(None);
        let (read, has_refusal) = file.read(&text);
        if has_refusal {
            prop_assert!(file.is_ambiguous(), "refused:\n{text}");
            prop_assert!(read.iter().all(|pair| written.contains(pair)), "{text}\n{read:?}");
        } else {
            prop_assert_eq!(read, written, "\n{}", text);
        }
    }

    #[test]
    fn a_bad_token_makes_no_other_board(file in files(), board: Index, cell: Index, token in select(&BAD_TOKENS)) {
        let (text, written) = file.write(Some((board, cell, token)));
        let (read, has_refusal) = file.read(&text);
        // A lone token in place of the blank is the blank. So is one in place of the highest tile.
        let has_mark = !token.contains(char::is_alphanumeric);
        prop_assume!(!has_mark || file.blank != "0");
        // A token before two rows may be an id, and one that starts a row of two may be a caption.
        let cell = cell.index(file.size.cells());
        prop_assume!(file.size.rows() > 2 || cell > 0);
        prop_assume!(file.size.columns() > 2 || cell % 2 == 1);
        prop_assert!(read.iter().all(|pair| written.contains(pair)), "{text}\n{read:?}");
        prop_assert!(has_refusal || read == written || file.is_ambiguous(), "a board is lost:\n{text}");
    }
}
