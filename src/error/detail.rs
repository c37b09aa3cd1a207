//! The kind and the facts of an error.

use crate::units::{bytes, grouped};
use std::{fmt, io, path::PathBuf};

/// The kinds of [`Error`](crate::Error) that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, a partition or an option is wrong.
    Input,
    /// The system refused a file or a thread.
    System,
    /// A table or a checkpoint is truncated, altered, foreign or of a newer format.
    Damaged,
    /// The work needs more memory or disk than it may use, or a table that it may not build.
    Limit,
    /// The caller cancelled the work.
    Cancelled,
}

/// Something that rests on single-tile moves. It prints in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SingleTileFeature {
    /// The algorithm of this name.
    Algorithm(&'static str),
    /// The heuristic of this name, which would overestimate.
    Heuristic(&'static str),
    /// A partition, whose patterns' values would not add up.
    Partition,
    /// A weight on the estimate.
    Weight,
    /// Best first moves, which are told from the others by parity.
    BestMoves,
    /// The forecast of a search.
    Forecast,
    /// Drawing boards at an exact distance.
    ExactDistance,
    /// Exporting a table by the placements of its tiles.
    Export,
}

impl fmt::Display for SingleTileFeature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Algorithm(name) => write!(f, "the algorithm {name}"),
            Self::Heuristic(name) => write!(f, "the heuristic {name}"),
            Self::Partition => f.write_str("a partition"),
            Self::Weight => f.write_str("a weight"),
            Self::BestMoves => f.write_str("best moves"),
            Self::Forecast => f.write_str("a forecast"),
            Self::ExactDistance => f.write_str("scrambles of an exact distance"),
            Self::Export => f.write_str("an export of placements"),
        }
    }
}

