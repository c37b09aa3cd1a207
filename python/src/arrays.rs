//! Boards as arrays, and back.

use crate::errors::{Raised, Result};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use slidetile::{Board, Size, Tile};

/// An array of the shape `(n, rows, columns)`.
pub struct Stack<'a> {
    pub size: Size,
    numbers: &'a [u16],
}

impl<'a> Stack<'a> {
    /// No Python code may hold `array`, since it is read without the interpreter's lock.
    pub fn of(array: &'a PyReadonlyArray3<u16>) -> Result<Stack<'a>> {
        let shape = array.shape();
        Ok(Stack {
            size: Size::new(shape[1], shape[2])?,
            numbers: array.as_slice().map_err(PyErr::from)?,
        })
    }

    pub fn count(&self) -> usize {
        self.numbers.len() / self.size.cells()
    }

    pub fn board(&self, row: usize) -> Result<Board> {
        let cells = self.size.cells();
        let numbers = self.numbers[row * cells..][..cells].iter();
        let numbers: Vec<usize> = numbers.map(|&number| number.into()).collect();
        Board::new(self.size, &numbers)
            .map_err(|error| Raised::input(format!("row {row}: {error}")))
    }
}

/// The tiles of boards of one size, in the smallest type that holds them.
pub struct Pile {
    size: Size,
    numbers: Numbers,
}

enum Numbers {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
}

impl Pile {
    pub fn new(size: Size) -> Pile {
        let numbers = match u8::try_from(size.cells() - 1) {
            Ok(_) => Numbers::Bytes(Vec::new()),
            Err(_) => Numbers::Words(Vec::new()),
        };
        Pile { size, numbers }
    }

    pub fn of(size: Size, boards: &[Board]) -> Pile {
        let mut pile = Pile::new(size);
        boards.iter().for_each(|board| pile.push(board));
        pile
    }

    /// Makes room for so many `boards`. A failed allocation would end the interpreter.
    pub fn reserve(&mut self, boards: usize) -> Result<()> {
        let tiles = boards.saturating_mul(self.size.cells());
        let reserved = match &mut self.numbers {
            Numbers::Bytes(bytes) => bytes.try_reserve_exact(tiles),
            Numbers::Words(words) => words.try_reserve_exact(tiles),
        };
        reserved.map_err(|_| Raised::limit(format!("there is no memory for {boards} boards")))
    }

    pub fn push(&mut self, board: &Board) {
        let tiles = board.tiles().iter().copied().map(Tile::number);
        match &mut self.numbers {
            Numbers::Bytes(bytes) => bytes.extend(tiles.map(|number| number as u8)),
            Numbers::Words(words) => words.extend(tiles.map(|number| number as u16)),
        }
    }
}

impl<'py> IntoPyObject<'py> for Pile {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    /// An array of the shape `(n, rows, columns)`.
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let size = self.size;
        let shape = |tiles: usize| [tiles / size.cells(), size.rows(), size.columns()];
        Ok(match self.numbers {
            Numbers::Bytes(bytes) => {
                let shape = shape(bytes.len());
                bytes.into_pyarray(py).reshape(shape)?.into_any()
            }
            Numbers::Words(words) => {
                let shape = shape(words.len());
                words.into_pyarray(py).reshape(shape)?.into_any()
            }
        })
    }
}

/// The rows and columns of a size that is given as text.
#[pyfunction]
pub fn read_size(text: &str) -> Result<(usize, usize)> {
    let size: Size = text.parse()?;
    Ok((size.rows(), size.columns()))
}

/// A board that is given as text, as an array of one.
#[pyfunction]
pub fn read_board(text: &str, size: Option<&str>) -> Result<Pile> {
    let board = Board::parse(text, size.map(str::parse).transpose()?)?;
    Ok(Pile::of(board.size(), &[board]))
}
