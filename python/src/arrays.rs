//! Boards as arrays, and back.

use crate::errors::{Raised, Result};
use numpy::{Element, IntoPyArray, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;
use slidetile::{Board, Size, Tile};

/// The tiles of boards of one size. In Python it has the shape `(n, rows, columns)`, and the
/// smallest type that holds the tiles.
#[derive(Clone)]
pub struct BoardArray {
    pub size: Size,
    numbers: Vec<u16>,
}

impl BoardArray {
    pub fn new(size: Size) -> BoardArray {
        let numbers = Vec::new();
        BoardArray { size, numbers }
    }

    pub fn of(size: Size, boards: &[Board]) -> BoardArray {
        let mut array = BoardArray::new(size);
        boards.iter().for_each(|board| array.push(board));
        array
    }

    /// The boards of several arrays, one after another.
    pub fn joined(size: Size, parts: &[BoardArray]) -> Result<BoardArray> {
        let mut whole = BoardArray::new(size);
        whole.reserve(parts.iter().map(BoardArray::count).sum())?;
        parts
            .iter()
            .for_each(|part| whole.numbers.extend(&part.numbers));
        Ok(whole)
    }

    pub fn copy_of(array: &PyReadonlyArray3<u16>) -> Result<BoardArray> {
        let shape = array.shape();
        let mut copy = BoardArray::new(Size::new(shape[1], shape[2])?);
        copy.reserve(shape[0])?;
        copy.numbers.extend(array.as_slice().map_err(PyErr::from)?);
        Ok(copy)
    }

    pub fn count(&self) -> usize {
        self.numbers.len() / self.size.cells()
    }

    pub fn board(&self, row: usize) -> slidetile::Result<Board> {
        let cells = self.size.cells();
        let numbers = self.numbers[row * cells..][..cells].iter();
        let numbers: Vec<usize> = numbers.map(|&number| number.into()).collect();
        Board::with_repeats(self.size, &numbers)
    }

    /// Makes room for so many `boards`. A failed allocation would end the interpreter.
    pub fn reserve(&mut self, boards: usize) -> Result<()> {
        let tiles = boards.saturating_mul(self.size.cells());
        let reserved = self.numbers.try_reserve_exact(tiles);
        reserved.map_err(|_| Raised::limit(format!("there is no memory for {boards} boards")))
    }

    pub fn push(&mut self, board: &Board) {
        let tiles = board.tiles().iter().copied().map(Tile::number);
        self.numbers.extend(tiles.map(|number| number as u16));
    }
}

impl<'py> IntoPyObject<'py> for BoardArray {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let shape = [self.count(), self.size.rows(), self.size.columns()];
        if u8::try_from(self.size.cells() - 1).is_err() {
            return Ok(self.numbers.into_pyarray(py).reshape(shape)?.into_any());
        }
        let bytes: Vec<u8> = self.numbers.iter().map(|&number| number as u8).collect();
        Ok(bytes.into_pyarray(py).reshape(shape)?.into_any())
    }
}

/// Values that become an array of one dimension.
pub struct Vector<T>(pub Vec<T>);

impl<'py, T: Element> IntoPyObject<'py> for Vector<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0.into_pyarray(py).into_any())
    }
}