/// The facts of an error, as data. It prints as a plain statement of those facts.
///
/// Sizes, goals and choices are given as text that parses back. Memory and disk are in bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Detail {
    /// The numbers are not each of a board's tiles once.
    #[error("{}", bad_tiles(size, too_large, repeated, missing))]
    #[non_exhaustive]
    BadTiles {
        /// The board's size.
        size: String,
        /// The numbers that no tile of such a board has.
        too_large: Vec<usize>,
        /// The tiles that are there more than once.
        repeated: Vec<usize>,
        /// The tiles that are not there.
        missing: Vec<usize>,
    },
    /// A move takes the blank off the board.
    #[error("move {number} is illegal: it takes the blank off the {edge} edge")]
    #[non_exhaustive]
    IllegalMove {
        /// Which move, from 1.
        number: usize,
        /// `top`, `left`, `right` or `bottom`.
        edge: &'static str,
    },
    /// A move names a tile that cannot slide.
    #[error("move {number} is illegal: tile {tile} is not beside the blank")]
    #[non_exhaustive]
    TileNotBeside {
        /// Which move, from 1.
        number: usize,
        /// The number that it names.
        tile: usize,
    },
    /// A table's value was asked for a board that cannot reach its goal.
    #[error("the goal cannot be reached: {}", parity_mismatch(*blank_steps))]
    #[non_exhaustive]
    Unsolvable {
        /// The rows and columns between the blank and its home.
        blank_steps: usize,
    },

    /// A board does not show its rows, and its cells would fill boards of several sizes.
    #[error("{cells} numbers are ambiguous: they could be {}", sizes.join(", "))]
    #[non_exhaustive]
    AmbiguousSize {
        /// The number of cells.
        cells: usize,
        /// The sizes that have as many.
        sizes: Vec<String>,
    },
    /// An input gives a board's two sides, in a format that does not say which is which.
    #[error("this is ambiguous: it could be {} or {}", sizes[0], sizes[1])]
    #[non_exhaustive]
    AmbiguousSides {
        /// The size, both ways round.
        sizes: [String; 2],
    },
    /// Lines of bare numbers can be read in two ways.
    #[error("this is ambiguous: it can be read as {} or as {}", readings[0], readings[1])]
    #[non_exhaustive]
    AmbiguousColumns {
        /// Both readings, as [`Columns`](crate::Columns).
        readings: [String; 2],
    },
    /// An input cannot be read as it is, but can with some [options](crate::ReadOptions).
    #[error("{fault}; {}", options_needed(*skip, size.as_deref(), columns.as_deref(), field.as_deref()))]
    #[non_exhaustive]
    OptionsNeeded {
        /// The fault without those options.
        fault: String,
        /// The lines to leave out.
        skip: usize,
        /// The size of every board, if that is needed.
        size: Option<String>,
        /// The [`Columns`](crate::Columns), if any are needed.
        columns: Option<String>,
        /// The [`FieldChoice`](crate::FieldChoice), if one is.
        field: Option<String>,
    },
    /// A board is given as moves from the goal, and nothing says what size that has.
    #[error("moves do not show the size of their board")]
    SizeNeeded,
    /// An input states another goal than the caller gave.
    #[error("the input's goal is {stated}, which conflicts with the given goal {given}")]
    #[non_exhaustive]
    GoalConflict {
        /// The input's goal.
        stated: String,
        /// The caller's goal.
        given: String,
    },
    /// An input that should hold one board holds more.
    #[error("line {line} starts a second board")]
    #[non_exhaustive]
    SecondBoard {
        /// Where the second starts, from 1.
        line: usize,
    },

    /// Every optimal solution was asked of a search that cannot list them.
    #[error("only IDA* with no weight lists every optimal solution")]
    #[non_exhaustive]
    CannotListAll,
    /// Optimal lengths were asked of a search that cannot prove them.
    #[error(
        "this needs optimal lengths, which neither the algorithm fast nor a weight gives, nor a heuristic that is not admissible"
    )]
    #[non_exhaustive]
    CannotProve,
    /// A heuristic, a partition or a weight was given to a search that uses none.
    #[error("the algorithm {algorithm} takes no heuristic, partition or weight")]
    #[non_exhaustive]
    UninformedAlgorithm {
        /// The search.
        algorithm: &'static str,
    },
    /// A partition was given with a heuristic that uses no tables.
    #[error("a partition is for the heuristic pdb, not {heuristic}")]
    #[non_exhaustive]
    PartitionUnused {
        /// That heuristic.
        heuristic: &'static str,
    },
    /// Something that rests on single-tile moves was asked for in the multi-tile metric.
    #[error("{subject} cannot be used in the multi-tile metric")]
    #[non_exhaustive]
    SingleTileOnly {
        /// The feature that was asked for.
        subject: SingleTileFeature,
    },
    /// Something that needs a goal of one board was asked for with a partial goal.
    #[error("{feature} needs a goal that is one board, without ? cells or repeated tiles")]
    #[non_exhaustive]
    WholeGoalOnly {
        /// The feature that was asked for, in words.
        feature: String,
    },
    /// Something that rests on every move costing one was asked for with tile costs.
    #[error("{feature} cannot be used with the cost {cost}")]
    #[non_exhaustive]
    UnitCostOnly {
        /// The feature that was asked for, in words.
        feature: String,
        /// The name of the cost.
        cost: &'static str,
    },
    /// A board is too large for something in the multi-tile metric.
    #[error(
        "in the multi-tile metric, {subject} stop at {most_cells} cells, and a {size} has more"
    )]
    #[non_exhaustive]
    TooLargeForMetric {
        /// The thing that was asked for, such as `optimal solutions`.
        subject: &'static str,
        /// The board's size.
        size: String,
        /// The cells of the largest board that has them.
        most_cells: usize,
    },

    /// A table is not there, and may not be built now.
    #[error("table {table} ({}) is missing", bytes(*file_bytes))]
    #[non_exhaustive]
    TableMissing {
        /// The table file's name.
        table: String,
        /// The table file's size.
        file_bytes: u64,
        /// The tables to build.
        wanted: WantedTables,
    },
    /// A table's file is damaged, and may not be rebuilt now.
    #[error("{damage}")]
    #[non_exhaustive]
    TableUnusable {
        /// The fault in the file.
        damage: Box<Detail>,
        /// The tables to build.
        wanted: WantedTables,
    },

    /// A board has too many cells for all its states to be counted.
    #[error(
        "a {size} board has about 10^{exponent} states, and whole counts stop at {most_cells} cells"
    )]
    #[non_exhaustive]
    TooManyStates {
        /// The board's size.
        size: String,
        /// The nearest power of ten to its number of states.
        exponent: u32,
        /// The cells of the largest board that can be counted.
        most_cells: usize,
    },
    /// A count cannot be made in the memory allowed.
    #[error("this needs {} of memory and may use {}. {cost}", bytes(*needed), bytes(*allowed))]
    #[non_exhaustive]
    CountNeedsMemory {
        /// The memory that the count needs.
        needed: u64,
        /// The limit.
        allowed: u64,
        /// Whether that is through files already.
        through_files: bool,
        /// The needs of the count through files.
        cost: CountCost,
    },
    /// A layer of a count is too large for the memory allowed.
    #[error("layer {depth} does not fit in {}", bytes(*allowed))]
    #[non_exhaustive]
    LayerNeedsMemory {
        /// The first layer that was not counted.
        depth: usize,
        /// The limit.
        allowed: u64,
        /// Whether a folder would take what does not fit. It would not for lists of states.
        could_spill: bool,
    },
    /// A folder holds the checkpoint of another count.
    #[error("{}: belongs to the count of a {size} board with the goal {goal}", folder.display())]
    #[non_exhaustive]
    ForeignCount {
        /// The folder.
        folder: PathBuf,
        /// That count's size.
        size: String,
        /// The checkpoint's goal.
        goal: String,
    },
    /// A folder holds the checkpoint of a count in the other metric.
    #[error("{}: belongs to a count in the metric {metric}", folder.display())]
    #[non_exhaustive]
    ForeignMetric {
        /// The folder.
        folder: PathBuf,
        /// That count's metric.
        metric: &'static str,
    },
    /// A folder holds the checkpoint of another search.
    #[error(
        "{} holds the search for {} from {board} to {goal}",
        folder.display(),
        if *all { "every shortest way" } else { "one shortest way" }
    )]
    #[non_exhaustive]
    ForeignSearch {
        /// The folder.
        folder: PathBuf,
        /// That search's board.
        board: String,
        /// The checkpoint's goal.
        goal: String,
        /// Whether it lists every optimal solution.
        all: bool,
    },
    /// A forecast or a checkpoint was asked of a search that has none.
    #[error(
        "forecasts and checkpoints are for unweighted IDA* on pattern databases, up to 25 cells"
    )]
    #[non_exhaustive]
    NotTableSearch,
    /// A board's estimate is above the highest bound that a search with tables can count.
    #[error(
        "this board needs over {most} moves, which is the highest bound that tables can search"
    )]
    #[non_exhaustive]
    BoundTooHigh {
        /// That bound.
        most: usize,
    },

    /// A file to be resumed does not hold results in the format asked for.
    #[error("cannot resume {}: it is not a result file in this format", path.display())]
    #[non_exhaustive]
    NotResults {
        /// The file.
        path: PathBuf,
    },
    /// A row of a file to be resumed answers another question than is asked now.
    #[error(
        "cannot resume {}: its row for the board on line {line} differs in the field {field}",
        path.display()
    )]
    #[non_exhaustive]
    RowDiffers {
        /// The file.
        path: PathBuf,
        /// The board's line in the input, from 1.
        line: usize,
        /// The name of the first [field](crate::results::Row) that differs.
        field: &'static str,
    },
    /// A table or a checkpoint is damaged, or of a version that this release does not know.
    #[error("{}: {flaw}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file or the folder.
        path: PathBuf,
        /// The fault.
        flaw: String,
    },

    /// A file would be replaced, and may not be.
    #[error("{} exists", path.display())]
    #[non_exhaustive]
    FileExists {
        /// The file.
        path: PathBuf,
    },
    /// A write met a full disk, a quota or a limit on the size of files.
    #[error("cannot {action} {}: {message}", path.display())]
    #[non_exhaustive]
    DiskFull {
        /// The action, such as `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's message.
        message: String,
    },
    /// Reading or writing failed in some other way.
    #[error("cannot {action} {}: {message}", path.display())]
    #[non_exhaustive]
    Io {
        /// The action, such as `read`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::ErrorKind,
        /// The system's message.
        message: String,
    },
    /// The system would not start the threads.
    #[error("cannot start {threads} threads: {message}")]
    #[non_exhaustive]
    ThreadsRefused {
        /// How many were wanted.
        threads: usize,
        /// The system's message.
        message: String,
    },
    /// The work was cancelled.
    #[error("stopped on request")]
    Cancelled,

    /// Anything else. A later release may give such an error a variant of its own, so tell them
    /// apart by [`Error::kind`](crate::Error::kind).
    #[error("{message}")]
    #[non_exhaustive]
    Other {
        /// The message.
        message: String,
    },
}

