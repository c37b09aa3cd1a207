//! Makes boards and goals of what callers give. Only text goes through the text reader.

use crate::{
    arrays::BoardArray,
    errors::{Raised, Result},
    problems::{Goals, Problems},
    settings::Keywords,
};
use numpy::PyReadonlyArray3;
use pyo3::{prelude::*, types::PyDict};
use slidetile::{Board, Goal, GoalSet, Instance, ReadOptions, Reader, Size, units};
use std::sync::Arc;

/// One board as a caller gives it.
#[derive(FromPyObject)]
pub enum GivenBoard {
    Text(String),
    Tiles(Tiles),
}

/// The numbers of an array, with 0 for the blank.
#[derive(FromPyObject)]
pub enum Tiles {
    Rows(Vec<Vec<usize>>),
    Flat(Vec<usize>),
}

impl Tiles {
    fn size(&self) -> slidetile::Result<Option<Size>> {
        let Tiles::Rows(rows) = self else {
            return Ok(None);
        };
        let columns = rows.first().map_or(0, Vec::len);
        Ok(Some(Size::new(rows.len(), columns)?))
    }

    fn numbers(&self) -> Vec<usize> {
        match self {
            Tiles::Rows(rows) => rows.concat(),
            Tiles::Flat(numbers) => numbers.clone(),
        }
    }

    /// Flat tiles take the `size`.
    fn board(&self, size: Size) -> slidetile::Result<Board> {
        Board::with_repeats(self.size()?.unwrap_or(size), &self.numbers())
    }
}

/// The keywords that say what boards mean: `size`, `blank`, and `goal` or `goals`.
#[pyclass(frozen, module = "slidetile._native")]
pub struct Reading {
    /// The options, with the goal if that is text.
    options: ReadOptions,
    goal_tiles: Option<Tiles>,
    /// A goal for each board.
    goals: Option<Arc<BoardArray>>,
}

#[pymethods]
impl Reading {
    #[new]
    pub fn new(keywords: &Bound<PyDict>) -> Result<Reading> {
        let keywords = Keywords(keywords);
        let mut options = ReadOptions::default();
        options.size = keywords.parsed("size")?;
        // In text, a negative number is taken for the blank in any case.
        let blank: Option<i64> = keywords.get("blank")?;
        options.blank = blank.and_then(|number| number.try_into().ok());
        let mut goal_tiles = None;
        match keywords.get("goal")? {
            Some(GivenBoard::Text(text)) => options.goal = Some(text),
            Some(GivenBoard::Tiles(tiles)) => goal_tiles = Some(tiles),
            None => {}
        }
        let goals: Option<PyReadonlyArray3<u16>> = keywords.get("goals")?;
        let goals = goals.as_ref().map(BoardArray::copy_of).transpose()?;
        options.size = options.size.or(goals.as_ref().map(|goals| goals.size));
        options.check()?;
        Ok(Reading {
            options,
            goal_tiles,
            goals: goals.map(Arc::new),
        })
    }

    /// The rows and columns of flat boards of so many `cells`.
    fn flat_shape(&self, cells: usize) -> Result<(usize, usize)> {
        let size = self.flat_size(cells)?;
        Ok((size.rows(), size.columns()))
    }

    /// The goal of boards of a size, as an array of one.
    fn goal_board(&self, size: &str) -> Result<BoardArray> {
        let goal = self.goal(size.parse()?)?;
        if (0..goal.size().cells()).any(|cell| goal.is_open(cell)) {
            return Err(Raised::input(format!(
                "the goal {goal} is many boards, and no array"
            )));
        }
        Ok(BoardArray::of(
            goal.size(),
            std::slice::from_ref(goal.example()),
        ))
    }

    /// A board that is given as text, as an array of one.
    fn read(&self, text: &str) -> Result<BoardArray> {
        let (board, _) = self.instance_of_text(text)?.boards?;
        Ok(BoardArray::of(board.size(), &[board]))
    }
}

