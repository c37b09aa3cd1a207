"""Boards and sizes, from the forms that callers have to those that the engine takes."""

import math
import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

BoardLike: TypeAlias = str | ArrayLike
"""Any text that the command reads as a board, a nested list, or an array."""

BoardsLike: TypeAlias = ArrayLike | Sequence[str]
"""Integers of the shape `(n, rows, columns)` or `(n, cells)`, or a text for each board."""

SizeLike: TypeAlias = str | int | tuple[int, int]
"""`"3x4"`, `(3, 4)`, or the side of a square."""

Tiles: TypeAlias = NDArray[np.uint8] | NDArray[np.uint16]
"""Boards of the shape `(n, rows, columns)`. The type is `uint8` up to 256 cells."""

NAMED_GOALS = ("last", "first", "spiral")
FEWEST_CELLS = 4


def board_text(board: BoardLike) -> str:
    if isinstance(board, str):
        return board
    array = _integers(board)
    if array.ndim not in (1, 2):
        raise InputError(f"one board has the shape (rows, columns) or (cells,), not {array.shape}")
    return "/".join(" ".join(map(str, row)) for row in np.atleast_2d(array).tolist())


def size_text(size: SizeLike) -> str:
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)


def whole_number(name: str, value: SupportsIndex, most: int = 2**64 - 1) -> int:
    number = operator.index(value)
    if not 0 <= number <= most:
        raise InputError(f"{name} cannot be {number}: give a whole number from 0 to {most}")
    return number


def stacked(boards: BoardsLike, size: str | None, goal: str | None) -> NDArray[np.uint16]:
    """A private copy of the boards, of the shape `(n, rows, columns)`."""
    if isinstance(boards, str):
        raise InputError("many boards are an array or a list, not one text")
    if isinstance(boards, Sequence) and not boards:
        return np.empty((0, *_board_shape(FEWEST_CELLS, size, goal)), np.uint16)
    if isinstance(boards, Sequence) and isinstance(boards[0], str):
        boards = [_read_row(row, board_text(text), size) for row, text in enumerate(boards)]
    array = _shaped(_integers(boards), size, goal)
    _check_range(array)
    return np.array(array, dtype=np.uint16, order="C")


def _read_row(row: int, text: str, size: str | None) -> Any:
    try:
        return _native.read_board(text, size)[0]
    except InputError as error:
        raise InputError(f"row {row}: {error}") from None


def _integers(values: object) -> NDArray[np.integer[Any]]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(_raggedness(values)) from None
    if array.dtype.kind not in "iu":
        raise InputError(f"tiles must be integers, not {array.dtype}")
    return array


def _raggedness(rows: Any) -> str:
    shapes = [np.shape(np.array(row, dtype=object)) for row in rows]
    for row, shape in enumerate(shapes):
        if shape != shapes[0]:
            return f"row {row}: its shape is {shape}, but that of row 0 is {shapes[0]}"
    return "row 0: its own rows differ in length"


def _shaped(array: NDArray[Any], size: str | None, goal: str | None) -> NDArray[Any]:
    if array.ndim not in (2, 3):
        raise InputError(f"many boards have the shape (n, rows, columns) or (n, cells), not {array.shape}")
    if size is None and array.ndim == 3:
        return array
    shape = _board_shape(array.shape[1], size, goal)
    if array.shape[1:] not in (shape, (math.prod(shape),)):
        raise InputError(f"an array of the shape {array.shape} does not hold {size_text(shape)} boards")
    return array.reshape(len(array), *shape)


def _board_shape(cells: int, size: str | None, goal: str | None) -> tuple[int, int]:
    """Without a size, flat boards of so many cells take the goal's shape, or else are squares."""
    if size is not None:
        return _native.read_size(size)
    if goal is not None and goal.strip().lower() not in NAMED_GOALS:
        _, rows, columns = _native.read_board(goal, None).shape
        return rows, columns
    side = math.isqrt(cells)
    if side * side != cells:
        raise InputError(f"boards of {cells} cells are not square: give size, or the shape (n, rows, columns)")
    return side, side


def _check_range(boards: NDArray[Any]) -> None:
    """A number that is no tile could become one as it is narrowed."""
    _, rows, columns = boards.shape
    cells = rows * columns
    if boards.size > 0 and (boards.min() < 0 or int(boards.max()) >= cells):
        is_stray = (boards < 0) | (boards >= cells)
        place = np.unravel_index(is_stray.argmax(), boards.shape)
        raise InputError(f"row {place[0]}: a {rows}x{columns} board has tiles 0 to {cells - 1}, not {boards[place]}")