impl Detail {
    /// The kind of an error with this detail, unless its maker says otherwise.
    pub(super) fn usual_kind(&self) -> ErrorKind {
        use Detail::*;
        match self {
            BadTiles { .. }
            | IllegalMove { .. }
            | TileNotBeside { .. }
            | Unsolvable { .. }
            | AmbiguousSize { .. }
            | AmbiguousSides { .. }
            | AmbiguousColumns { .. }
            | OptionsNeeded { .. }
            | SizeNeeded
            | GoalConflict { .. }
            | SecondBoard { .. }
            | CannotListAll
            | CannotProve
            | UninformedAlgorithm { .. }
            | PartitionUnused { .. }
            | SingleTileOnly { .. }
            | WholeGoalOnly { .. }
            | UnitCostOnly { .. }
            | TooLargeForMetric { .. }
            | ForeignCount { .. }
            | ForeignMetric { .. }
            | ForeignSearch { .. }
            | NotTableSearch
            | BoundTooHigh { .. }
            | NotResults { .. }
            | RowDiffers { .. }
            | FileExists { .. } => ErrorKind::Input,
            TableMissing { .. }
            | TooManyStates { .. }
            | CountNeedsMemory { .. }
            | LayerNeedsMemory { .. }
            | DiskFull { .. }
            | ThreadsRefused { .. } => ErrorKind::Limit,
            TableUnusable { .. } | Damaged { .. } => ErrorKind::Damaged,
            Cancelled => ErrorKind::Cancelled,
            Io { cause, .. } => match cause {
                // Whoever read the output has had enough.
                io::ErrorKind::BrokenPipe => ErrorKind::Cancelled,
                io::ErrorKind::OutOfMemory => ErrorKind::Limit,
                _ => ErrorKind::System,
            },
            Other { .. } => ErrorKind::System,
        }
    }
}

