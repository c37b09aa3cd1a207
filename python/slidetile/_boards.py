"""Boards and sizes, from the forms that callers have to those that the engine takes."""

import math
import operator
from collections.abc import Mapping, Sequence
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

PlainBoard: TypeAlias = str | tuple[int, ...] | tuple[tuple[int, ...], ...]
"""One board as the engine takes it: a text, or its tiles with 0 for the blank."""

MovesLike: TypeAlias = ArrayLike | Sequence[str]
"""For each board, the place of one move in `UDLR`, or a text of any moves."""

FEWEST_CELLS = 4
MOVES = 4


def plain_board(board: BoardLike, blank: int | None) -> PlainBoard:
    if isinstance(board, str):
        return board
    array = _renumbered(_integers(board), blank)
    if array.ndim not in (1, 2):
        raise InputError(f"one board has the shape (rows, columns) or (cells,), not {array.shape}")
    if (array < 0).any():
        raise InputError(f"{array.min()} is not a tile: if it is the blank, give blank={array.min()}")
    return tuple(array.tolist()) if array.ndim == 1 else tuple(map(tuple, array.tolist()))


def size_text(size: SizeLike) -> str:
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)


def whole_number(name: str, value: SupportsIndex, most: int = 2**64 - 1) -> int:
    number = operator.index(value)
    if not 0 <= number <= most:
        raise InputError(f"{name} cannot be {number}: give a whole number from 0 to {most}")
    return number


def stacked(boards: BoardsLike, keywords: Mapping[str, Any]) -> NDArray[np.uint16]:
    """The boards in the shape `(n, rows, columns)`, with 0 for the blank."""
    reading = _native.Reading(keywords)
    blank = keywords.get("blank")
    if isinstance(boards, str):
        raise InputError("many boards are an array or a list, not one text: for one board, give [board]")
    if isinstance(boards, Sequence) and not boards:
        return np.empty((0, *reading.flat_shape(FEWEST_CELLS)), np.uint16)
    if isinstance(boards, Sequence) and isinstance(boards[0], str):
        array = _integers([_read_row(row, board, reading, blank) for row, board in enumerate(boards)])
    else:
        array = _renumbered(_integers(boards), blank)
        if _is_one_board(array):
            raise InputError(
                f"this is one board, of the shape {array.shape}, but many boards have the shape"
                " (n, rows, columns) or (n, cells): give [board]"
            )
    array = _shaped(array, reading, has_size="size" in keywords)
    _check_range(array)
    return np.require(array, np.uint16, ["C", "A"])


def is_many_boards(boards: BoardLike | BoardsLike, blank: int | None) -> bool:
    """Whether something that may be one board is several. Flat boards have a blank in every row."""
    if isinstance(boards, str):
        return False
    if isinstance(boards, Sequence) and boards and isinstance(boards[0], str):
        return True
    array = _integers(boards)
    return array.ndim == 3 or (array.ndim == 2 and bool(((array == (blank or 0)).sum(axis=1) == 1).all()))


def plain_moves(moves: MovesLike, boards: int) -> list[str] | bytes:
    """The moves for so many `boards`, as the engine takes them."""
    if isinstance(moves, str):
        raise InputError("moves are an array or a list with an item for each board, not one text")
    # An array of texts would pad each to the longest.
    has_texts = isinstance(moves, Sequence) and any(isinstance(item, str) for item in moves)
    array = np.asarray(moves, dtype=object if has_texts else None)
    if array.shape != (boards,):
        raise InputError(f"the moves must have the shape ({boards},), an item for each board, not {array.shape}")
    if array.dtype.kind in "iu":
        strays = np.flatnonzero((array < 0) | (array >= MOVES))
        if strays.size > 0:
            raise InputError(f"row {strays[0]}: a move is 0 to 3, for UDLR, not {array[strays[0]]}")
        return array.astype(np.uint8).tobytes()
    texts: list[str] = array.tolist()
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"row {row}: moves are all integers or all texts, and {text!r} does not fit")
    return texts


def _is_one_board(array: NDArray[Any]) -> bool:
    return array.ndim == 1 or (array.ndim == 2 and len(array) > 1 and array.size - np.count_nonzero(array) == 1)


def _read_row(row: int, board: BoardLike, reading: _native.Reading, blank: int | None) -> Any:
    try:
        return reading.read(board)[0] if isinstance(board, str) else plain_board(board, blank)
    except InputError as error:
        raise InputError(f"row {row}: {error}") from None


def _renumbered(array: NDArray[Any], blank: int | None) -> NDArray[Any]:
    """Makes the blank 0. The other tiles keep their order, and count from 1."""
    if blank is None or blank == 0:
        return array
    numbers = array.astype(np.int64)
    is_blank = numbers == blank
    if numbers.size > 0 and not is_blank.any():
        raise InputError(f"no tile is the blank {blank}")
    if (numbers[~is_blank] < 0).any():
        raise InputError(f"{numbers[~is_blank].min()} is not a tile")
    counts_from_zero = (numbers == 0).any()
    is_above_blank = (numbers > blank) & (blank > 0)
    return np.where(is_blank, 0, numbers + counts_from_zero - is_above_blank)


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


def _shaped(array: NDArray[Any], reading: _native.Reading, has_size: bool) -> NDArray[Any]:
    if array.ndim not in (2, 3):
        raise InputError(f"many boards have the shape (n, rows, columns) or (n, cells), not {array.shape}")
    if not has_size and array.ndim == 3:
        return array
    shape = reading.flat_shape(array.shape[1])
    if array.shape[1:] not in (shape, (math.prod(shape),)):
        raise InputError(f"an array of the shape {array.shape} does not hold {size_text(shape)} boards")
    return array.reshape(len(array), *shape)


def _check_range(boards: NDArray[Any]) -> None:
    """A number that is no tile could become one as it is narrowed."""
    _, rows, columns = boards.shape
    cells = rows * columns
    if boards.size > 0 and (boards.min() < 0 or int(boards.max()) >= cells):
        is_stray = (boards < 0) | (boards >= cells)
        place = np.unravel_index(is_stray.argmax(), boards.shape)
        raise InputError(f"row {place[0]}: a {rows}x{columns} board has tiles 0 to {cells - 1}, not {boards[place]}")
