//! A program written against the whole public interface of release `3ed9c28`.
//!
//! **Never edit this file.** If it stops compiling or passing, somebody's program has too. A later
//! release gets a file of its own.
#![allow(clippy::all, deprecated)]

use slidetile::{
    Algorithm, Board, Cell, Columns, Control, DistanceOptions, Distribution, Error, ErrorKind,
    Event, Goal, Heuristic, Instance, Iteration, Move, Notation, Options, Outcome, Partition,
    ReadOptions, Reader, Result, Scrambler, Size, Solver, Status, Tile, distances,
};
use std::{
    fmt::{Debug, Display},
    hash::Hash,
    ops::RangeInclusive,
    panic::{RefUnwindSafe, UnwindSafe},
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

/// A program may have a module of the same name as the function that it imports.
mod distances {}

/// Compiles only if each type has the traits.
macro_rules! implement {
    ([$($type:ty),*]: $($traits:tt)*) => {{
        fn check<T: $($traits)*>() {}
        $(check::<$type>();)*
    }};
}

const _TRAITS: fn() = || {
    implement!([Cell, Move, Size, Tile]: Copy + Ord + Hash);
    implement!([Algorithm, Heuristic]: Copy + Eq + Hash);
    implement!([Columns, ErrorKind, Iteration, Notation, Status]: Copy + Eq);
    implement!([Board]: Eq + Hash);
    implement!([Distribution, Goal, Partition]: Eq);
    implement!([Algorithm, Control, DistanceOptions, Goal, Notation, Options, ReadOptions]: Default);
    implement!([Board, Columns, Error, Goal, Size]: Display);
    implement!([Board, Columns, Goal, Notation, Partition, Size]: FromStr<Err = Error>);
    implement!([Error]: std::error::Error);
    implement!([Control]: Clone + Debug + Send + Sync + Unpin);
    implement!([Solver]: Debug + Send + Sync + Unpin);
    implement!([Reader<'static>]: Iterator<Item = Result<Instance>> + Send + Unpin);
    implement!([
        Algorithm, Board, Cell, Columns, DistanceOptions, Distribution, Error, ErrorKind,
        Event<'static>, Goal, Heuristic, Instance, Iteration, Move, Notation, Options, Outcome,
        Partition, ReadOptions, Scrambler, Size, Status, Tile
    ]: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
};

const _SIGNATURES: fn() = || {
    let _: fn(Size, &[usize]) -> Result<Board> = Board::new;
    let _: fn(&str, Option<Size>) -> Result<Board> = Board::parse;
    let _: fn(&Board) -> Size = Board::size;
    let _: fn(&Board) -> &[Tile] = Board::tiles;
    let _: fn(&Board) -> Cell = Board::blank;
    let _: fn(&Board, Move) -> Option<Board> = Board::moved;
    let _: fn(&Board, &[Move]) -> Result<Board> = Board::play;
    let _: fn(&Board, &Board) -> bool = Board::can_reach;
    let _: fn(Cell) -> usize = Cell::index;
    let _: fn(Tile) -> usize = Tile::number;
    let _: fn(usize, usize) -> Result<Size> = Size::new;
    let _: [fn(Size) -> usize; 3] = [Size::rows, Size::columns, Size::cells];
    let _: fn(&Goal, Size) -> Result<Board> = Goal::board;
    let _: fn(&Board) -> Goal = Goal::of;
    let _: fn(&Goal) -> Option<Size> = Goal::size;
    let _: fn(Move) -> Move = Move::opposite;
    let _: fn(Move) -> char = Move::letter;
    let _: fn(Move) -> &'static str = Move::word;
    let _: fn(&Board, u64) -> Scrambler = Scrambler::new;
    let _: fn(&mut Scrambler) -> Board = Scrambler::uniform;
    let _: fn(&mut Scrambler, RangeInclusive<usize>) -> Board = Scrambler::walk;
    let _: fn(Notation) -> &'static str = Notation::name;
    let _: fn(Notation, Move) -> Move = Notation::translate;
    let _: [fn(Notation, &[Move]) -> String; 2] = [Notation::write, Notation::write_runs];
    let _: fn(Notation, &str) -> Result<Vec<Move>> = Notation::read;
    let _: fn(&str) -> Result<Partition> = Partition::named;
    let _: fn(&Path) -> Result<Partition> = Partition::read;
    let _: fn(&Partition) -> &str = Partition::name;
    let _: fn(&Partition) -> Size = Partition::size;
    let _: fn(Algorithm) -> &'static str = Algorithm::name;
    let _: fn(Heuristic) -> &'static str = Heuristic::name;
    let _: fn(Options) -> Result<Solver> = Solver::new;
    let _: fn(&Solver, &Board, &Board, &Control) -> Result<Outcome> = Solver::solve;
    let _: fn(&Solver, &Board, &Board, Heuristic, &Control) -> Result<usize> = Solver::estimate;
    let _: fn(&Solver, &Board, &Control) -> Result<()> = Solver::build_tables;
    let _: fn(&Outcome) -> Option<&[Move]> = Outcome::moves;
    let _: fn(&Board, &DistanceOptions, &Control) -> Result<Distribution> = distances;
    let _: fn(&Distribution) -> u64 = Distribution::total;
    let _: fn(&Distribution) -> Option<usize> = Distribution::radius;
    let _: fn(&Distribution) -> Option<f64> = Distribution::mean;
    let _: fn(&Distribution) -> (usize, u64) = Distribution::widest;
    let _: fn() -> Control = Control::new;
    let _: fn(&Control) = Control::cancel;
    let _: fn(&Control) -> bool = Control::is_cancelled;
    let _: fn(&Control) -> Arc<AtomicBool> = Control::flag;
    let _: fn(&Control) -> Result<()> = Control::check;
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: Result<u8, String> = std::result::Result::Ok(0);
};

fn hardest() -> Result<(Board, Board)> {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
    let goal = Goal::Last.board(board.size())?;
    Ok((board, goal))
}

#[test]
fn boards_goals_and_moves() -> Result<()> {
    let size: Size = "2x3".parse()?;
    assert_eq!(size, Size::new(2, 3)?);
    assert_eq!((size.rows(), size.columns(), size.cells()), (2, 3, 6));
    assert_eq!(size.to_string(), "2x3");
    assert_eq!(Size::MAX_SIDE, 255usize);

    let board = Board::new(size, &[1, 2, 3, 4, 0, 5])?;
    assert_eq!(board, Board::parse("1 2 3 4 0 5", Some(size))?);
    assert_eq!(board.to_string(), "1 2 3/4 0 5");
    assert_eq!(format!("{board:#}"), "1 2 3\n4 0 5");
    assert_eq!(board.tiles()[board.blank().index()], Tile::BLANK);
    assert_eq!(board.tiles()[5].number(), 5);

    let goal = Goal::default().board(size)?;
    assert!(board.can_reach(&goal));
    assert_eq!(board.moved(Move::Down), None);
    assert_eq!(board.play(&[Move::Right])?, goal);
    assert_eq!(Goal::of(&goal), Goal::Last);
    assert_eq!(Goal::Board(board).size(), Some(size));
    assert_eq!(Goal::First.board(size)?.to_string(), "0 1 2/3 4 5");
    assert_eq!("spiral".parse::<Goal>()?, Goal::Spiral);
    assert_eq!(Goal::Spiral.to_string(), "spiral");

    let all: [Move; 4] = Move::ALL;
    assert_eq!(all.map(Move::letter), ['U', 'L', 'R', 'D']);
    assert_eq!(all.map(Move::word), ["Up", "Left", "Right", "Down"]);
    assert_eq!(all.map(|way| way as usize), [0, 1, 2, 3]);
    for way in all {
        let opposite = match way {
            Move::Up => Move::Down,
            Move::Left => Move::Right,
            Move::Right => Move::Left,
            Move::Down => Move::Up,
        };
        assert_eq!(way.opposite(), opposite);
    }
    Ok(())
}

#[test]
fn notations() -> Result<()> {
    let moves = Notation::default().read("Right, Right, Down")?;
    for notation in ["blank".parse::<Notation>()?, "TILE".parse()?] {
        let (name, letters, runs, up) = match notation {
            Notation::Blank => ("blank", "RRD", "R2D", Move::Up),
            Notation::Tile => ("tile", "LLU", "L2U", Move::Down),
        };
        assert_eq!(notation.name(), name);
        assert_eq!(notation.write(&moves), letters);
        assert_eq!(notation.write_runs(&moves), runs);
        assert_eq!(notation.translate(Move::Up), up);
    }
    Ok(())
}

#[test]
fn scrambles() -> Result<()> {
    let goal = Goal::Last.board("3".parse()?)?;
    let first = include_str!("fixtures/v1/boards.txt").lines().next();
    let mut scrambler = Scrambler::new(&goal, 1);
    assert_eq!(Some(&*scrambler.uniform().to_string()), first);
    assert!(scrambler.walk(5..=9).can_reach(&goal));
    Ok(())
}

#[test]
fn reading() -> Result<()> {
    let columns: Columns = "id,board,length".parse()?;
    assert_eq!(columns.to_string(), "id,board,length");
    let mut options = ReadOptions::default();
    options.size = Some(Size::new(2, 2)?);
    options.goal = Some(String::from("first"));
    options.columns = Some(columns);
    let text = String::from("7 1 0 2 3 1\n8 1 1 2 3 1\n");
    let instances: Vec<Instance> = Reader::new(text.as_bytes(), options).collect::<Result<_>>()?;
    let Instance {
        id,
        line,
        boards,
        expected,
        ..
    } = instances[0].clone();
    let fields: (String, usize, Option<usize>) = (id, line, expected);
    assert_eq!(fields, ("7".into(), 1, Some(1)));
    let boards: Result<(Board, Board)> = boards;
    assert_eq!(boards?, ("1 0/2 3".parse()?, "0 1/2 3".parse()?));
    assert!(instances[1].boards.is_err());
    Ok(())
}

#[test]
fn solving() -> Result<()> {
    let (board, goal) = hardest()?;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("halves.txt");
    std::fs::write(&file, "0aa/aab/bbb").unwrap();
    assert_eq!(Partition::named("7-8")?.name(), "7-8");
    assert_eq!("0a/aa".parse::<Partition>()?.size(), Size::new(2, 2)?);

    let mut options = Options::default();
    assert!(options.build_tables && options.mirror && options.prune_duplicates && !options.all);
    assert_eq!((options.weight, options.effort), (1f64, 5u8));
    assert_eq!(options.algorithm, Algorithm::Auto);
    options.algorithm = Algorithm::IdaStar;
    options.heuristic = Some(Heuristic::Pdb);
    options.partition = Some(Partition::read(&file)?);
    options.tables = Some::<PathBuf>(folder.path().join("tables"));
    options.threads = Some(1usize);
    options.memory = Some(1u64 << 30);
    options.time_limit = Some(Duration::from_secs(3600));
    options.node_limit = Some(u64::MAX);
    let solver = Solver::new(options)?;
    let control = Control::default();
    solver.build_tables(&goal, &control)?;
    assert!(folder.path().join("tables").is_dir());
    let estimate = solver.estimate(&board, &goal, Heuristic::Manhattan, &control)?;
    assert_eq!(estimate, 21);

    let outcome = solver.solve(&board, &goal, &control)?;
    assert_eq!(board.play(outcome.moves().unwrap())?, goal);
    let _: (&Vec<Vec<Move>>, Duration) = (&outcome.solutions, outcome.time);
    assert_eq!(outcome.status, Status::Solved);
    assert_eq!(outcome.reason, None::<String>);
    assert_eq!((outcome.optimal, outcome.lower_bound), (true, 31usize));
    assert_eq!(outcome.algorithm, Algorithm::IdaStar);
    assert_eq!(outcome.heuristic, Some(Heuristic::Pdb));
    assert_eq!(outcome.partition, Some(file.display().to_string()));
    assert!(outcome.initial_estimate <= Some(31usize));
    assert!(outcome.generated >= outcome.expanded && outcome.expanded >= 31u64);
    let iterations: Vec<Iteration> = outcome.iterations;
    let Iteration {
        bound, generated, ..
    } = iterations[iterations.len() - 1];
    assert!(bound == 31usize && generated > 0u64);
    Ok(())
}

#[test]
fn named_choices() {
    use {Algorithm::*, Heuristic::*};
    let algorithms = [Auto, IdaStar, AStar, Bfs, Fast];
    assert_eq!(algorithms.map(|each| each as usize), [0, 1, 2, 3, 4]);
    assert_eq!(
        algorithms.map(Algorithm::name),
        ["auto", "idastar", "astar", "bfs", "fast"]
    );
    let heuristics = [Misplaced, Manhattan, LinearConflict, Pdb];
    assert_eq!(heuristics.map(|each| each as usize), [0, 1, 2, 3]);
    assert_eq!(
        heuristics.map(Heuristic::name),
        ["misplaced", "manhattan", "linear-conflict", "pdb"]
    );
}

#[test]
fn outcomes_without_a_solution_and_every_kind_of_error() -> Result<()> {
    let (board, goal) = hardest()?;
    let control = Control::new();
    let mut options = Options::default();
    options.node_limit = Some(10);
    options.build_tables = false;
    let solver = Solver::new(options)?;
    assert_eq!(solver.solve(&board, &goal, &control)?.status, Status::Limit);
    let swapped = "2 1 3/4 5 6/7 8 0".parse()?;
    let outcome = solver.solve(&swapped, &goal, &control)?;
    assert!(outcome.status == Status::Unsolvable && outcome.reason.is_some());

    assert_eq!(Size::new(1, 4).unwrap_err().kind(), ErrorKind::Input);
    let unread = Partition::read(Path::new("no such file")).unwrap_err();
    assert_eq!(unread.kind(), ErrorKind::System);
    let unbuilt = solver.estimate(&board, &goal, Heuristic::Pdb, &control);
    assert_eq!(unbuilt.unwrap_err().kind(), ErrorKind::Limit);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("manifest"), "nonsense").unwrap();
    let mut options = DistanceOptions::default();
    options.dir = Some::<PathBuf>(folder.path().into());
    let refused = distances(&goal, &options, &control).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::Damaged);

    control.check()?;
    control.flag().store(true, Ordering::Relaxed);
    assert!(control.is_cancelled());
    let stopped = solver.solve(&board, &goal, &control).unwrap_err();
    assert_eq!(stopped.kind(), ErrorKind::Cancelled);
    Ok(())
}

#[test]
fn counting() -> Result<()> {
    let seen = Arc::new(Mutex::new(
        Vec::<(String, usize, u64, u64, Option<u64>)>::new(),
    ));
    let log = seen.clone();
    let control = Control::new().on_event(move |event: &Event| {
        if let Event::Layer {
            subject,
            depth,
            states,
            reached,
            total,
            ..
        } = *event
        {
            let layer = (subject.into(), depth, states, reached, total);
            log.lock().unwrap().push(layer);
        }
    });
    let mut options = DistanceOptions::default();
    options.max_depth = None::<usize>;
    options.memory = Some(1u64 << 30);
    options.threads = Some(1usize);
    let found = distances(&Goal::Last.board("2x2".parse()?)?, &options, &control)?;
    assert_eq!(found.layers, vec![1u64, 2, 2, 2, 2, 2, 1]);
    assert_eq!((found.complete, found.bytes_moved), (true, (0u64, 0u64)));
    assert_eq!(found.antipodes, vec!["0 3/2 1".parse::<Board>()?]);
    assert_eq!((found.total(), found.widest()), (12, (1, 2)));
    assert_eq!((found.radius(), found.mean()), (Some(6), Some(3.0)));
    assert_eq!(seen.lock().unwrap()[6], ("2x2".into(), 6, 1, 12, Some(12)));
    Ok(())
}

#[test]
fn notices_and_progress() -> Result<()> {
    let notices = Arc::new(Mutex::new(String::new()));
    let log = notices.clone();
    let stop = Control::new();
    let control = stop.clone().on_event(move |event| match *event {
        Event::Notice(text) => log.lock().unwrap().push_str(text),
        Event::Search {
            bound,
            generated,
            seconds,
            forecast,
            ..
        } => {
            let _: (usize, u64, f64, Option<u64>) = (bound, generated, seconds, forecast);
            stop.cancel();
        }
        _ => {}
    });

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut options = Options::default();
    options.tables = Some(file.path().join("not a folder"));
    options.heuristic = Some(Heuristic::Misplaced);
    let solver = Solver::new(options)?;
    let (board, goal) = hardest()?;
    solver.estimate(&board, &goal, Heuristic::Pdb, &control)?;
    assert!(notices.lock().unwrap().contains("kept in memory only"));

    let hopeless: Board = "1 5 9 13/2 6 10 14/3 7 11 15/4 8 12 0".parse()?;
    let stopped = solver.solve(&hopeless, &Goal::Last.board(hopeless.size())?, &control);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    Ok(())
}