/// The tables that a search wanted: what [`Solver::build_tables`](crate::Solver::build_tables)
/// needs to make them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WantedTables {
    /// The board's size.
    pub size: String,
    /// The goal.
    pub goal: String,
    /// The partition's name, unless it is the default.
    pub partition: Option<String>,
    /// The folder of tables, if there is one.
    pub folder: Option<PathBuf>,
    /// The metric's name, unless it is the default.
    pub metric: Option<&'static str>,
    /// The cost's name, unless it is the default.
    pub cost: Option<&'static str>,
}

/// The needs of a whole count when it works through files. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CountCost {
    /// The states to be counted.
    pub states: u64,
    /// The bytes of the states, at a bit each.
    pub array_bytes: u64,
    /// The least memory that will do.
    pub memory: u64,
    /// The most disk used, if nothing packs.
    pub peak_disk: u64,
    /// An estimate of all that is written.
    pub written: u64,
    /// The most disk that is likely to be used.
    pub expected_disk: u64,
}

impl fmt::Display for CountCost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "There are {} states in {} of bits; through files the count takes at least {} of \
             memory and about {} of disk, and writes about {}",
            grouped(self.states),
            bytes(self.array_bytes),
            bytes(self.memory),
            bytes(self.expected_disk),
            bytes(self.written),
        )
    }
}

/// The characters of a user's text that a message quotes.
const EXCERPT_CHARACTERS: usize = 40;
/// The faulty tiles of one kind that a message lists.
const TILES_LISTED: usize = 5;

/// Text in quotes, cut short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(EXCERPT_CHARACTERS).collect();
    let ellipsis = if short.len() < text.len() { "..." } else { "" };
    format!("{short:?}{ellipsis}")
}

/// `4 is repeated and 5 is missing`
pub(super) fn bad_tiles(
    size: &str,
    too_large: &[usize],
    repeated: &[usize],
    missing: &[usize],
) -> String {
    let faults = [
        tiles_that_are(too_large, &format!("too large for a {size} board")),
        tiles_that_are(repeated, "repeated"),
        tiles_that_are(missing, "missing"),
    ];
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    faults.join(" and ")
}

/// `4 is repeated`, or `1, 2, 3, 4, 5 and 7 more are missing`.
fn tiles_that_are(numbers: &[usize], fault: &str) -> Option<String> {
    let name = |&number: &usize| match number {
        0 => "0 (the blank)".into(),
        _ => number.to_string(),
    };
    let names: Vec<String> = numbers.iter().take(TILES_LISTED).map(name).collect();
    let listed = names.join(", ");
    let unlisted = numbers.len() - names.len();
    match numbers.len() {
        0 => None,
        1 => Some(format!("{listed} is {fault}")),
        2..=TILES_LISTED => Some(format!("{listed} are {fault}")),
        _ => Some(format!("{listed} and {unlisted} more are {fault}")),
    }
}

/// Why a board cannot reach its goal, given the steps between the two blanks.
pub(super) fn parity_mismatch(blank_steps: usize) -> String {
    let (swaps, steps) = match blank_steps % 2 {
        0 => ("odd", "even"),
        _ => ("even", "odd"),
    };
    format!(
        "it is an {swaps} number of swaps away while the blank is an {steps} number of steps from \
         home, and every move changes both by one"
    )
}

/// `it reads with the columns board,goal, after line 2`
pub(super) fn options_needed(
    skip: usize,
    size: Option<&str>,
    columns: Option<&str>,
    field: Option<&str>,
) -> String {
    let clauses = [
        size.map(|size| format!("with the size {size}")),
        columns.map(|columns| format!("with the columns {columns}")),
        field.map(|field| format!("with the field {field}")),
        (skip > 0).then(|| format!("after line {skip}")),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    format!("the input reads {}", clauses.join(", "))
}
