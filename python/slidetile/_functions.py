"""A function for each of the solver's methods."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from ._boards import BoardLike, BoardsLike, SizeLike, Tiles
from ._options import Heuristic, HeuristicOption, Options, SizeOption
from ._results import Distribution, Outcome
from ._solver import Solver, Walk


def solve(board: BoardLike, **options: Unpack[Options]) -> Outcome:
    """Solves one board: any text that the command reads, a nested list, or an array.

    An unsolvable board and a limit are outcomes, not errors. Above 16 cells the answer may not be proven shortest,
    unless `optimal=True`.

    >>> solve([[1, 2, 3], [4, 0, 5], [7, 8, 6]]).moves
    'RD'
    """
    return Solver(**options).solve(board)


def lengths(boards: BoardsLike, **options: Unpack[Options]) -> NDArray[np.int16]:
    """The optimal length of each board, or -1 where it cannot reach the goal.

    `boards` has the shape `(n, rows, columns)` or `(n, cells)`. No length is unproven: a board that hits a limit raises
    `LimitError`, and a faulty one `InputError`. Both name its row.

    >>> lengths([[1, 2, 0, 3], [2, 1, 3, 0]])
    array([ 1, -1], dtype=int16)
    """
    return Solver(**options).lengths(boards)


def best_moves(boards: BoardsLike, **options: Unpack[Options]) -> NDArray[np.bool_]:
    """For each board, whether each of the moves `UDLR` starts an optimal solution. The shape is `(n, 4)`.

    They are the blank's moves, unless `notation="tile"`. The goal has none, nor has a board that cannot reach it.

    >>> best_moves([[1, 2, 0, 3]])
    array([[False, False, False,  True]])
    """
    return Solver(**options).best_moves(boards)


def estimate(boards: BoardsLike, heuristic: Heuristic = "pdb", **options: Unpack[SizeOption]) -> NDArray[np.int16]:
    """A heuristic's lower bound for each board. `"pdb"` gives -1 where the goal cannot be reached.

    >>> estimate(["8 6 7/2 5 4/3 0 1"], "manhattan")
    array([21], dtype=int16)
    """
    return Solver(**options).estimate(boards, heuristic)


def scramble(
    size: SizeLike,
    count: int = 1,
    *,
    seed: int | None = None,
    walk: Walk | None = None,
    distance: int | None = None,
    **options: Unpack[HeuristicOption],
) -> Tiles:
    """Solvable boards of the shape `(count, rows, columns)`: the command's, for the same `seed`.

    They are uniform, or else the ends of random walks of `walk` moves, which may be a pair of the least and the most.
    With `distance`, each has exactly that optimal length; `NotUniformWarning` says if they are not uniform among those.

    >>> lengths(scramble("3x3", 2, seed=1, distance=20))
    array([20, 20], dtype=int16)
    """
    return Solver(**options).scramble(size, count, seed=seed, walk=walk, distance=distance)


def distances(size: SizeLike, *, max_depth: int | None = None, **options: Unpack[HeuristicOption]) -> Distribution:
    """Counts the states at each distance from the goal. Above 16 cells it needs `max_depth`.

    >>> distances("3x3").radius
    31
    """
    return Solver(**options).distances(size, max_depth=max_depth)


def layers(
    size: SizeLike, *, max_depth: int | None = None, **options: Unpack[HeuristicOption]
) -> Iterator[tuple[int, Tiles]]:
    """Every state once, as pairs of a distance and some boards at it, by ascending distance.

    A large layer comes in several chunks, each of at most 2**24 tiles.

    >>> [(distance, len(boards)) for distance, boards in layers("2x2")]
    [(0, 1), (1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 1)]
    """
    return Solver(**options).layers(size, max_depth=max_depth)
