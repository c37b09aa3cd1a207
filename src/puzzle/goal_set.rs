//! The boards that count as solved.

use super::{
    board::{Board, is_solvable},
    labels::Labels,
    position::Position,
    size::Size,
};
use crate::{
    error::{Detail, Error, Result},
    units,
};
use std::{fmt, sync::Arc};

/// How a cell is written if any tile may end on it.
pub(crate) const ANY_TILE: &str = "?";

/// The boards of one size that count as solved. A *whole* goal is one board, and converts from it.
/// A *partial* goal stands for many, since it has `?` cells or repeated tiles.
/// [`Goal::set`](crate::Goal::set) makes either.
///
/// It prints as a board does, or as its name if it is `rows`, `columns` or `checkerboard`.
///
/// ```
/// use slidetile::{Board, Goal};
///
/// let goal = Goal::TopRow.set("3x3".parse()?)?;
/// assert_eq!(goal.to_string(), "1 2 3/? ? ?/? ? ?");
/// assert!(goal.contains(&"1 2 3/8 0 4/7 6 5".parse::<Board>()?));
/// assert!(goal.whole().is_none());
/// # Ok::<(), slidetile::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GoalSet {
    example: Board,
    partial: Option<Arc<PartialGoal>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PartialGoal {
    labels: Labels,
    /// For each number, the label of the tiles that have it, if a board may have such a tile.
    by_number: Box<[Option<u16>]>,
    /// The label of the `?` cells, if there are any.
    any_label: Option<usize>,
    /// The name of a goal that numbers and `?` cannot express.
    name: Option<&'static str>,
}

impl GoalSet {
    /// The goal that is `example`, except that any tile may end on a cell that `is_open`. If the
    /// blank is on such a cell, it may end on all of them.
    pub(crate) fn with_open_cells(example: &Board, is_open: impl Fn(usize) -> bool) -> GoalSet {
        let key = |cell: usize| (!is_open(cell)).then(|| example.tiles()[cell]);
        let labels = Labels::new(example.size(), example.blank().index(), key);
        let any_label = (0..example.size().cells()).find(|&cell| is_open(cell));
        GoalSet::new(example, labels, any_label, None)
    }

    /// The goal that each tile of `example` is on a cell with the same `key` as its own there.
    pub(super) fn named(
        name: &'static str,
        example: &Board,
        key: impl Fn(usize) -> usize,
    ) -> GoalSet {
        let labels = Labels::new(example.size(), example.blank().index(), key);
        GoalSet::new(example, labels, None, Some(name))
    }

    /// The goal that has some `labels`, for a table's count.
    pub(crate) fn of_labels(labels: &Labels) -> GoalSet {
        let home = labels.blank_home;
        let numbers = (1..=home).chain([0]).chain(home + 1..labels.size.cells());
        let example = Board::from_permutation(labels.size, numbers);
        GoalSet::new(&example, labels.clone(), None, Some("pattern"))
    }

    fn new(
        example: &Board,
        labels: Labels,
        any_label: Option<usize>,
        name: Option<&'static str>,
    ) -> GoalSet {
        let example = example.clone();
        let cells = 0..example.size().cells();
        if cells.clone().all(|cell| labels.of(cell) == cell) && example.has_distinct_tiles() {
            let partial = None;
            return GoalSet { example, partial };
        }
        let mut by_number = vec![any_label.map(|label| label as u16); cells.len()];
        for (tile, &label) in example.tiles().iter().zip(&labels.by_cell) {
            by_number[tile.number()] = Some(label);
        }
        by_number[0] = Some(labels.blank_home as u16);
        let partial = PartialGoal {
            labels,
            by_number: by_number.into(),
            any_label,
            name,
        };
        let partial = Some(Arc::new(partial));
        GoalSet { example, partial }
    }

    /// The size of its boards.
    pub fn size(&self) -> Size {
        self.example.size()
    }

    /// The one board of a whole goal.
    pub fn whole(&self) -> Option<&Board> {
        self.partial.is_none().then_some(&self.example)
    }

    /// One of its boards. A [`Scrambler`](crate::Scrambler) makes boards for the goal of it.
    pub fn example(&self) -> &Board {
        &self.example
    }

    /// Whether it is written with `?` on the cell that has this index.
    pub fn is_open(&self, cell: usize) -> bool {
        let is_any = |partial: &PartialGoal| Some(partial.labels.of(cell)) == partial.any_label;
        self.partial.as_deref().is_some_and(is_any)
    }

    /// The first cell whose tile is interchangeable with that of the cell that has this index.
    pub fn first_alike(&self, cell: usize) -> usize {
        self.labels().map_or(cell, |labels| labels.of(cell))
    }

    /// Whether `board` is one of its boards.
    pub fn contains(&self, board: &Board) -> bool {
        let Some(labels) = self.labels() else {
            return *board == self.example;
        };
        self.check(board).is_ok() && labels.is_met(&self.position(board))
    }

