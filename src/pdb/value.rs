//! One table's values for a board.

use super::{
    descent::Descent,
    pattern::{Pattern, TableKind},
    projection::{Placed, Projection},
    table::Table,
};
use crate::{
    error::{Error, Result},
    puzzle::{Board, GoalSet, Position, Size, Symmetry, Tile},
    rank::members,
};

/// The moves that some of a board's tiles need, if the others cost nothing to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatternValue {
    /// The tiles, in the order that the goal has them.
    pub tiles: Vec<Tile>,
    /// No solution moves them less often.
    pub moves: usize,
}

impl Table {
    /// The table's lower bound on the moves from `board` to `goal`: the largest of its
    /// [`values`](Self::values).
    pub fn value(&self, board: &Board, goal: &Board) -> Result<usize> {
        let values = self.values(board, goal)?.into_iter();
        Ok(values.map(|value| value.moves).fold(0, usize::max))
    }

    /// The value of each group of tiles that the table serves, once it is turned or reflected to
    /// fit `goal`. It is an error if it fits in no way, or if `board` cannot reach `goal`.
    ///
    /// ```
    /// use slidetile::{Board, Resources, pdb::Table};
    ///
    /// # let path = std::path::Path::new("tests/fixtures/v1/tables/4x2-3tiles-7-3.v1.pdb");
    /// let table = Table::open(path, Resources::default())?;
    /// let goal: Board = "1 2/3 4/5 6/7 0".parse()?;
    /// let board: Board = "2 4/1 6/3 0/5 7".parse()?;
    ///
    /// let values = table.values(&board, &goal)?;
    /// let tiles: Vec<usize> = values[0].tiles.iter().map(|tile| tile.number()).collect();
    /// assert_eq!((tiles, values[0].moves), (vec![1, 2, 3], 3));
    /// assert_eq!(table.value(&board, &goal)?, 3);
    /// # Ok::<(), slidetile::Error>(())
    /// ```
    pub fn values(&self, board: &Board, goal: &Board) -> Result<Vec<PatternValue>> {
        let set = GoalSet::from(goal);
        set.whole_for("a table's value")?;
        set.check(board)?;
        let fits = fits(self.pattern(), goal.size(), goal.blank().index());
        if fits.is_empty() {
            let name = self.pattern().file_name();
            let size = goal.size();
            let fault = format!("table {name} cannot be turned to fit this {size} goal");
            return Err(Error::input(fault));
        }
        let position = Position::new(board, goal);
        position.check_solvable()?;
        let value = |placed: Placed| {
            let projection = Projection::new(goal.size(), placed);
            Ok(PatternValue {
                tiles: tiles_on(goal, placed.cells),
                moves: Descent::distance(self, &projection, &position)?.into(),
            })
        };
        fits.into_iter().map(value).collect()
    }
}

/// The tiles whose homes are `cells`.
pub(crate) fn tiles_on(goal: &Board, cells: u32) -> Vec<Tile> {
    let tile = |home: u32| goal.tiles()[home as usize];
    members(cells).map(tile).collect()
}

/// Each set of a board's tiles that is `pattern`, turned in some way.
fn fits(pattern: Pattern, size: Size, home: usize) -> Vec<Placed> {
    let mut fits: Vec<Placed> = Vec::new();
    if pattern.kind != TableKind::Additive {
        return fits;
    }
    for symmetry in Symmetry::all() {
        if symmetry.size(size) != pattern.size || pattern.has_home(symmetry.cell(size, home)) {
            continue;
        }
        let cells = symmetry.inverse().cells(pattern.size, pattern.cells);
        let is_new = fits.iter().all(|known| known.cells != cells);
        if is_new && Pattern::turned(size, cells, home, symmetry) == pattern {
            fits.push(Placed {
                cells,
                pattern,
                symmetry,
            });
        }
    }
    fits
}
