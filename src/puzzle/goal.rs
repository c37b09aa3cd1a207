//! Goals, named or written out.

use super::{board::Board, goal_set::GoalSet, moves::Move, size::Size};
use crate::error::Result;
use std::fmt;

/// The arrangement to reach. It parses from a name, or from a board that may have `?` cells and
/// repeated tiles.
///
/// ```text
/// last      first     spiral    top-row   left-column   fringe
/// 1 2 3     _ 1 2     1 2 3     1 2 3     1 ? ?         1 2 3
/// 4 5 6     3 4 5     8 _ 4     ? ? ?     4 ? ?         4 ? ?
/// 7 8 _     6 7 8     7 6 5     ? ? ?     7 ? ?         7 ? ?
/// ```
///
/// ```
/// use slidetile::Goal;
///
/// let board = "spiral".parse::<Goal>()?.board("3x3".parse()?)?;
/// assert_eq!(board.to_string(), "1 2 3/8 0 4/7 6 5");
/// assert_eq!(Goal::of(&board), Goal::Spiral);
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// `1 2 ... 0`, as the puzzle is sold.
    #[default]
    Last,
    /// `0 1 2 ...`, as in research papers.
    First,
    /// Clockwise from the first cell inwards, ending on the blank.
    Spiral,
    /// Any board.
    Board(Board),
    /// The first row of [`Last`](Self::Last).
    TopRow,
    /// Its first column.
    LeftColumn,
    /// Its first row and its first column.
    Fringe,
    /// Every tile in the row that it has there.
    Rows,
    /// Every tile in the column that it has there.
    Columns,
    /// Every tile on the colour that it has there.
    Checkerboard,
    /// Any partial goal.
    Partial(GoalSet),
}

impl Goal {
    /// The whole goals that have names, and suit every size.
    pub const NAMED: &[Goal] = &[Goal::Last, Goal::First, Goal::Spiral];

    /// The partial goals that have names, and suit every size.
    pub const NAMED_PARTIAL: &[Goal] = &[
        Goal::TopRow,
        Goal::LeftColumn,
        Goal::Fringe,
        Goal::Rows,
        Goal::Columns,
        Goal::Checkerboard,
    ];

    /// The goal as a board of `size`. Fails if the goal is of another size, or is partial.
    pub fn board(&self, size: Size) -> Result<Board> {
        self.set(size)?.whole_for("this").cloned()
    }

    /// The boards of `size` that meet the goal. Fails if the goal is of another size.
    pub fn set(&self, size: Size) -> Result<GoalSet> {
        let cells = size.cells();
        let last = || Board::from_permutation(size, (1..cells).chain([0]));
        let row = |cell| size.locate(cell).0;
        let column = |cell| size.locate(cell).1;
        let open = |is_open: &dyn Fn(usize) -> bool| GoalSet::with_open_cells(&last(), is_open);
        let alike = |key: &dyn Fn(usize) -> usize| GoalSet::named(self.name(), &last(), key);
        let set = match self {
            Goal::Last => last().into(),
            Goal::First => Board::from_permutation(size, 0..cells).into(),
            Goal::Spiral => spiral(size).into(),
            Goal::Board(board) => board.into(),
            Goal::TopRow => open(&|cell| row(cell) > 0),
            Goal::LeftColumn => open(&|cell| column(cell) > 0),
            Goal::Fringe => open(&|cell| row(cell) > 0 && column(cell) > 0),
            Goal::Rows => alike(&row),
            Goal::Columns => alike(&column),
            Goal::Checkerboard => alike(&|cell| size.colour(cell)),
            Goal::Partial(set) => set.clone(),
        };
        set.example().check_is_goal_for(size)?;
        Ok(set)
    }

    /// The goal that a board or a set of boards is, by name if it has one.
    pub fn of(goal: impl Into<GoalSet>) -> Goal {
        let set = goal.into();
        let is_same = |named: &&Goal| named.set(set.size()).is_ok_and(|named| named == set);
        let candidates = match set.whole() {
            Some(_) => Goal::NAMED,
            None => Goal::NAMED_PARTIAL,
        };
        match (candidates.iter().find(is_same), set.whole()) {
            (Some(named), _) => named.clone(),
            (None, Some(board)) => Goal::Board(board.clone()),
            (None, None) => Goal::Partial(set),
        }
    }

    /// The size that the goal fixes, if it does.
    pub fn size(&self) -> Option<Size> {
        match self {
            Goal::Board(board) => Some(board.size()),
            Goal::Partial(set) => Some(set.size()),
            _ => None,
        }
    }

    /// The name, which is empty if it has none.
    fn name(&self) -> &'static str {
        match self {
            Goal::Last => "last",
            Goal::First => "first",
            Goal::Spiral => "spiral",
            Goal::TopRow => "top-row",
            Goal::LeftColumn => "left-column",
            Goal::Fringe => "fringe",
            Goal::Rows => "rows",
            Goal::Columns => "columns",
            Goal::Checkerboard => "checkerboard",
            Goal::Board(_) | Goal::Partial(_) => "",
        }
    }
}

fn spiral(size: Size) -> Board {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut numbers = vec![0; size.cells()];
    let mut turns = 0;
    let mut cell = 0;
    for number in 1..size.cells() {
        numbers[cell] = number;
        cell = loop {
            match size.step(cell, CLOCKWISE[turns % CLOCKWISE.len()]) {
                Some(ahead) if numbers[ahead] == 0 => break ahead,
                _ => turns += 1,
            }
        };
    }
    Board::from_permutation(size, numbers.into_iter())
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Goal::Board(board) => write!(f, "{board}"),
            Goal::Partial(set) => write!(f, "{set}"),
            named => f.write_str(named.name()),
        }
    }
}