    /// Fails unless `board` has the goal's size and the goal's tiles.
    pub fn check(&self, board: &Board) -> Result<()> {
        self.example.check_is_goal_for(board.size())?;
        match &self.partial {
            Some(partial) if !self.example.has_distinct_tiles() => {
                self.compare_tiles(partial, board)
            }
            _ => board.check_has_distinct_tiles(),
        }
    }

    fn compare_tiles(&self, partial: &PartialGoal, board: &Board) -> Result<()> {
        let copies = |board: &Board| {
            let mut copies = vec![0; board.size().cells()];
            let tiles = board.tiles().iter();
            tiles.for_each(|tile| copies[tile.number()] += 1);
            copies
        };
        let wanted = copies(&self.example);
        let found = copies(board);
        let matters = |number: usize| {
            partial.any_label.is_none()
                || partial.by_number[number].map(usize::from) != partial.any_label
        };
        let differs = |&number: &usize| matters(number) && wanted[number] != found[number];
        let Some(number) = (1..wanted.len()).find(differs) else {
            return Ok(());
        };
        let wanted = units::counted(wanted[number], "tile");
        let found = found[number];
        Err(Error::input(format!(
            "the goal has {wanted} numbered {number}, but the board has {found}"
        )))
    }

    /// The one board of a whole goal. For a partial goal, the error names the `feature`.
    pub(crate) fn whole_for(&self, feature: &str) -> Result<&Board> {
        let feature = || feature.into();
        self.whole()
            .ok_or_else(|| Detail::WholeGoalOnly { feature: feature() }.into())
    }

    /// The labels of a partial goal.
    pub(crate) fn labels(&self) -> Option<&Labels> {
        self.partial.as_deref().map(|partial| &partial.labels)
    }

    /// Whether all solutions of a board have one parity.
    pub(crate) fn has_parity(&self) -> bool {
        self.labels().is_none_or(Labels::has_parity)
    }

    /// The position of a board that has been [checked](Self::check).
    pub(crate) fn position(&self, board: &Board) -> Position {
        let Some(partial) = &self.partial else {
            return Position::new(board, &self.example);
        };
        let numbers = board.tiles().iter().map(|tile| tile.number());
        let labels = numbers.filter_map(|number| partial.by_number[number]);
        Position::from_tiles(self.size(), labels.collect(), partial.labels.blank_home)
    }

    /// An error that says why a `position` cannot reach the goal, if it cannot.
    pub(crate) fn check_solvable(&self, position: &Position) -> Result<()> {
        match self.labels() {
            Some(labels) if labels.is_always_solvable() => Ok(()),
            _ => position.check_solvable(),
        }
    }
}

impl Board {
    /// Whether some moves lead to `goal`. They do for half of all boards of a whole goal's size, and
    /// for all boards whose goal has interchangeable tiles.
    ///
    /// ```
    /// use slidetile::Board;
    ///
    /// let goal: Board = "1 2/3 0".parse()?;
    /// assert!("0 1/3 2".parse::<Board>()?.can_reach(&goal));
    /// assert!(!"2 1/3 0".parse::<Board>()?.can_reach(&goal));
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn can_reach(&self, goal: impl Into<GoalSet>) -> bool {
        let goal = goal.into();
        if goal.check(self).is_err() {
            return false;
        }
        match goal.whole() {
            Some(whole) => is_solvable(self.size(), &self.homes(whole), self.blank().index()),
            None => goal.check_solvable(&goal.position(self)).is_ok(),
        }
    }
}

impl From<Board> for GoalSet {
    fn from(example: Board) -> GoalSet {
        if !example.has_distinct_tiles() {
            return GoalSet::with_open_cells(&example, |_| false);
        }
        let partial = None;
        GoalSet { example, partial }
    }
}

impl From<&Board> for GoalSet {
    fn from(board: &Board) -> GoalSet {
        board.clone().into()
    }
}

impl From<&GoalSet> for GoalSet {
    fn from(goal: &GoalSet) -> GoalSet {
        goal.clone()
    }
}

/// A board equals the whole goal that it is.
impl PartialEq<GoalSet> for Board {
    fn eq(&self, goal: &GoalSet) -> bool {
        goal.whole() == Some(self)
    }
}

impl fmt::Display for GoalSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(partial) = &self.partial else {
            return self.example.fmt(f);
        };
        if let Some(name) = partial.name {
            return f.write_str(name);
        }
        let word = |cell: usize| match self.is_open(cell) {
            true => ANY_TILE.into(),
            false => self.example.tiles()[cell].number().to_string(),
        };
        let words: Vec<String> = (0..self.size().cells()).map(word).collect();
        let rows = words.chunks(self.size().columns()).map(|row| row.join(" "));
        f.write_str(&Vec::from_iter(rows).join("/"))
    }
}

impl fmt::Debug for GoalSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "GoalSet({self})")
    }
}