impl Reading {
    /// The goal of boards of a size.
    pub fn goal(&self, size: Size) -> Result<GoalSet> {
        self.check_has_one_goal()?;
        match (&self.goal_tiles, &self.options.goal) {
            (Some(tiles), _) => {
                let in_goal = |error| Raised::input(format!("in the goal: {error}"));
                Ok(Goal::Board(tiles.board(size).map_err(in_goal)?).set(size)?)
            }
            (None, Some(text)) => Ok(self.options.read_goal(text, size)?),
            (None, None) => Ok(Goal::default().set(size)?),
        }
    }

    fn check_has_one_goal(&self) -> Result<()> {
        match self.goals {
            Some(_) => Err(Raised::input(
                "a goal for each board needs many boards: give one goal here",
            )),
            None => Ok(()),
        }
    }

    pub fn problems(&self, boards: &PyReadonlyArray3<u16>) -> Result<Problems> {
        let boards = BoardArray::copy_of(boards)?;
        let goals = match &self.goals {
            None => Goals::ForAll(self.goal(boards.size)?),
            Some(goals) if goals.count() == boards.count() => Goals::ForEach(goals.clone()),
            Some(goals) => {
                let goals = units::counted(goals.count() as u64, "goal");
                let boards = units::counted(boards.count() as u64, "board");
                return Err(Raised::input(format!(
                    "{goals} for {boards}: give one for all, or one for each"
                )));
            }
        };
        Ok(Problems { boards, goals })
    }

    pub fn instance(&self, given: &GivenBoard) -> Result<Instance> {
        self.check_has_one_goal()?;
        let tiles = match given {
            GivenBoard::Text(text) => return self.instance_of_text(text),
            GivenBoard::Tiles(tiles) => tiles,
        };
        let size = match self.options.size.or(tiles.size()?) {
            Some(size) => size,
            None => self.flat_size(tiles.numbers().len())?,
        };
        let board = tiles.board(size)?;
        if board.size() != size {
            let fault = format!(
                "the board is {}, but the size given is {size}",
                board.size()
            );
            return Err(Raised::input(fault));
        }
        let goal = self.goal(size)?;
        goal.check(&board)?;
        Ok(Instance::new("1", board, goal))
    }

    fn instance_of_text(&self, text: &str) -> Result<Instance> {
        let mut options = self.options.clone();
        if let Some(tiles) = &self.goal_tiles {
            options.size = options.size.or(tiles.size()?);
            // The reader must know of a goal with repeated tiles, to take boards that have them.
            let size = self.flat_size(tiles.numbers().len());
            let goal = size.and_then(|size| self.goal(size));
            let partial = goal.ok().filter(|goal| goal.whole().is_none());
            options.goal = partial.map(|goal| goal.to_string());
        }
        let mut instance = Reader::typed(text, options).start_and_goal()?;
        if let (Ok((_, stated)), Some(_)) = (&mut instance.boards, &self.goal_tiles) {
            let given = self.goal(stated.size())?;
            if Goal::of(&*stated) != Goal::default() && *stated != given {
                let fault =
                    format!("the text has the goal {stated}, but the goal given is {given}");
                return Err(Raised::input(fault));
            }
            *stated = given;
        }
        Ok(instance)
    }

    /// Flat boards take the given size, or the goal's, or else are squares.
    fn flat_size(&self, cells: usize) -> Result<Size> {
        if let Some(size) = self.options.size.or(self.goal_size()?) {
            return Ok(size);
        }
        let side = cells.isqrt();
        if side * side != cells {
            return Err(Raised::input(format!(
                "boards of {cells} cells are not square: give size, or an array that has their rows"
            )));
        }
        Ok(Size::new(side, side)?)
    }

    fn goal_size(&self) -> Result<Option<Size>> {
        if let Some(tiles) = &self.goal_tiles {
            return Ok(tiles.size()?);
        }
        let size_of = |text: &str| text.parse::<Goal>().ok()?.size();
        let of_board = |text: &str| {
            let mut options = self.options.clone();
            options.goal = None;
            Some(Instance::parse(text, options).ok()?.boards.ok()?.0.size())
        };
        let text = self.options.goal.as_deref();
        Ok(text.and_then(|text| of_board(text).or_else(|| size_of(text))))
    }
}
